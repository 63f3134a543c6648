// SPDX-License-Identifier: LGPL-2.1-or-later
#include "match/survey.h"

#include "cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "match/survey.cpp"
#include <hwy/foreach_target.h>

#include "match/bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::match::HWY_NAMESPACE {
namespace {

// The real or imaginary part of a point in a grid.
template <typename Float>
Float *pointAt(Float *grid, Size size, int x, int y)
{
    return grid + x / kStripWidth * stripPitch(size.height) + y * kStripRow + x % kStripWidth;
}

void transformOnePattern(const Subject &subject, Size tile, SurveyWorkspace &workspace)
{
    const Pattern &pattern = *subject.pattern;
    float *grid = workspace.grid.reserve(gridLength(tile));
    for (int channel = 0; channel < pattern.channels; channel++) {
        std::fill_n(grid, gridLength(tile), 0.0F);
        // Centred, so that the frame's brightness adds no error. Scaled for the inverse.
        const double mean = pattern.mean(channel);
        const double scale = 1 / static_cast<double>(tile.area());
        for (int y = 0; y < pattern.height; y++) {
            for (int x = 0; x < pattern.width; x++) {
                *pointAt(grid, tile, x, y) = static_cast<float>(
                    (pattern.row(channel, y)[x] - mean) * pattern.mask(y)[x] * scale);
            }
        }
        forwardGrid(grid, tile, subject.spectra + channel * gridLength(tile));
    }
}

template <int Channels>
class PairSurvey {
public:
    explicit PairSurvey(const SurveyJob &job) : job_(job), tile_(job.group.tile)
    {
        const Size step = job.group.step;
        const Size frame = job.frame.size();
        const int across = divideUp(job.group.extent.width, step.width);
        for (int part = 0; part < 2; part++) {
            const int index = 2 * job.pair + part;
            const int x = index % across * step.width;
            const int y = index / across * step.height;
            if (y < job.group.extent.height) {
                areas_[part] = {x, y, std::min(tile_.width, frame.width - x),
                                std::min(tile_.height, frame.height - y)};
            }
        }
    }

    void run() const
    {
        SurveyWorkspace &workspace = job_.workspace;
        const size_t length = gridLength(tile_);
        float *grid = workspace.grid.reserve(length);
        float *spectra = workspace.spectra.reserve(Channels * length);
        float *strip = workspace.strip.reserve(stripPitch(tile_.width));

        std::array<const uint32_t *, 2> integrals{};
        for (int part = 0; part < 2; part++)
            integrals[part] = integrate(areas_[part], workspace.integrals[part]);
        double energy = 0;
        for (int channel = 0; channel < Channels; channel++) {
            for (int part = 0; part < 2; part++)
                energy += fill(areas_[part], channel, integrals[part], grid + part * kStripWidth);
            forwardGrid(grid, tile_, spectra + channel * length);
        }

        for (const size_t member : job_.group.members) {
            const Subject &subject = job_.subjects[member];
            correlateGrids<Channels>(spectra, subject.spectra, tile_, job_.group.step.width, strip,
                                     grid);
            const float error = transformError(energy, *subject.pattern);
            for (int part = 0; part < 2; part++)
                bound(subject, areas_[part], grid + part * kStripWidth, error, integrals[part]);
        }
    }

private:
    // The worst case, after Percival, "Rapid multiplication modulo the sum and difference of highly
    // composite numbers" (2003): under 13 roundings a stage. The rest covers inputs and sums.
    float transformError(double energy, const Pattern &pattern) const
    {
        const double roundings = 13 * std::log2(tile_.area()) + 32;
        const double patternEnergy =
            static_cast<double>(pattern.spread) / static_cast<double>(pattern.count);
        return static_cast<float>(roundings * 0x1p-24 * std::sqrt(energy * patternEnergy));
    }

    // Beyond `area` it is left as it was, where it can reach only positions outside the frame.
    const uint32_t *integrate(Rect area, cpu::Scratch<uint32_t> &memory) const
    {
        const ptrdiff_t plane = Integrals::planePitch(tile_);
        const ptrdiff_t pitch = Integrals::rowPitch(tile_, Channels);
        uint32_t *integrals = memory.reserve(pitch * (tile_.height + 1));
        std::fill_n(integrals, pitch, 0);
        for (int y = 0; y < area.height; y++) {
            const uint8_t *HWY_RESTRICT pixels = job_.frame.row(0, area.y + y) + area.x;
            const ptrdiff_t framePlane = job_.frame.planePitch();
            uint32_t *HWY_RESTRICT row = integrals + (y + 1) * pitch;
            std::array<uint32_t, Channels + 2> sums{};
            for (int x = 0;; x++) {
                for (size_t index = 0; index < sums.size(); index++)
                    row[index * plane + x] = sums[index];
                if (x == area.width)
                    break;
                uint32_t squares = 0;
                for (int channel = 0; channel < Channels; channel++) {
                    const uint32_t value = pixels[channel * framePlane + x];
                    sums[channel] += value;
                    squares += value * value;
                }
                sums[Channels] += squares;
                sums[Channels + 1] += squares >> 8;
            }
            for (uint32_t *at = row; at != row + pitch; at += kRealLanes)
                hn::Store(hn::Load(kWord, at) + hn::Load(kWord, at - pitch), kWord, at);
        }
        return integrals;
    }

    // Copies a channel, less its mean, into one part of a grid. Returns its sum of squares.
    double fill(Rect area, int channel, const uint32_t *integrals, float *grid) const
    {
        const ptrdiff_t total = ptrdiff_t{Integrals::rowPitch(tile_, Channels)} * area.height +
                                channel * Integrals::planePitch(tile_) + area.width;
        const uint32_t middle = integrals[total] / std::max(1, area.width * area.height);
        const hn::RebindToSigned<DReal> integers;
        const hn::Rebind<uint8_t, DReal> bytes;

        double energy = 0;
        for (int x = 0; x < tile_.width; x += kRealLanes) {
            const auto inside = hn::FirstN(kReal, std::clamp(area.width - x, 0, kRealLanes));
            const int rows = x < area.width ? area.height : 0;
            float *to = pointAt(grid, tile_, x, 0);
            Real squares = hn::Zero(kReal);
            for (int y = 0; y < rows; y++, to += kStripRow) {
                const uint8_t *from = job_.frame.row(channel, area.y + y) + area.x + x;
                const Real pixels =
                    hn::ConvertTo(kReal, hn::PromoteTo(integers, hn::LoadU(bytes, from)));
                const Real centred = hn::IfThenElseZero(inside, pixels - real(middle));
                squares = hn::MulAdd(centred, centred, squares);
                hn::Store(centred, kReal, to);
            }
            for (int y = rows; y < tile_.height; y++, to += kStripRow)
                hn::Store(hn::Zero(kReal), kReal, to);
            energy += hn::GetLane(hn::SumOfLanes(kReal, squares));
        }
        return energy;
    }

    void bound(const Subject &subject, Rect area, const float *grid, float error,
               const uint32_t *integrals) const
    {
        if (area.width == 0)
            return;
        const Bounder<Channels> bounder(job_.method, subject, Integrals::planePitch(tile_));
        const ptrdiff_t pitch = Integrals::rowPitch(tile_, Channels);
        const int width = std::min(job_.group.step.width, subject.cells.width * kCell - area.x);
        const int height = std::min(job_.group.step.height, subject.cells.height * kCell - area.y);

        for (int top = 0; top < height; top += kCell) {
            for (int left = 0; left < width; left += kCell) {
                const size_t cell = size_t{1} * ((area.y + top) / kCell) * subject.cells.width +
                                    (area.x + left) / kCell;
                Real highest = real(std::numeric_limits<float>::lowest());
                for (int x = 0; x < kCell; x += kRealLanes) {
                    const float *from = pointAt(grid, tile_, left + x, top);
                    const uint32_t *sums = integrals + top * pitch + left + x;
                    float *to = subject.bounds + cell * kCellPositions + x;
                    for (ptrdiff_t y = 0; y < kCell; y++) {
                        const Real merit = bounder.bound(
                            hn::Load(kReal, from + y * kStripRow) + real(error), sums + y * pitch);
                        hn::Store(merit, kReal, to + y * kCell);
                        highest = hn::Max(highest, merit);
                    }
                }
                subject.cellBounds[cell] = hn::GetLane(hn::MaxOfLanes(kReal, highest));
            }
        }
    }

    const SurveyJob &job_;
    const Size tile_;
    std::array<Rect, 2> areas_; // The second is empty after the last tile.
};

void surveyOnePair(const SurveyJob &job)
{
    if (job.frame.count() == 1)
        PairSurvey<1>(job).run();
    else
        PairSurvey<3>(job).run();
}

} // namespace
} // namespace clvideo::match::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::match {

HWY_EXPORT(transformOnePattern);
HWY_EXPORT(surveyOnePair);

void transformPattern(const Subject &subject, Size tile, SurveyWorkspace &workspace)
{
    HWY_DYNAMIC_DISPATCH(transformOnePattern)(subject, tile, workspace);
}

int tilePairs(const Group &group)
{
    return divideUp(divideUp(group.extent.width, group.step.width) *
                        divideUp(group.extent.height, group.step.height),
                    2);
}

void surveyTiles(const SurveyJob &job)
{
    HWY_DYNAMIC_DISPATCH(surveyOnePair)(job);
}

} // namespace clvideo::match
#endif
