// SPDX-License-Identifier: LGPL-2.1-or-later
#include "match/ceiling.h"
#include "match/search.h"
#include "match/windows.h"

#include <numeric>

namespace clvideo::match {
namespace {

// The sides of the squares that are tried before single positions, from small to large.
constexpr std::array<int, 2> kSides = {4, 8};
constexpr int kTop = kSides.size() - 1;

class MismatchSearch final : public Search {
public:
    void run(const Query &query, const Planes &frame, cpu::RowBands &bands,
             Findings &findings) override
    {
        adopt(query);
        findLevels(frame, bands);

        // Selecting is serial, so each thread takes a pattern of its own.
        const int threads = bands.workers(frame.size().height, frame.size().width * size_t{16});
        lanes_.resize(std::max<size_t>(lanes_.size(), threads));
        if (items_.size() > static_cast<size_t>(threads))
            searchInTurn(query, frame, bands, threads);
        else
            searchTogether(query, frame, bands);
        for (const Item &item : items_)
            report(query, *item.pattern, item.hits, findings);
    }

private:
    struct Item {
        const Pattern *pattern;
        std::vector<Stretch> stretches;
        Ceiling ceiling;
        std::vector<Block> hits{};
        size_t effort = 0; // The blocks that were refined for the last frame.
    };

    struct Lane {
        Item *item = nullptr; // Null once it has its hits.
        std::vector<int> survey;
        Selector selector;
    };

    void adopt(const Query &query)
    {
        if (patterns_ == query.patterns && tolerance_ == query.settings.tolerance)
            return;
        patterns_ = query.patterns;
        tolerance_ = query.settings.tolerance;
        items_.clear();
        for (const Pattern &pattern : *patterns_)
            items_.push_back({&pattern, stretchesOf(pattern, tolerance_), Ceiling(pattern)});
    }

    void findLevels(const Planes &frame, cpu::RowBands &bands)
    {
        const Size size = frame.size();
        const int workers = bands.workers(size.height, size_t{4} * size.width * frame.count());
        for (size_t level = 0; level < kSides.size(); level++) {
            levels_[level].reshape(size, 2 * frame.count());
            bands.run(size.height, workers, [&](cpu::Band band) {
                findExtremes(level == 0 ? frame : levels_[level - 1],
                             level == 0 ? 1 : kSides[level - 1], levels_[level], kSides[level],
                             band);
            });
        }
    }

    // The hardest first, so that the threads end together.
    void searchInTurn(const Query &query, const Planes &frame, cpu::RowBands &bands, int threads)
    {
        order_.resize(items_.size());
        std::iota(order_.begin(), order_.end(), items_.data());
        std::sort(order_.begin(), order_.end(),
                  [](const Item *a, const Item *b) { return a->effort > b->effort; });
        bands.each(static_cast<int>(order_.size()), threads, [&](int worker, int index) {
            Lane &lane = lanes_[worker];
            for (lane.item = order_[index]; lane.item; select(query, frame, bands, lane))
                survey(query, bands, lane, {0, 0, prepareSurvey(query, lane)});
        });
    }

    // With threads to spare, they share each survey.
    void searchTogether(const Query &query, const Planes &frame, cpu::RowBands &bands)
    {
        const int count = static_cast<int>(items_.size());
        for (int index = 0; index < count; index++)
            lanes_[index].item = &items_[index];
        while (!bands.cancelled() &&
               std::any_of(lanes_.begin(), lanes_.begin() + count, std::mem_fn(&Lane::item))) {
            for (int index = 0; index < count; index++) {
                Lane &lane = lanes_[index];
                if (lane.item) {
                    bands.run(prepareSurvey(query, lane), bands.workers(8, frame.size().area()),
                              [&](cpu::Band band) { survey(query, bands, lane, band); });
                }
            }
            bands.each(count, count,
                       [&](int, int index) { select(query, frame, bands, lanes_[index]); });
        }
    }

    // Returns its rows.
    static int prepareSurvey(const Query &query, Lane &lane)
    {
        const Size squares = query.positions(*lane.item->pattern).inUnitsOf(kSides[kTop]);
        lane.survey.resize(squares.area());
        return squares.height;
    }

    // Bounds rows of the largest squares.
    void survey(const Query &query, const cpu::RowBands &bands, Lane &lane, cpu::Band band) const
    {
        const Item &item = *lane.item;
        const int across = query.positions(*item.pattern).inUnitsOf(kSides[kTop]).width;
        const MismatchJob job{levels_[kTop], item.pattern->channels, item.stretches,
                              item.ceiling.value(query)};
        for (int y = band.begin; y < band.end && !bands.cancelled(); y++)
            countMismatches(job, 0, y * kSides[kTop], kSides[kTop], across,
                            &lane.survey[size_t{1} * y * across]);
    }

    void select(const Query &query, const Planes &frame, const cpu::RowBands &bands,
                Lane &lane) const
    {
        if (bands.cancelled())
            lane.item = nullptr;
        if (!lane.item)
            return;
        Item &item = *lane.item;
        Selector &selector = lane.selector;
        const int ceiling = item.ceiling.value(query);
        selector.start(query, *item.pattern, -ceiling);

        const int side = kSides[kTop];
        const Size squares = selector.positions().inUnitsOf(side);
        const int *count = lane.survey.data();
        for (int y = 0; y < squares.height; y++) {
            for (int x = 0; x < squares.width; x++, count++) {
                if (*count <= ceiling)
                    selector.addBound({-1.0 * *count, x * side, y * side, side});
            }
        }
        item.effort = 0;
        selector.settleBy(
            [&](Block block) {
                item.effort++;
                refine(block, item, ceiling, frame, selector);
            },
            [&] { return bands.cancelled(); });
        item.hits = selector.hits();
        if (bands.cancelled() || !item.ceiling.raise(query, selector))
            lane.item = nullptr;
    }

    void refine(Block block, const Item &item, int ceiling, const Planes &frame,
                Selector &selector) const
    {
        const auto level = std::find(kSides.begin(), kSides.end(), block.side) - kSides.begin() - 1;
        const int side = level < 0 ? 1 : kSides[level];
        const MismatchJob job{level < 0 ? frame : levels_[level], item.pattern->channels,
                              item.stretches, ceiling};
        for (int y = block.y; y < block.y + block.side; y += side) {
            for (int x = block.x; x < block.x + block.side; x += side) {
                Block part(0, x, y, side);
                if (!selector.firstFree(part))
                    continue;
                int count = 0;
                countMismatches(job, x, y, 0, 1, &count);
                part.merit = -count;
                if (side == 1)
                    selector.addExact(part);
                else
                    selector.addBound(part);
            }
        }
    }

    std::shared_ptr<const Patterns> patterns_;
    int tolerance_ = 0;
    std::vector<Item> items_;
    std::array<Planes, kSides.size()> levels_;
    std::vector<Lane> lanes_;
    std::vector<Item *> order_;
};

} // namespace

std::unique_ptr<Search> makeMismatchSearch()
{
    return std::make_unique<MismatchSearch>();
}

} // namespace clvideo::match
