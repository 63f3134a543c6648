// SPDX-License-Identifier: LGPL-2.1-or-later
#include "unit/scale_case.h"

#include "reference/scale.h"
#include "reference/tensor.h"

#include <algorithm>
#include <cmath>

namespace clvideo::test {
namespace {

using chain::ChromaResampler;

std::ostream &operator<<(std::ostream &stream, const Rect &rect)
{
    return stream << rect.width << "x" << rect.height << " at " << rect.x << "," << rect.y;
}

std::ostream &operator<<(std::ostream &stream, const VideoType &type)
{
    constexpr std::array kMatrices = {"bt601", "bt709", "bt2020", "smpte240m", "fcc"};
    stream << type.format->name << " (" << (type.colorimetry.fullRange ? "full" : "limited");
    if (type.format->hasChroma()) {
        stream << ", " << kMatrices.at(static_cast<size_t>(type.colorimetry.matrix)) << ", x "
               << (type.site.cositedX ? "cosited" : "centred") << ", y "
               << (type.site.cositedY ? "cosited" : "centred");
    }
    return stream << ", "
                  << std::array{"SDR", "PQ", "HLG"}.at(static_cast<size_t>(type.space.transfer))
                  << ", red at x " << type.space.primaries.x[0] << ")";
}

VideoType randomType(const PixelFormat &format, Random &random)
{
    return {&format,
            {static_cast<Matrix>(random.between(0, 4)), random.coin()},
            {random.coin(), random.coin()}};
}

struct Lengths {
    int in;
    int out;
};

// Tidy ratios may have code of their own, so they come often.
Lengths randomLengths(int longest, bool scaled, Random &random)
{
    const int longer =
        random.between(1, random.between(0, 5) == 0 ? std::min(longest, 6) : longest);
    if (!scaled)
        return {longer, longer};
    Lengths lengths{};
    if (random.between(0, 2) == 0) {
        constexpr std::array<Lengths, 6> kTidy = {{{1, 1}, {2, 1}, {2, 1}, {3, 2}, {3, 1}, {4, 1}}};
        const Lengths ratio = random.pick(kTidy);
        const int units = divideUp(longer, ratio.in);
        lengths = {units * ratio.in, units * ratio.out};
    } else {
        const double ratio = std::pow(random.coin() ? 3 : 20, random.between(0, 1000) / 1000.0);
        lengths = {longer, static_cast<int>(std::ceil(longer / ratio))};
    }
    return random.coin() ? lengths : Lengths{lengths.out, lengths.in};
}

// Returns a frame's size and the place of an area of this size in it.
std::pair<Rect, Rect> surround(int width, int height, Random &random)
{
    const Rect inner{random.between(0, 9), random.between(0, 5), width, height};
    return {{0, 0, inner.x + width + random.between(0, 9), inner.y + height + random.between(0, 5)},
            inner};
}

chain::Normalization randomNormalization(chain::TensorType type, Random &random)
{
    chain::Normalization normalization;
    normalization.zeroPoint = type == chain::TensorType::Int8 ? -128 : 0;
    if (random.between(0, 2) == 0)
        return normalization;
    for (int channel = 0; channel < 3; channel++) {
        normalization.mean[channel] = random.between(0, 1000) / 1000.0;
        normalization.deviation[channel] = random.between(100, 1000) / 1000.0;
    }
    normalization.quantScale = random.between(4, 40) / 1000.0;
    normalization.zeroPoint += random.between(0, 255);
    return normalization;
}

reference::VideoType referenceType(const VideoType &type)
{
    return {type.format->name, type.colorimetry, type.site, type.space};
}

} // namespace

void placeSource(ScaleCase &work, int width, int height, Random &random)
{
    Rect picture{0, 0, width, height};
    if (random.between(0, 2) == 0)
        std::tie(picture, work.settings.framing.crop) = surround(width, height, random);
    Rect stored = picture;
    if (random.between(0, 3) == 0)
        std::tie(stored, picture) = surround(picture.width, picture.height, random);

    work.in = tightGeometry(*work.parameters.in.format, stored.width, stored.height);
    work.in.picture = picture;
    work.in.interlaced = random.between(0, 3) == 0;
    work.in.bottomFieldFirst = random.coin();
    const bool aligned = random.between(0, 3) != 0;
    varyStrides(work.in, aligned, random);
    // Without a guard band, the sanitizer and Oclgrind see any read past a plane.
    work.placement = {random.coin(), aligned ? 0 : random.between(0, 3), random.between(0, 3) == 0};
}

std::vector<const PixelFormat *> scalerInputs()
{
    std::vector<const PixelFormat *> formats;
    std::copy_if(allFormats().begin(), allFormats().end(), std::back_inserter(formats),
                 [](const PixelFormat *format) { return reference::knowsFormat(format->name); });
    return formats;
}

std::vector<const PixelFormat *> scalerOutputs()
{
    std::vector<const PixelFormat *> formats;
    for (const PixelFormat *format : scalerInputs()) {
        if (format->packing != Packing::Tiles && format->packing != Packing::TenBits)
            formats.push_back(format);
    }
    return formats;
}

ScaleCase ScaleCase::plain(const char *from, int inWidth, int inHeight, const char *to,
                           int outWidth, int outHeight)
{
    const auto type = [](const PixelFormat *format) {
        return VideoType{format, {Matrix::Bt709, !format->hasChroma()}};
    };
    return {{type(findFormat(from)), type(findFormat(to))},
            {},
            tightGeometry(*findFormat(from), inWidth, inHeight),
            outWidth,
            outHeight};
}

void ScaleCase::turn(Orientation orientation)
{
    settings.framing.orientation = orientation;
    parameters.transposed = orientation.transposed;
}

Geometry ScaleCase::out() const
{
    Geometry geometry = convert::outputGeometry(parameters, width, height);
    geometry.interlaced = in.interlaced && !parameters.transposed && !parameters.deinterlaces &&
                          !settings.framing.warp;
    return geometry;
}

std::shared_ptr<TestFrame> ScaleCase::noise(Random &random) const
{
    return std::make_shared<TestFrame>(in, placement, random);
}

std::shared_ptr<TestFrame> ScaleCase::patches(Random &random) const
{
    auto frame = noise(random);
    const PixelFormat &format = *parameters.in.format;
    const auto [plane, wordBytes, shift] = format.alpha();
    const int alphaBytes = format.depth == 16 ? 2 : 1;
    const auto fill = [&, plane = plane, wordBytes = wordBytes, shift = shift](const Rect &area,
                                                                               int byte) {
        for (int y = area.y; y < area.y + area.height; y++) {
            for (int x = area.x; x < area.x + area.width; x++)
                std::fill_n(frame->map().row(plane, y) + x * wordBytes + shift / 8, alphaBytes,
                            byte);
        }
    };
    const Rect whole{0, 0, in.width, in.height};
    fill(whole, 255);
    for (int count = random.between(0, 3); count > 0; count--) {
        const Rect area{random.between(0, in.width - 1), random.between(0, in.height - 1),
                        random.between(1, 80), random.between(1, 12)};
        fill(intersection(area, whole), random.pick(std::array{0, 0, 1, 128, 254}));
    }
    return frame;
}

std::ostream &operator<<(std::ostream &stream, const ScaleCase &work)
{
    constexpr std::array<const char *, kScaleMethods> kMethods = {
        "nearest", "bilinear", "4-tap",  "lanczos",  "bilinear2", "sinc",
        "hermite", "spline",   "catrom", "mitchell", "auto"};
    const chain::Request &parameters = work.parameters;
    const Transform transform = work.transform();
    const Orientation &turn = transform.orientation;

    stream << "\n  from " << parameters.in << " " << work.in.width << "x" << work.in.height
           << (work.in.interlaced ? " interlaced" : "")
           << (work.in.bottomFieldFirst ? ", bottom first" : "") << ", picture " << work.in.picture
           << ", source " << transform.source << ", strides";
    for (int plane = 0; plane < work.in.planeCount; plane++)
        stream << " " << work.in.planes[plane].stride;
    stream << (work.placement.pooled ? ", pooled" : ", on the heap") << " at byte "
           << work.placement.guard << (work.placement.uncached ? ", uncached" : "") << "\n  to "
           << parameters.out << " " << work.width << "x" << work.height << ", destination "
           << transform.destination << ", background " << std::hex << work.settings.background
           << std::dec << "\n  " << (transform.keepsSize() ? "not scaled, " : "scaled, ")
           << kMethods.at(std::min(static_cast<size_t>(parameters.method), kMethods.size() - 1))
           << (parameters.resampler == ChromaResampler::Linear ? ", linear chroma"
                                                               : ", nearest chroma")
           << (turn.transposed ? ", transposed" : "") << (turn.flipX ? ", flipX" : "")
           << (turn.flipY ? ", flipY" : "") << (parameters.sameSize ? ", sameSize" : "")
           << (parameters.deinterlaces ? ", deinterlaces" : "") << ", peak " << work.settings.peak;
    if (parameters.tensor) {
        const chain::Normalization &normalization = work.settings.normalization;
        stream << "\n  "
               << std::array{"float32", "float16", "uint8", "int8"}.at(
                      static_cast<size_t>(*parameters.tensor))
               << ", mean " << testing::PrintToString(normalization.mean) << ", deviation "
               << testing::PrintToString(normalization.deviation) << ", scale "
               << normalization.quantScale << ", zero point " << normalization.zeroPoint;
    }
    return stream;
}

chain::Request randomParameters(const PixelFormat &in, const PixelFormat &out, Random &random)
{
    chain::Request parameters{randomType(in, random), randomType(out, random)};
    // What users do most may have code of its own, so it comes often.
    if (random.coin()) {
        parameters.out = {&out, parameters.in.colorimetry, parameters.in.site};
        for (VideoType *type : {&parameters.in, &parameters.out})
            type->colorimetry.fullRange |= type->format->isRgb();
    }
    if (random.between(0, 3) != 0)
        parameters.method = scaleMethod(random.between(0, kScaleMethods - 1));
    parameters.resampler = random.coin() ? ChromaResampler::Linear : ChromaResampler::Nearest;
    parameters.transposed = random.between(0, 3) == 0;
    parameters.sameSize = random.coin();
    parameters.deinterlaces = random.between(0, 2) == 0;
    return parameters;
}

ScaleCase randomCase(const chain::Request &parameters, Sizing sizing, Random &random)
{
    // Rows are long enough for whole vectors, or columns for whole tiles, but areas stay small.
    constexpr std::array<std::array<int, 2>, 4> kLongest = {
        {{300, 14}, {300, 14}, {70, 70}, {20, 200}}};
    const auto [longestX, longestY] = random.pick(kLongest);
    const Lengths x = randomLengths(longestX, sizing == Sizing::Scaled, random);
    const Lengths y = randomLengths(longestY, sizing == Sizing::Scaled, random);

    ScaleCase work{parameters, {}, {}, x.out, y.out};
    placeSource(work, parameters.transposed ? y.in : x.in, parameters.transposed ? x.in : y.in,
                random);
    Framing &framing = work.settings.framing;
    const bool flips = random.coin();
    framing.orientation = {parameters.transposed, flips && random.coin(), flips && random.coin()};
    if (sizing == Sizing::KeptWithBorders) {
        framing.fit = Fit::Letterbox;
        (random.coin() ? work.width : work.height) += random.between(1, 11);
    } else if (sizing == Sizing::Scaled && random.between(0, 2) == 0) {
        framing.fit = random.pick(std::array{Fit::Borders, Fit::Letterbox, Fit::Cover});
        // This keeps the picture from shrinking to a line where the two axes' ratios differ much.
        framing.outAspect = {x.in * y.out * 10, x.out * y.in * random.between(6, 14)};
    }
    random.fill(reinterpret_cast<uint8_t *>(&work.settings.background), sizeof(uint32_t));
    if (parameters.in.space.transfer == Transfer::Pq)
        work.settings.peak = std::pow(10, random.between(200, 400) / 100.0);
    if (parameters.tensor)
        work.settings.normalization = randomNormalization(*parameters.tensor, random);
    return work;
}

ScaleCase randomCase(const chain::Request &parameters, Random &random)
{
    if (random.coin())
        return randomCase(parameters, Sizing::Scaled, random);
    return randomCase(parameters, random.between(0, 3) ? Sizing::Kept : Sizing::KeptWithBorders,
                      random);
}

std::shared_ptr<TestFrame> scaledOutput(const std::vector<Variant> &variants, const ScaleCase &work,
                                        const std::shared_ptr<TestFrame> &in, Random &random)
{
    SCOPED_TRACE(work);
    convert::Scaler scaler(work.parameters, work.settings);
    return agreedOutput(onCopies(variants), scaler, in, work.out(), random);
}

std::shared_ptr<TestFrame> checkedOutput(const std::vector<Variant> &variants,
                                         const ScaleCase &work,
                                         const std::shared_ptr<TestFrame> &in, Random &random)
{
    auto out = scaledOutput(variants, work, in, random);
    const chain::Request &parameters = work.parameters;
    ScaleCase bytewise = work;
    bytewise.parameters.tensor.reset();
    const auto codes =
        parameters.tensor ? scaledOutput({simdVariants().front()}, bytewise, in, random) : out;

    reference::Scaling scaling{referenceType(parameters.in),
                               referenceType(parameters.out),
                               work.width,
                               work.height,
                               work.transform(),
                               parameters.method,
                               parameters.resampler == ChromaResampler::Linear,
                               work.settings.background,
                               parameters.deinterlaces,
                               work.settings.peak};
    if (const Warp *warp = work.settings.framing.warp.get())
        scaling.warp = [warp](Point point) { return warp->toInput(point); };
    const reference::ScaledFrame expected(in->map(), scaling);
    EXPECT_EQ(expected.mismatch(codes->map()), "") << work;
    if (parameters.tensor) {
        EXPECT_EQ(reference::tensorMismatch(out->map(), codes->map(), *parameters.tensor,
                                            work.settings.normalization),
                  "")
            << work;
    }
    return out;
}

} // namespace clvideo::test
