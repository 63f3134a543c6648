// SPDX-License-Identifier: LGPL-2.1-or-later
#include "reference/match.h"

#include <algorithm>
#include <cmath>
#include <iomanip>

namespace clvideo::reference {
namespace {

using match::Method;

// This holds a picture's red, green and blue samples, or its luma samples.
struct Samples {
    int width;
    int channels;
    std::vector<int> values{};

    const int *at(int x, int y) const { return &values[(size_t{1} * y * width + x) * channels]; }
};

Samples samplesOf(const HostImage &frame, const GstVideoFormatInfo &format)
{
    const Rect &picture = frame.picture;
    Samples samples{picture.width, GST_VIDEO_FORMAT_INFO_IS_RGB(&format) ? 3 : 1};
    for (int y = picture.y; y < picture.y + picture.height; y++) {
        for (int x = picture.x; x < picture.x + picture.width; x++) {
            for (int channel = 0; channel < samples.channels; channel++)
                samples.values.push_back(sample(frame, format, channel, x, y));
        }
    }
    return samples;
}

Samples samplesOf(const match::Template &picture, int channels, Colorimetry colorimetry)
{
    const double red = colorimetry.matrix == Matrix::Bt709 ? 0.2126 : 0.299;
    const double blue = colorimetry.matrix == Matrix::Bt709 ? 0.0722 : 0.114;
    Samples samples{picture.width, channels};
    for (size_t pixel = 0; pixel < picture.rgba.size() / 4; pixel++) {
        const uint8_t *rgb = &picture.rgba[4 * pixel];
        const double luma = red * rgb[0] + (1 - red - blue) * rgb[1] + blue * rgb[2];
        if (channels == 3)
            samples.values.insert(samples.values.end(), rgb, rgb + 3);
        else if (!picture.luma.empty())
            samples.values.push_back(picture.luma[pixel]);
        else
            samples.values.push_back(static_cast<int>(
                std::lround(colorimetry.fullRange ? luma : 16 + luma * 219 / 255)));
    }
    return samples;
}

double resultAt(const Samples &frame, int left, int top, const match::Template &picture,
                const Samples &wanted, Method method, int tolerance)
{
    int64_t count = 0;
    int64_t mismatches = 0;
    int64_t distance = 0;
    // These are the sums of frame x frame, frame x template, and template x template.
    std::array<int64_t, 3> products{};
    std::array<std::array<int64_t, 3>, 2> sums{};
    for (int y = 0; y < picture.height; y++) {
        for (int x = 0; x < picture.width; x++) {
            if (picture.rgba[4 * (size_t{1} * y * picture.width + x) + 3] < 128)
                continue;
            bool off = false;
            for (int channel = 0; channel < frame.channels; channel++) {
                const int64_t a = frame.at(left + x, top + y)[channel];
                const int64_t b = wanted.at(x, y)[channel];
                off |= std::abs(a - b) > tolerance;
                distance += (a - b) * (a - b);
                products = {products[0] + a * a, products[1] + a * b, products[2] + b * b};
                sums[0][channel] += a;
                sums[1][channel] += b;
            }
            count++;
            mismatches += off;
        }
    }

    std::array<double, 3> moments{};
    const bool centred = method == Method::Ccoeff || method == Method::CcoeffNormed;
    for (size_t index = 0; index < moments.size(); index++) {
        int64_t moment = products[index] * (centred ? count : 1);
        for (int channel = 0; centred && channel < frame.channels; channel++)
            moment -= sums[index / 2][channel] * sums[(index + 1) / 2][channel];
        moments[index] = static_cast<double>(moment);
    }
    const double norm = std::sqrt(moments[0] * moments[2]);
    if (method == Method::Mismatch || method == Method::Sqdiff)
        return static_cast<double>(method == Method::Sqdiff ? distance : mismatches);
    if (method == Method::Ccorr || method == Method::Ccoeff)
        return moments[1] / static_cast<double>(centred ? count : 1);
    if (norm == 0)
        return distance == 0 ? 1 : 0;
    if (method == Method::SqdiffNormed)
        return std::max(0.0, 1 - static_cast<double>(distance) / norm);
    return std::clamp(moments[1] / norm, -1.0, 1.0);
}

Matches keepBest(Matches all, const match::Template &picture, bool lowest,
                 const match::Settings &settings)
{
    std::stable_sort(all.begin(), all.end(), [&](const Match &a, const Match &b) {
        return lowest ? a.result < b.result : a.result > b.result;
    });
    Matches kept;
    for (const Match &next : all) {
        const auto overlaps = [&](const Match &earlier) {
            const double shared = std::max(0, picture.width - std::abs(next.x - earlier.x)) *
                                  std::max(0, picture.height - std::abs(next.y - earlier.y));
            return shared / (picture.width * picture.height) > settings.maxOverlap;
        };
        if (std::none_of(kept.begin(), kept.end(), overlaps))
            kept.push_back(next);
        if (kept.size() == settings.maxMatches)
            break;
    }
    return kept;
}

} // namespace

std::ostream &operator<<(std::ostream &stream, const Match &match)
{
    return stream << "#" << match.index << " at " << positionText(match.x, match.y) << " = "
                  << std::setprecision(17) << match.result;
}

Matches searchAll(const HostImage &frame, const std::string &format, Colorimetry colorimetry,
                  const match::Templates &templates, Method method, const match::Settings &settings)
{
    const Samples seen = samplesOf(frame, formatInfo(format));
    const Rect region = settings.region.value_or(Rect{0, 0, kMaxDimension, kMaxDimension});
    const int right = std::min(region.x + region.width, frame.picture.width);
    const int bottom = std::min(region.y + region.height, frame.picture.height);
    const bool lowest = method == Method::Sqdiff || method == Method::Mismatch;

    Matches matches;
    for (unsigned index = 0; index < templates.size(); index++) {
        if (!templates[index])
            continue;
        const match::Template &picture = *templates[index];
        const Samples wanted = samplesOf(picture, seen.channels, colorimetry);
        Matches all;
        for (int y = std::max(region.y, 0); y + picture.height <= bottom; y++) {
            for (int x = std::max(region.x, 0); x + picture.width <= right; x++) {
                const double result =
                    resultAt(seen, x, y, picture, wanted, method, settings.tolerance);
                if (settings.threshold == match::kNoThreshold ||
                    (lowest ? result <= settings.threshold : result >= settings.threshold))
                    all.push_back({index, x, y, result});
            }
        }
        const Matches kept = keepBest(all, picture, lowest, settings);
        matches.insert(matches.end(), kept.begin(), kept.end());
    }
    return matches;
}

std::shared_ptr<match::Template> cutOut(const HostImage &frame, const std::string &format,
                                        Colorimetry colorimetry, Rect area)
{
    HostImage part = frame;
    part.picture = {frame.picture.x + area.x, frame.picture.y + area.y, area.width, area.height};
    const Samples samples = samplesOf(part, formatInfo(format));

    auto picture = std::make_shared<match::Template>();
    picture->width = area.width;
    picture->height = area.height;
    picture->colorimetry = colorimetry;
    for (size_t at = 0; at < samples.values.size(); at += samples.channels) {
        for (int channel = 0; channel < 3; channel++)
            picture->rgba.push_back(samples.values[at + channel % samples.channels]);
        picture->rgba.push_back(255);
    }
    if (samples.channels == 1)
        picture->luma.assign(samples.values.begin(), samples.values.end());
    return picture;
}

} // namespace clvideo::reference
