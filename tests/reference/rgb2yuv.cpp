// SPDX-License-Identifier: LGPL-2.1-or-later
#include "reference/rgb2yuv.h"

#include "reference/yuv2rgb.h"

#include <algorithm>
#include <cmath>

namespace clvideo::reference {

std::string yuvMismatch(const HostImage &image, const std::string &format, Colorimetry colorimetry,
                        const Picture &expected)
{
    const GstVideoFormatInfo info = formatInfo(format);
    const auto [kr, kb] = weightsOf(colorimetry.matrix);
    const bool full = colorimetry.fullRange;
    const auto convert = [&, kr = kr, kb = kb](int component, int x, int y) {
        const Rgb rgb = expected(std::min(x, image.width - 1), std::min(y, image.height - 1));
        const double luma = (kr * rgb[0] + (1 - kr - kb) * rgb[1] + kb * rgb[2]) / 255;
        if (component == 0)
            return full ? 255 * luma : 16 + 219 * luma;
        const double difference =
            component == 1 ? (rgb[2] / 255 - luma) / (1 - kb) : (rgb[0] / 255 - luma) / (1 - kr);
        return 128 + (full ? 255 : 224) * difference / 2;
    };

    for (int c = 0; c < static_cast<int>(info.n_components); c++) {
        const int step = c == 0 ? 1 : 2;
        for (int y = 0; y < image.height; y += step) {
            for (int x = 0; x < image.width; x += step) {
                double wanted = 0;
                for (int at = 0; at < step * step; at++)
                    wanted += convert(c, x + at % 2, y + at / 2) / (step * step);
                const int found = sample(image, info, c, x / step, y / step);
                if (std::abs(found - std::round(wanted)) > 1) {
                    return "component " + std::to_string(c) + " at " + positionText(x, y) + " is " +
                           std::to_string(found) + ", not " + std::to_string(wanted);
                }
            }
        }
    }
    return "";
}

} // namespace clvideo::reference
