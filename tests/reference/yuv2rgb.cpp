// SPDX-License-Identifier: LGPL-2.1-or-later
#include "reference/yuv2rgb.h"

#include <algorithm>
#include <cmath>

namespace clvideo::reference {
namespace {

template <typename Read>
double interpolate(double position, int count, const Read &read)
{
    position = std::clamp(position, 0.0, count - 1.0);
    const int below = static_cast<int>(position);
    const double share = position - below;
    return share == 0 ? read(below) : read(below) * (1 - share) + read(below + 1) * share;
}

double chroma(const HostImage &in, const GstVideoFormatInfo &format, const YuvSettings &settings,
              int component, int x, int y)
{
    const int stepX = 1 << format.w_sub[component];
    const int stepY = 1 << format.h_sub[component];
    const int columns = (in.width + stepX - 1) / stepX;
    const int rows = in.planes[format.plane[component]].rows;

    // A field of 4:2:0 has every other chroma row. A field without one uses the only row.
    const int fields = in.interlaced && stepY == 2 ? 2 : 1;
    const int field = y % fields;
    const int firstRow = std::min(field, rows - 1);
    const int fieldRows = (rows - firstRow + fields - 1) / fields;
    const int fieldY = y / fields;

    double column = std::floor(static_cast<double>(x) / stepX);
    double row = std::floor(static_cast<double>(fieldY) / stepY);
    if (settings.linear) {
        column = (x - (settings.site.cositedX ? 0 : (stepX - 1) / 2.0)) / stepX;
        // Chroma row j lies at frame row 2j + 1/2, in whichever field it is.
        const double firstSite = (2 * field + (stepY - 1) / 2.0 - field) / fields;
        row = (fieldY - (settings.site.cositedY ? 0 : firstSite)) / stepY;
    }
    return interpolate(row, fieldRows, [&](int j) {
        return interpolate(column, columns, [&](int i) {
            return sample(in, format, component, i, firstRow + j * fields);
        });
    });
}

} // namespace

LumaWeights weightsOf(Matrix matrix)
{
    constexpr std::array kMatrices = {GST_VIDEO_COLOR_MATRIX_BT601, GST_VIDEO_COLOR_MATRIX_BT709,
                                      GST_VIDEO_COLOR_MATRIX_BT2020,
                                      GST_VIDEO_COLOR_MATRIX_SMPTE240M, GST_VIDEO_COLOR_MATRIX_FCC};
    LumaWeights weights{};
    gst_video_color_matrix_get_Kr_Kb(kMatrices.at(static_cast<size_t>(matrix)), &weights.red,
                                     &weights.blue);
    return weights;
}

Picture yuvToRgb(const HostImage &in, const YuvSettings &settings)
{
    const GstVideoFormatInfo format = formatInfo(settings.format);
    const double kr = weightsOf(settings.colorimetry.matrix).red;
    const double kb = weightsOf(settings.colorimetry.matrix).blue;

    const double unit = 1 << (format.depth[0] - 8);
    const bool full = settings.colorimetry.fullRange;
    const double black = full ? 0 : 16 * unit;
    const double lumaSpan = full ? 256 * unit - 1 : 219 * unit;
    const double chromaSpan = full ? 256 * unit - 1 : 224 * unit;

    return [=](int x, int y) {
        x += in.picture.x;
        y += in.picture.y;
        const auto difference = [&](int component) {
            return format.n_components == 1
                       ? 0
                       : (chroma(in, format, settings, component, x, y) - 128 * unit) / chromaSpan;
        };
        const double luma = (sample(in, format, 0, x, y) - black) / lumaSpan;
        const double blue = luma + 2 * (1 - kb) * difference(1);
        const double red = luma + 2 * (1 - kr) * difference(2);
        const double green = (luma - kr * red - kb * blue) / (1 - kr - kb);
        return Rgb{255 * red, 255 * green, 255 * blue};
    };
}

} // namespace clvideo::reference
