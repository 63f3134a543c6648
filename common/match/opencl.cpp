// SPDX-License-Identifier: LGPL-2.1-or-later
// The device returns one bound for each cell, and then the sums of the cells that the selectors ask
// for. So the kernels need no atomics, and the host never downloads a full map of scores.
#include "match/opencl.h"

#include "match/matcher.h"
#include "match/mismatch_limit.h"
#include "match/resident_sums.h"
#include "match/score.h"

#include <utility>

namespace clvideo::match {
namespace {

constexpr int kFirstRequest = 4;
// Gathering a few more cells costs less than another round.
constexpr int kFirstResidentRequest = 48;
// This limit is for all patterns together, and bounds the host's memory.
constexpr int kMaxRequest = 2048;

class KernelLauncher final : public Launcher {
public:
    KernelLauncher(const Parameters &parameters, opencl::Builder &builder)
        : device_(parameters, builder)
    {
        if (builder.shape().deviceClass == opencl::DeviceClass::LargeGpu)
            resident_.emplace(device_, builder);
    }

    void update(const Operation &operation) override
    {
        const Query &query = dynamic_cast<const Matcher &>(operation).query();
        if (query.patterns != query_.patterns) {
            items_.clear();
            for (const Pattern &pattern : *query.patterns)
                items_.push_back({&pattern, MismatchLimit(pattern)});
        }
        query_ = query;
    }

    void enqueue(opencl::Queue &queue, DeviceImages inputs,
                 const opencl::DeviceImage & /*out*/) override
    {
        for (PatternState &item : items_) {
            item.selector.start(query_, *item.pattern, query_.minScore(*item.pattern));
            item.searching = item.selector.positions().area() > 0;
        }
        if (searching())
            device_.load(queue, query_, inputs[0]);
        while (searching() && !queue.cancelled()) {
            findBounds(queue);
            for (int request = kept_ ? kFirstResidentRequest : kFirstRequest;
                 fetch(queue, request);)
                request = std::min(2 * request, kMaxRequest);
            for (PatternState &item : items_)
                item.searching &=
                    counting() && !queue.cancelled() && item.limit.raise(query_, item.selector);
        }
    }

    void collect(Operation &operation) override
    {
        Findings &findings = dynamic_cast<Matcher &>(operation).findings();
        findings.clear();
        for (const PatternState &item : items_)
            report(query_, *item.pattern, item.selector.hits(), findings);
        findings.applyOverlapScope(query_.settings);
    }

    std::string_view plan() const override
    {
        return kept_ ? "sums that stay on the device -> best cells"
                     : "bounds of cells -> exact sums of the best cells";
    }

private:
    struct PatternState {
        const Pattern *pattern;
        MismatchLimit limit;
        bool searching = false;
        DeviceSums::Cells cells{};
        int firstSlot = 0; // This is the index of its first cell in bounds_.
        Selector selector{};
    };

    bool counting() const { return query_.method == Method::Mismatch; }
    bool searching() const
    {
        return std::any_of(items_.begin(), items_.end(),
                           [](const PatternState &item) { return item.searching; });
    }

    void findBounds(opencl::Queue &queue)
    {
        ranges_.clear();
        int slots = 0;
        for (size_t index = 0; index < items_.size(); index++) {
            PatternState &item = items_[index];
            if (!item.searching)
                continue;
            const auto count = static_cast<int>(item.selector.positions().inUnitsOf(kCell).area());
            item.cells =
                ranges_.emplace_back(DeviceSums::Cells{index, item.limit.value(query_), 0, count});
            item.firstSlot = std::exchange(slots, slots + count);
        }
        bounds_.resize(slots);
        kept_ =
            resident_ && query_.keepsSums && resident_->findBounds(queue, ranges_, bounds_.data());
        for (const PatternState &item : items_) {
            if (item.searching && !kept_)
                device_.findBounds(queue, item.cells, &bounds_[item.firstSlot]);
        }
        queue.finish();
        for (PatternState &item : items_) {
            item.searching &= !queue.cancelled();
            if (!item.searching)
                continue;
            item.selector.start(query_, *item.pattern,
                                counting() ? -item.cells.limit : query_.minScore(*item.pattern));
            item.selector.addCellBounds(&bounds_[item.firstSlot]);
        }
    }

    // Fetches up to `request` cells for each selector that needs any. Returns whether any did.
    bool fetch(opencl::Queue &queue, int request)
    {
        request =
            std::min({request, device_.batch(), kMaxRequest / static_cast<int>(items_.size())});
        list_.clear();
        fetched_.clear();
        for (PatternState &item : items_) {
            item.cells.first = static_cast<int>(list_.size());
            item.cells.count = 0;
            if (!item.searching || item.selector.takeHits())
                continue;
            for (; item.cells.count < request; item.cells.count++) {
                const std::optional<Block> cell = item.selector.takeBound();
                if (!cell)
                    break;
                list_.push_back((kept_ ? item.firstSlot : 0) +
                                item.selector.cellAt(cell->x, cell->y));
                fetched_.push_back(*cell);
            }
        }
        if (list_.empty())
            return false;

        const size_t cellWords = size_t{kCellPositions} * device_.fields();
        sums_.resize(list_.size() * cellWords);
        if (kept_)
            resident_->fetch(queue, list_, sums_.data());
        else
            device_.setList(queue, list_);
        for (const PatternState &item : items_) {
            if (item.cells.count > 0 && !kept_)
                device_.fetch(queue, item.cells, &sums_[item.cells.first * cellWords]);
        }
        queue.finish();
        if (queue.cancelled())
            return false;
        for (PatternState &item : items_)
            scoreFetched(item, cellWords);
        return true;
    }

    // Scores the fetched cells from best to worst, and stops early, because a hit rules out most of
    // its neighbours.
    void scoreFetched(PatternState &item, size_t cellWords)
    {
        const int end = item.cells.first + item.cells.count;
        for (int at = item.cells.first; at < end; at++)
            item.selector.addBound(fetched_[at]);
        // The selector returns the cells in the same order, without those that are ruled out.
        for (int at = item.cells.first; at < end && !item.selector.takeHits(); at++) {
            const std::optional<Block> cell = item.selector.takeBound();
            if (!cell)
                continue;
            while (at < end && (fetched_[at].x != cell->x || fetched_[at].y != cell->y))
                at++;
            if (at < end)
                addCell(item, *cell, &sums_[at * cellWords]);
            else
                item.selector.addBound(*cell);
        }
    }

    double scoreAt(const Pattern &pattern, const uint32_t *sums) const
    {
        const auto field = [&](ptrdiff_t index) { return int64_t{sums[index * kCellPositions]}; };
        if (counting())
            return -static_cast<double>(field(0));
        WindowSums window{field(0) | field(1) << 32, field(2) | field(3) << 32};
        for (int channel = 0; channel < device_.fields() - 4; channel++)
            window.sums[channel] = field(4 + channel);
        return scoreOf(query_.method, pattern, window);
    }

    bool uniform(const uint32_t *sums) const
    {
        for (int field = 0; field < device_.fields(); field++, sums += kCellPositions) {
            if (!std::equal(sums + 1, sums + kCellPositions, sums))
                return false;
        }
        return true;
    }

    void addCell(PatternState &item, Block cell, const uint32_t *sums) const
    {
        Selector &selector = item.selector;
        const int left = cell.x;
        const int top = cell.y;
        if (uniform(sums)) {
            selector.addExact({scoreAt(*item.pattern, sums), left, top, kCell});
            return;
        }
        Selector::CellScores scores{};
        for (int y = 0; y < kCell; y++) {
            for (uint32_t bits = selector.freeBits(left, top + y, kCell); bits != 0;
                 bits &= bits - 1) {
                const int at = y * kCell + __builtin_ctz(bits);
                scores[at] = scoreAt(*item.pattern, sums + at);
            }
        }
        selector.addCell(left, top, scores);
    }

    DeviceSums device_;
    std::optional<ResidentSums> resident_;
    bool kept_ = false; // This is set if resident_ holds the sums behind bounds_.
    Query query_;
    std::vector<PatternState> items_;
    std::vector<DeviceSums::Cells> ranges_;
    std::vector<float> bounds_;
    std::vector<Block> fetched_;
    std::vector<int> list_;
    std::vector<uint32_t> sums_;
};

} // namespace

std::unique_ptr<Launcher> makeLauncher(const Parameters &parameters, opencl::Builder &builder)
{
    return std::make_unique<KernelLauncher>(parameters, builder);
}

} // namespace clvideo::match
