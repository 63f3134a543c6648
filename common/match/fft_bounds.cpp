// SPDX-License-Identifier: LGPL-2.1-or-later
#include "match/fft_bounds.h"

#include "cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "match/fft_bounds.cpp"
#include <hwy/foreach_target.h>

#include "match/bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace clvideo::match::HWY_NAMESPACE {
namespace {

// Returns the address of a point in a grid. `grid` points to the first real or imaginary part.
template <typename Float>
Float *pointAt(Float *grid, Size size, int x, int y)
{
    return grid + x / fft::kStripWidth * fft::stripPitch(size.height) + y * fft::kStripRow +
           x % fft::kStripWidth;
}

void transformOnePattern(const PatternSpectrum &spectrum, Size tile, FftWorkspace &workspace)
{
    const Pattern &pattern = *spectrum.pattern;
    float *grid = workspace.grid.reserve(fft::gridLength(tile));
    for (int channel = 0; channel < pattern.channels; channel++) {
        std::fill_n(grid, fft::gridLength(tile), 0.0F);
        // The mean is subtracted, so that the frame's brightness adds no error. The scale
        // normalises the inverse transform.
        const double mean = pattern.mean(channel);
        const double scale = 1 / static_cast<double>(tile.area());
        for (int y = 0; y < pattern.height; y++) {
            for (int x = 0; x < pattern.width; x++) {
                *pointAt(grid, tile, x, y) = static_cast<float>(
                    (pattern.row(channel, y)[x] - mean) * pattern.mask(y)[x] * scale);
            }
        }
        strips::forwardGrid(grid, tile, spectrum.grids + channel * fft::gridLength(tile));
    }
}

template <int Channels>
class FftBounds {
public:
    explicit FftBounds(const FftBoundsJob &job) : job_(job), tile_(job.group.tile)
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
        FftWorkspace &workspace = job_.workspace;
        const size_t length = fft::gridLength(tile_);
        float *grid = workspace.grid.reserve(length);
        float *spectra = workspace.spectra.reserve(Channels * length);
        float *strip = workspace.strip.reserve(fft::stripPitch(tile_.width));

        std::array<const uint32_t *, 2> integrals{};
        for (int part = 0; part < 2; part++)
            integrals[part] = integrate(areas_[part], workspace.integrals[part]);
        double energy = 0;
        for (int channel = 0; channel < Channels; channel++) {
            for (int part = 0; part < 2; part++)
                energy +=
                    fill(areas_[part], channel, integrals[part], grid + part * fft::kStripWidth);
            strips::forwardGrid(grid, tile_, spectra + channel * length);
        }

        for (const size_t member : job_.group.members) {
            const PatternSpectrum &spectrum = job_.patternSpectra[member];
            strips::correlateGrids<Channels>(spectra, spectrum.grids, tile_, job_.group.step.width,
                                             strip, grid);
            const float error = transformError(energy, *spectrum.pattern);
            for (int part = 0; part < 2; part++)
                bound(spectrum, areas_[part], grid + part * fft::kStripWidth, error,
                      integrals[part]);
        }
    }

private:
    // Returns the worst-case error. Percival, "Rapid multiplication modulo the sum and difference
    // of highly composite numbers" (2003), gives fewer than 13 roundings for each stage. The
    // constant covers the inputs and the sums.
    float transformError(double energy, const Pattern &pattern) const
    {
        const double roundings = 13 * std::log2(tile_.area()) + 32;
        const double patternEnergy =
            static_cast<double>(pattern.scaledVariance) / static_cast<double>(pattern.count);
        return static_cast<float>(roundings * 0x1p-24 * std::sqrt(energy * patternEnergy));
    }

    // Computes the integral images of `area`. Entries beyond it keep their old values, which affect
    // only positions outside the frame.
    const uint32_t *integrate(Rect area, cpu::Scratch<uint32_t> &memory) const
    {
        const ptrdiff_t plane = Integrals::planePitch(tile_);
        const ptrdiff_t pitch = Integrals::rowPitch(tile_, Channels);
        // A tile can be much higher than the frame, whose windows reach at most a cell below it.
        const int rows =
            area.height == 0 ? 0 : std::min(tile_.height, job_.frame.size().height + kCell);
        uint32_t *integrals = memory.reserve(pitch * (rows + 1));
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

    // Copies a channel minus its mean into the real or imaginary parts of a grid. Returns its sum
    // of squares.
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
            for (int y = 0; y < rows; y++, to += fft::kStripRow) {
                const uint8_t *from = job_.frame.row(channel, area.y + y) + area.x + x;
                const Real pixels =
                    hn::ConvertTo(kReal, hn::PromoteTo(integers, hn::LoadU(bytes, from)));
                const Real centred = hn::IfThenElseZero(inside, pixels - real(middle));
                squares = hn::MulAdd(centred, centred, squares);
                hn::Store(centred, kReal, to);
            }
            for (int y = rows; y < tile_.height; y++, to += fft::kStripRow)
                hn::Store(hn::Zero(kReal), kReal, to);
            energy += hn::GetLane(hn::SumOfLanes(kReal, squares));
        }
        return energy;
    }

    void bound(const PatternSpectrum &spectrum, Rect area, const float *grid, float error,
               const uint32_t *integrals) const
    {
        if (area.width == 0)
            return;
        const ScoreBounds<Channels> scoreBounds(job_.method, spectrum,
                                                Integrals::planePitch(tile_));
        const ptrdiff_t pitch = Integrals::rowPitch(tile_, Channels);
        const int width = std::min(job_.group.step.width, spectrum.cells.width * kCell - area.x);
        const int height = std::min(job_.group.step.height, spectrum.cells.height * kCell - area.y);

        for (int top = 0; top < height; top += kCell) {
            for (int left = 0; left < width; left += kCell) {
                const size_t cell = size_t{1} * ((area.y + top) / kCell) * spectrum.cells.width +
                                    (area.x + left) / kCell;
                Real highest = real(std::numeric_limits<float>::lowest());
                for (int x = 0; x < kCell; x += kRealLanes) {
                    const float *from = pointAt(grid, tile_, left + x, top);
                    const uint32_t *sums = integrals + top * pitch + left + x;
                    float *to = spectrum.bounds + cell * kCellPositions + x;
                    for (ptrdiff_t y = 0; y < kCell; y++) {
                        const Real score = scoreBounds.bound(
                            hn::Load(kReal, from + y * fft::kStripRow) + real(error),
                            sums + y * pitch);
                        hn::Store(score, kReal, to + y * kCell);
                        highest = hn::Max(highest, score);
                    }
                }
                spectrum.cellBounds[cell] = hn::GetLane(hn::MaxOfLanes(kReal, highest));
            }
        }
    }

    const FftBoundsJob &job_;
    const Size tile_;
    // The second area is empty if the number of tiles is odd and this is the last pair.
    std::array<Rect, 2> areas_;
};

void boundOnePair(const FftBoundsJob &job)
{
    if (job.frame.count() == 1)
        FftBounds<1>(job).run();
    else
        FftBounds<3>(job).run();
}

} // namespace
} // namespace clvideo::match::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clvideo::match {

HWY_EXPORT(transformOnePattern);
HWY_EXPORT(boundOnePair);

void transformPattern(const PatternSpectrum &spectrum, Size tile, FftWorkspace &workspace)
{
    HWY_DYNAMIC_DISPATCH(transformOnePattern)(spectrum, tile, workspace);
}

int tilePairs(const Group &group)
{
    return divideUp(divideUp(group.extent.width, group.step.width) *
                        divideUp(group.extent.height, group.step.height),
                    2);
}

void boundTilePair(const FftBoundsJob &job)
{
    HWY_DYNAMIC_DISPATCH(boundOnePair)(job);
}

} // namespace clvideo::match
#endif
