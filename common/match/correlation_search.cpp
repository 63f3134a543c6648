// SPDX-License-Identifier: LGPL-2.1-or-later
#include "match/exact_tiles.h"
#include "match/search.h"
#include "match/selector.h"
#include "match/survey.h"
#include "match/windows.h"

namespace clvideo::match {
namespace {

// The patterns' spectra beyond this are made anew for each frame.
constexpr size_t kKeptSpectrumBytes = size_t{128} << 20;
// Large tiles get fewer threads.
constexpr size_t kWorkspaceBytes = size_t{256} << 20;

// Takes one pattern's bounds down to exact merits, where the selector asks.
class Refiner {
public:
    Refiner(Method method, const Planes &frame, const Group &group, const Subject &subject,
            Selector &selector)
        : method_(method), frame_(frame), subject_(subject), selector_(selector),
          exact_(method, frame, *subject.pattern, group)
    {
    }

    void refine(Block block)
    {
        const double *known = exact_.merits(block.x, block.y);
        if (block.side == 1 || (block.side == kCell && !known && flat(block))) {
            block.merit = known ? *known : sumAlone(block.x, block.y);
            selector_.addExact(block);
            return;
        }
        const int side = block.side / 4;
        for (int y = block.y; y < block.y + block.side; y += side) {
            for (int x = block.x; x < block.x + block.side; x += side)
                addBound(x, y, side);
        }
    }

private:
    double sumAlone(int x, int y)
    {
        exact_.charge(x, y);
        return meritOf(method_, *subject_.pattern, sumWindow(frame_, *subject_.pattern, x, y));
    }

    // Ties cannot be told apart by bounds, and flat areas are full of them.
    bool flat(Block cell) const
    {
        const Size positions = selector_.positions();
        return frame_.flat(
            {cell.x, cell.y,
             std::min(kCell, positions.width - cell.x) + subject_.pattern->width - 1,
             std::min(kCell, positions.height - cell.y) + subject_.pattern->height - 1});
    }

    void addBound(int left, int top, int side) const
    {
        const size_t cell = size_t{1} * (top / kCell) * subject_.cells.width + left / kCell;
        const float *bounds = subject_.bounds + cell * kCellPositions + left % kCell;
        std::optional<double> highest;
        for (int y = top; y < top + side; y++) {
            uint32_t bits = selector_.freeBits(left, y, side);
            const double *known = bits != 0 ? exact_.merits(left, y) : nullptr;
            for (; bits != 0; bits &= bits - 1) {
                const int x = __builtin_ctz(bits);
                const double bound = known ? known[x] : bounds[y % kCell * kCell + x];
                highest = std::max(bound, highest.value_or(bound));
            }
        }
        if (highest)
            selector_.addBound({*highest, left, top, side});
    }

    const Method method_;
    const Planes &frame_;
    const Subject &subject_;
    Selector &selector_;
    ExactTiles exact_;
};

class CorrelationSearch final : public Search {
public:
    void run(const Query &query, const Planes &frame, cpu::RowBands &bands,
             Findings &findings) override
    {
        if (patterns_ != query.patterns || !(size_ == frame.size()))
            plan(query, frame);
        for (Stage &stage : stages_)
            runStage(stage, query, frame, bands);
        if (bands.cancelled()) {
            patterns_.reset(); // Some of the patterns' spectra may be missing.
            return;
        }
        for (size_t index = 0; index < hits_.size(); index++)
            report(query, (*patterns_)[index], hits_[index], findings);
    }

private:
    struct Stage {
        Group group;
        bool keepsSpectra = false;
        cpu::Scratch<float> spectra; // Empty until they are made, and if they are not kept.
    };

    struct Worker {
        SurveyWorkspace workspace;
        Selector selector;
    };

    void plan(const Query &query, const Planes &frame)
    {
        patterns_ = query.patterns;
        size_ = frame.size();
        subjects_.assign(patterns_->size(), {});
        hits_.assign(patterns_->size(), {});
        stages_.clear();

        size_t spectrumBytes = 0;
        for (const Group &group : groupPatterns(query)) {
            spectrumBytes += group.members.size() * group.spectrumBytes(frame.count());
            stages_.push_back({group, spectrumBytes <= kKeptSpectrumBytes, {}});
            for (const size_t member : group.members) {
                Subject &subject = subjects_[member];
                subject.pattern = &(*patterns_)[member];
                subject.corners =
                    cornersOf(*subject.pattern, Integrals::rowPitch(group.tile, frame.count()));
                subject.cells = query.positions(*subject.pattern).inUnitsOf(kCell);
            }
        }
    }

    void runStage(Stage &stage, const Query &query, const Planes &frame, cpu::RowBands &bands)
    {
        const Group &group = stage.group;
        const auto members = static_cast<int>(group.members.size());
        const int pairs = tilePairs(group);
        const int affordable = static_cast<int>(kWorkspaceBytes / (4 * group.spectrumBytes(3))) + 1;
        const int threads =
            std::min(affordable, bands.workers(pairs * members, 64 * group.tile.area()));
        workers_.resize(std::max<size_t>(workers_.size(), threads));

        if (!stage.spectra.data()) {
            const size_t length = gridLength(group.tile) * frame.count();
            float *spectra =
                (stage.keepsSpectra ? stage.spectra : passingSpectra_).reserve(length * members);
            bands.each(members, threads, [&](int worker, int member) {
                Subject &subject = subjects_[group.members[member]];
                subject.spectra = spectra + length * member;
                transformPattern(subject, group.tile, workers_[worker].workspace);
            });
        }

        const size_t cells = group.extent.inUnitsOf(kCell).area();
        bounds_.reserve(cells * kCellPositions * members);
        cellBounds_.reserve(cells * members);
        for (int member = 0; member < members; member++) {
            subjects_[group.members[member]].bounds =
                bounds_.data() + cells * kCellPositions * member;
            subjects_[group.members[member]].cellBounds = cellBounds_.data() + cells * member;
        }
        bands.each(pairs, threads, [&](int worker, int pair) {
            surveyTiles({query.method, frame, group, subjects_, pair, workers_[worker].workspace});
        });

        bands.each(members, threads, [&](int worker, int member) {
            const Subject &subject = subjects_[group.members[member]];
            Selector &selector = workers_[worker].selector;
            selector.start(query, *subject.pattern, query.floor());
            selector.addCellBounds(subject.cellBounds);
            Refiner refiner(query.method, frame, group, subject, selector);
            selector.settleBy([&](Block block) { refiner.refine(block); },
                              [&] { return bands.cancelled(); });
            hits_[group.members[member]] = selector.hits();
        });
    }

    std::shared_ptr<const Patterns> patterns_;
    Size size_;
    std::vector<Stage> stages_;
    std::vector<Subject> subjects_;
    std::vector<std::vector<Block>> hits_;

    std::vector<Worker> workers_;
    cpu::Scratch<float> passingSpectra_;
    cpu::Scratch<float> bounds_;
    cpu::Scratch<float> cellBounds_;
};

} // namespace

std::unique_ptr<Search> makeCorrelationSearch()
{
    return std::make_unique<CorrelationSearch>();
}

} // namespace clvideo::match
