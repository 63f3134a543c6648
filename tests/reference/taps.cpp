// SPDX-License-Identifier: LGPL-2.1-or-later
#include "reference/taps.h"

#include <algorithm>
#include <cmath>

namespace clvideo::reference {
namespace {

using chain::ScaleMethod;

// Positions that differ by less than this are equal, and only seem to differ by rounding.
constexpr double kTiny = 1e-9;
// No filter reaches further than this before it is widened.
constexpr double kLargestRadius = 3;

double sinc(double x)
{
    return x == 0 ? 1 : std::sin(M_PI * x) / (M_PI * x);
}

// This is the family of Mitchell and Netravali.
double cubic(double x, double b, double c)
{
    if (x < 1)
        return ((12 - 9 * b - 6 * c) * x * x * x + (12 * b + 6 * c - 18) * x * x + 6 - 2 * b) / 6;
    if (x < 2)
        return (2 - x) * (2 - x) * (b * (2 - x) / 6 + c * (1 - x));
    return 0;
}

double filter(ScaleMethod method, double distance)
{
    const double x = std::abs(distance);
    switch (method) {
    case ScaleMethod::FourTap:
    case ScaleMethod::Sinc:
        return x < 2 ? sinc(x) : 0;
    case ScaleMethod::Lanczos:
        return x < 3 ? sinc(x) * sinc(x / 3) : 0;
    case ScaleMethod::Hermite:
        return cubic(x, 0, 0);
    case ScaleMethod::Spline:
        return cubic(x, 1, 0);
    case ScaleMethod::CatmullRom:
        return cubic(x, 0, 0.5);
    case ScaleMethod::Mitchell:
        return cubic(x, 1.0 / 3, 1.0 / 3);
    default:
        return std::max(1 - x, 0.0);
    }
}

int roundedDown(double value)
{
    return static_cast<int>(std::floor(value + kTiny));
}

// The samples of one field of a grid, counted from 0. A progressive frame has one field.
struct Field {
    Grid grid;
    int fields;
    int parity;

    int count() const { return (grid.samples - parity + fields - 1) / fields; }
    int spacing() const { return fields * grid.factor; }
    double position(int index) const
    {
        return spacing() * index + (grid.cosited ? parity + 0.5 : (parity + 0.5) * grid.factor);
    }
    // Returns one of the `factor` pixels that a sample covers.
    int pixel(int index, int which) const { return spacing() * index + parity + fields * which; }
    int covering(int pixel) const { return roundedDown(1.0 * pixel / spacing()); }
    // These return the first and the last pixel of the picture that belong to the field.
    int firstPixel() const { return grid.begin + (grid.begin + parity) % fields; }
    int lastPixel() const
    {
        const int last = grid.begin + grid.length - 1;
        return last - (last + parity) % fields;
    }
};

// Finds the taps of one output sample. Its indices count the samples of one field.
class TapFinder {
public:
    TapFinder(const Axis &axis, int sample)
        : axis_(axis), out_{axis.out, axis.fields, sample % axis.fields},
          in_{axis.in, axis.field ? 2 : axis.fields,
              axis.field.value_or(std::abs(sourcePixel(out_.firstPixel())) % axis.fields)},
          index_(sample / axis.fields)
    {
        if (in_.count() == 0 || in_.firstPixel() > in_.lastPixel())
            in_.parity = 1 - in_.parity;
        // A frame of one or two rows has chroma only in its first field.
        if (in_.count() == 0)
            in_.parity = 0;
        last_ = in_.count() - 1;
        if (axis.scaled) {
            first_ = std::clamp(in_.covering(in_.firstPixel()), 0, last_);
            last_ = std::clamp(in_.covering(in_.lastPixel()), first_, last_);
        }
    }

    Taps storedTaps() const
    {
        const std::optional<int> pixel = firstPicturePixel();
        if (!pixel)
            return {};
        Taps taps = axis_.scaled ? scaled() : unscaled(*pixel);
        double sum = 0;
        for (const Tap &tap : taps)
            sum += tap.weight;
        for (Tap &tap : taps)
            tap = {std::clamp(tap.index, first_, last_) * in_.fields + in_.parity,
                   tap.weight / sum};
        return taps;
    }

private:
    std::optional<int> firstPicturePixel() const
    {
        for (int which = 0; which < out_.grid.factor; which++) {
            const int pixel = out_.pixel(index_, which);
            if (pixel >= out_.firstPixel() && pixel <= out_.lastPixel())
                return pixel;
        }
        return std::nullopt;
    }

    // This ignores scaling.
    int sourcePixel(int pixel) const
    {
        const int offset = pixel - axis_.out.begin;
        return axis_.in.begin + (axis_.flipped ? axis_.in.length - 1 - offset : offset);
    }

    double reduction() const { return 1.0 * axis_.in.length / axis_.out.length; }

    // Returns where the output sample lies among the input's samples.
    double centre() const
    {
        const double offset = (out_.position(index_) - axis_.out.begin) * reduction();
        const double position =
            axis_.in.begin + (axis_.flipped ? axis_.in.length - offset : offset);
        return (position - in_.position(0)) / in_.spacing();
    }

    static Taps twoTaps(double at)
    {
        const int below = roundedDown(at);
        const double share = at - below;
        return share < kTiny ? Taps{{below, 1}} : Taps{{below, 1 - share}, {below + 1, share}};
    }

    // The input is interpolated at points around the centre that lie one sample apart. Halving
    // weights them [1 1] for a centred output, and [1 2 1] for a cosited one.
    Taps meanOfInterpolations() const
    {
        const int ratio = std::max(out_.grid.factor / in_.grid.factor, 1);
        const int points = out_.grid.cosited ? 2 * ratio - 1 : ratio;
        Taps taps;
        for (int point = 0; point < points; point++) {
            const double offset = point - (points - 1) / 2.0;
            for (const Tap &tap : twoTaps(centre() + offset))
                taps.push_back(
                    {tap.index, tap.weight * (out_.grid.cosited ? ratio - std::abs(offset) : 1)});
        }
        return taps;
    }

    Taps scaled() const
    {
        const double ratio = reduction() * out_.spacing() / in_.spacing();
        // A tie goes to the sample that comes later in the turned picture.
        const int nearest =
            axis_.flipped ? -roundedDown(0.5 - centre()) : roundedDown(centre() + 0.5);
        const bool coincide = std::abs(ratio - 1) < kTiny && std::abs(centre() - nearest) < kTiny;
        if (axis_.method == ScaleMethod::Nearest || coincide)
            return {{nearest, 1}};
        if (axis_.method == ScaleMethod::Bilinear ||
            (axis_.method == ScaleMethod::Auto && ratio < 2 + kTiny))
            return twoTaps(centre());

        const double u = std::clamp(centre(), first_ - 0.5, last_ + 0.5);
        const double width = axis_.method == ScaleMethod::FourTap ? 1 : std::max(ratio, 1.0);
        Taps taps;
        for (int index = std::max(roundedDown(u - kLargestRadius * width), first_);
             index <= std::min(roundedDown(u + kLargestRadius * width), last_); index++) {
            if (const double weight = filter(axis_.method, (index - u) / width); weight != 0)
                taps.push_back({index, weight});
        }
        return taps;
    }

    Taps unscaled(int firstInPicture) const
    {
        const auto under = [&](int pixel) { return in_.covering(sourcePixel(pixel)); };
        if (in_.grid.factor > 1) {
            const bool repeats = !axis_.linear && out_.grid.factor == 1 &&
                                 !(axis_.outputIsSubsampled && in_.grid.cosited);
            return repeats ? Taps{{under(firstInPicture), 1}} : meanOfInterpolations();
        }
        Taps taps;
        if (out_.grid.cosited) {
            const int reach = out_.grid.factor;
            for (int step = 1 - reach; step < reach; step++)
                taps.push_back({under(firstInPicture) + step, 1.0 * reach - std::abs(step)});
        } else {
            for (int which = 0; which < out_.grid.factor; which++)
                taps.push_back({under(out_.pixel(index_, which)), 1});
        }
        return taps;
    }

    const Axis &axis_;
    const Field out_;
    Field in_;
    const int index_;
    // Taps are limited to these samples.
    int first_ = 0;
    int last_ = 0;
};

} // namespace

Taps tapsOf(const Axis &axis, int sample)
{
    return TapFinder(axis, sample).storedTaps();
}

} // namespace clvideo::reference
