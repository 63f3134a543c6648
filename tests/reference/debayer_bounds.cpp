// SPDX-License-Identifier: LGPL-2.1-or-later
#include "reference/debayer_bounds.h"

#include "reference/yuv2rgb.h"

#include <algorithm>
#include <cmath>

namespace clvideo::reference {
namespace {

using debayer::Gamma;
using debayer::Method;

// Errors are counted in these, unless they are said to be 8-bit codes.
constexpr double kCode = 1.0 / 65535;

double demosaicingError(Method method, const CameraStages &stages)
{
    // A level's scale is rounded up and its product down, which leaves less than 1 either way.
    // Shading multiplies that by up to 2.1 in these tests, and rounds down by 1. Its gain is
    // rounded twice and has a truncated weight, which is 1.2 of 4096 in all, or 19.2 at full scale.
    const double sample = stages.shading ? 2.1 + 1 + 19.2 : 1;
    // Each level of means rounds up by at most a half. Binning by 2 has two levels, and by 4 four.
    if (stages.mono || stages.binning > 1)
        return sample + std::log2(stages.binning);
    if (method == Method::Bilinear)
        return sample + 1;
    // The weights' sizes add up to 20/8. The base's means and the correction each round by 1.
    if (method == Method::Malvar)
        return 2.5 * sample + 2;
    // An estimate is off by 2 samples' errors + 1, and a halved colour difference by 1.5 + 1. Green
    // takes one estimate, two differences and three levels of means. Red and blue are bilinear,
    // plus 7/8 of a difference of two greens, with two more roundings.
    const double green = (2 * sample + 1) + 2 * (1.5 * sample + 1) + 1.5;
    return sample + 1 + 0.875 * 2 * green + 2;
}

Bounds afterMatrix(const Rgb &sensor, double error, const debayer::Settings &settings)
{
    const Rgb offsets = mixColors({}, settings);
    Rgb sizes{}; // These are the sums of each row's absolute entries.
    for (const Rgb &primary : {Rgb{1, 0, 0}, Rgb{0, 1, 0}, Rgb{0, 0, 1}}) {
        const Rgb column = mixColors(primary, settings);
        for (size_t row = 0; row < 3; row++)
            sizes[row] += std::abs(column[row] - offsets[row]);
    }
    // A row's running sums are rounded to a step that lets the largest sum fit 15 bits. So each is
    // off by at most 2 codes times that sum, and multiplies one of these three differences.
    double largest = 1;
    for (size_t row = 0; row < 3; row++)
        largest = std::max(largest, sizes[row] + std::abs(offsets[row]));
    const double entries =
        2 * largest *
        (std::abs(sensor[0] - sensor[1]) + std::abs(sensor[1] - sensor[2]) + sensor[2]);

    Bounds bounds{mixColors(sensor, settings), mixColors(sensor, settings)};
    for (size_t row = 0; row < 3; row++) {
        // The offset and the result are each rounded by a half.
        const double reach = (sizes[row] * error + entries + 1) * kCode;
        bounds.low[row] -= reach;
        bounds.high[row] += reach;
    }
    return bounds;
}

// Gamma and contrast both rise, so each end of an interval goes through them by itself. `side` is
// -1 for the lower end, and 1 for the upper.
double afterCurves(double value, double side, const debayer::Settings &settings, bool deep)
{
    const double contrast = settings.contrast;
    double error = 0;
    if (settings.gamma != Gamma::None) {
        // An exact table is rounded by a half. The manual gives the faster curves' errors in 8-bit
        // codes, and says that contrast leaves them below one such code.
        const double fitted = (settings.gamma == Gamma::Srgb ? 0.48 : 0.65) * contrast;
        error += 0.5 * contrast + (deep ? 0 : 257 * std::min(fitted, 0.975));
    }
    // Contrast works on half of the value, and loses 2 by rounding that down. Its cut or lift and
    // its slope each add 1, and its middle is half a code high.
    error += contrast == 1 ? 0 : 4.5;
    value = 0.5 + contrast * (encode(settings.gamma, std::clamp(value, 0.0, 1.0)) - 0.5);
    return std::clamp(value + side * error * kCode, 0.0, 1.0);
}

// A stored sample is `offset` plus the weighted sum of red, green and blue, give or take
// `rounding`.
struct Component {
    Rgb weights{};
    double offset = 0;
    double rounding = 0;
};

Component componentOf(const GstVideoFormatInfo &format, int index, Colorimetry colorimetry)
{
    const bool deep = format.depth[0] == 16;
    Component component;
    if (GST_VIDEO_FORMAT_INFO_IS_RGB(&format)) {
        // The division by 257 is made of shifts, which are off by up to 1/256.
        component.weights[index] = deep ? 65535 : 255;
        component.rounding = deep ? 1e-6 : 0.5 + 1.0 / 256;
        return component;
    }
    // Two products that are added and two that are subtracted are rounded down, and the weights
    // are off by 0.4.
    if (deep)
        return {{0.299 * 65535, 0.587 * 65535, 0.114 * 65535}, 0, 2.4};

    const auto [red, blue] = weightsOf(colorimetry.matrix);
    const bool full = colorimetry.fullRange;
    component.weights = {red, 1 - red - blue, blue};
    double scale = full ? 255 : 219;
    component.offset = full ? 0 : 16;
    if (index > 0) {
        double &own = component.weights[index == 1 ? 2 : 0];
        own -= 1;
        scale = (full ? 255 : 224) / (2 * own);
        component.offset = 128;
    }
    for (double &weight : component.weights)
        weight *= scale;
    // The sum has 8 fractional bits. Each of three products loses 1 of those, and its weight a
    // half. Chroma's means add 1 more.
    component.rounding = 0.5 + 5.5 / 256;
    return component;
}

// Returns the lowest and the highest value of a sample that covers `step` pixels each way.
std::pair<double, double> rangeOf(const Component &component, const BoundedPicture &expected,
                                  const HostImage &image, int x, int y, int step)
{
    double low = component.offset - component.rounding;
    double high = component.offset + component.rounding;
    for (int at = 0; at < step * step; at++) {
        const Bounds bounds =
            expected(std::min(x + at % 2, image.width - 1), std::min(y + at / 2, image.height - 1));
        for (size_t color = 0; color < 3; color++) {
            const double weight = component.weights[color] / (step * step);
            low += weight * (weight < 0 ? bounds.high : bounds.low)[color];
            high += weight * (weight < 0 ? bounds.low : bounds.high)[color];
        }
    }
    return {low, high};
}

} // namespace

BoundedPicture debayerBounds(const HostImage &in, const std::string &format, Method method,
                             const debayer::Settings &settings, const CameraStages &stages,
                             bool deep)
{
    debayer::Settings linear;
    linear.blackLevel = settings.blackLevel;
    linear.whiteLevel = settings.whiteLevel;
    linear.gains = settings.gains;
    const bool mixes =
        !stages.mono && (settings.matrix != linear.matrix || settings.saturation != 1 ||
                         settings.offsets != linear.offsets);
    return [=, error = demosaicingError(method, stages),
            picture = debayer(in, format, method, linear, stages)](int x, int y) {
        Rgb sensor = picture(x, y);
        Bounds bounds{};
        for (size_t color = 0; color < 3; color++) {
            sensor[color] /= 255;
            bounds.low[color] = sensor[color] - error * kCode;
            bounds.high[color] = sensor[color] + error * kCode;
        }
        if (mixes)
            bounds = afterMatrix(sensor, error, settings);
        for (size_t color = 0; color < 3; color++) {
            bounds.low[color] = afterCurves(bounds.low[color], -1, settings, deep);
            bounds.high[color] = afterCurves(bounds.high[color], 1, settings, deep);
        }
        return bounds;
    };
}

std::string outOfBounds(const HostImage &image, const std::string &format, Colorimetry colorimetry,
                        const BoundedPicture &expected)
{
    const GstVideoFormatInfo info = formatInfo(format);
    const bool rgb = GST_VIDEO_FORMAT_INFO_IS_RGB(&info);
    for (int index = 0; index < std::min<int>(static_cast<int>(info.n_components), 3); index++) {
        const Component component = componentOf(info, index, colorimetry);
        const int step = rgb || index == 0 ? 1 : 2;
        for (int y = 0; y < image.height; y += step) {
            for (int x = 0; x < image.width; x += step) {
                const auto [low, high] = rangeOf(component, expected, image, x, y, step);
                const int found = sample(image, info, index, x / step, y / step);
                if (found < std::min<double>(low, (1 << info.depth[0]) - 1) || found > high) {
                    return "component " + std::to_string(index) + " at " + positionText(x, y) +
                           " is " + std::to_string(found) + ", not from " + std::to_string(low) +
                           " to " + std::to_string(high);
                }
            }
        }
    }
    // With no colours to match, this checks only alpha and padding.
    return rgb ? mismatch(image, format, [](int, int) { return Rgb{NAN, NAN, NAN}; }) : "";
}

} // namespace clvideo::reference
