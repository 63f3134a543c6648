// SPDX-License-Identifier: LGPL-2.1-or-later
#include "match/exact_tiles.h"
#include "match/fft_bounds.h"
#include "match/search.h"
#include "match/selector.h"
#include "match/windows.h"

namespace clvideo::match {
namespace {

// Spectra of patterns are kept between frames up to this total. The others are computed again for
// each frame.
constexpr size_t kKeptSpectrumBytes = size_t{128} << 20;
// With large tiles, this limit on scratch memory reduces the number of threads.
constexpr size_t kWorkspaceBytes = size_t{256} << 20;

// Refines one pattern's bounds into exact scores, for the blocks that the selector asks about.
class Refiner {
public:
    Refiner(Method method, const Planes &frame, const Group &group, const PatternSpectrum &spectrum,
            Selector &selector)
        : method_(method), frame_(frame), spectrum_(spectrum), selector_(selector),
          exact_(method, frame, *spectrum.pattern, group)
    {
    }

    void refine(Block block)
    {
        const double *known = exact_.scores(block.x, block.y);
        if (block.side == 1 || (block.side == kCell && !known && flat(block))) {
            block.score = known ? *known : sumAlone(block.x, block.y);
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
        exact_.recordWindow(x, y);
        return scoreOf(method_, *spectrum_.pattern, sumWindow(frame_, *spectrum_.pattern, x, y));
    }

    // Bounds cannot separate ties, and every position in a flat area ties.
    bool flat(Block cell) const
    {
        const Size positions = selector_.positions();
        return frame_.flat(
            {cell.x, cell.y,
             std::min(kCell, positions.width - cell.x) + spectrum_.pattern->width - 1,
             std::min(kCell, positions.height - cell.y) + spectrum_.pattern->height - 1});
    }

    void addBound(int left, int top, int side) const
    {
        const size_t cell = size_t{1} * (top / kCell) * spectrum_.cells.width + left / kCell;
        const float *bounds = spectrum_.bounds + cell * kCellPositions + left % kCell;
        std::optional<double> highest;
        for (int y = top; y < top + side; y++) {
            uint32_t bits = selector_.freeBits(left, y, side);
            const double *known = bits != 0 ? exact_.scores(left, y) : nullptr;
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
    const PatternSpectrum &spectrum_;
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
        // This is empty until the spectra are computed, and stays empty if they are not kept.
        cpu::Scratch<float> spectra;
    };

    struct Worker {
        FftWorkspace workspace;
        Selector selector;
    };

    void plan(const Query &query, const Planes &frame)
    {
        if (patterns_ != query.patterns) {
            // Scratch memory only grows, and the new patterns may need far less.
            workers_.clear();
            temporarySpectra_ = {};
            bounds_ = {};
        }
        patterns_ = query.patterns;
        size_ = frame.size();
        patternSpectra_.assign(patterns_->size(), {});
        hits_.assign(patterns_->size(), {});
        stages_.clear();

        size_t spectrumBytes = 0;
        for (const Group &group : groupPatterns(query)) {
            spectrumBytes += group.members.size() * group.spectrumBytes(frame.count());
            stages_.push_back({group, spectrumBytes <= kKeptSpectrumBytes, {}});
            for (const size_t member : group.members) {
                PatternSpectrum &spectrum = patternSpectra_[member];
                spectrum.pattern = &(*patterns_)[member];
                spectrum.corners =
                    cornersOf(*spectrum.pattern, Integrals::rowPitch(group.tile, frame.count()));
                spectrum.cells = query.positions(*spectrum.pattern).inUnitsOf(kCell);
            }
        }
    }

    void runStage(Stage &stage, const Query &query, const Planes &frame, cpu::RowBands &bands)
    {
        const Group &group = stage.group;
        const auto members = static_cast<int>(group.members.size());
        const int pairs = tilePairs(group);
        const int maxThreads = static_cast<int>(kWorkspaceBytes / (4 * group.spectrumBytes(3))) + 1;
        const int threads =
            std::min(maxThreads, bands.workers(pairs * members, 64 * group.tile.area()));
        workers_.resize(std::max<size_t>(workers_.size(), threads));

        if (!stage.spectra.data()) {
            const size_t length = fft::gridLength(group.tile) * frame.count();
            float *spectra =
                (stage.keepsSpectra ? stage.spectra : temporarySpectra_).reserve(length * members);
            bands.each(members, threads, [&](int worker, int member) {
                PatternSpectrum &spectrum = patternSpectra_[group.members[member]];
                spectrum.grids = spectra + length * member;
                transformPattern(spectrum, group.tile, workers_[worker].workspace);
            });
        }

        const size_t cells = group.extent.inUnitsOf(kCell).area();
        bounds_.reserve(cells * kCellPositions * members);
        cellBounds_.reserve(cells * members);
        for (int member = 0; member < members; member++) {
            patternSpectra_[group.members[member]].bounds =
                bounds_.data() + cells * kCellPositions * member;
            patternSpectra_[group.members[member]].cellBounds = cellBounds_.data() + cells * member;
        }
        bands.each(pairs, threads, [&](int worker, int pair) {
            boundTilePair(
                {query.method, frame, group, patternSpectra_, pair, workers_[worker].workspace});
        });

        bands.each(members, threads, [&](int worker, int member) {
            const PatternSpectrum &spectrum = patternSpectra_[group.members[member]];
            Selector &selector = workers_[worker].selector;
            selector.start(query, *spectrum.pattern, query.minScore(*spectrum.pattern));
            selector.addCellBounds(spectrum.cellBounds);
            Refiner refiner(query.method, frame, group, spectrum, selector);
            selector.takeAllHits([&](Block block) { refiner.refine(block); },
                                 [&] { return bands.cancelled(); });
            hits_[group.members[member]] = selector.hits();
        });
    }

    std::shared_ptr<const Patterns> patterns_;
    Size size_;
    std::vector<Stage> stages_;
    std::vector<PatternSpectrum> patternSpectra_;
    std::vector<std::vector<Block>> hits_;

    std::vector<Worker> workers_;
    cpu::Scratch<float> temporarySpectra_;
    cpu::Scratch<float> bounds_;
    cpu::Scratch<float> cellBounds_;
};

} // namespace

std::unique_ptr<Search> makeCorrelationSearch()
{
    return std::make_unique<CorrelationSearch>();
}

} // namespace clvideo::match
