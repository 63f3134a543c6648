// SPDX-License-Identifier: LGPL-2.1-or-later
// What an operation asks of the chain.
#pragma once

#include "formats/tensor.h"
#include "image/picture_map.h"
#include "image/video_type.h"
#include "resample/method.h"

#include <string>

namespace clvideo::chain {

enum class ChromaResampler { Nearest, Linear };

// Kernels are built for these.
struct Request {
    VideoType in;
    VideoType out;
    ScaleMethod method = ScaleMethod::Bilinear;
    // This applies where the picture keeps its size.
    ChromaResampler resampler = ChromaResampler::Nearest;
    // This must equal the Framing's orientation.transposed in every frame.
    bool transposed = false;
    // If this is true, frames may keep their size, and faster kernels are also built for that.
    bool sameSize = false;
    // If this is false, frames are at most cropped, and only the kernels for that are built.
    bool scales = true;
    // If this is set, each byte of the output is replaced by an element of this type. The format
    // must then be RGBP, BGRP, RGB, BGR or GRAY8. The output's rows are longer by the same factor.
    std::optional<TensorType> tensor{};
    // The source works out its rows, so it can as well put them straight into the output.
    bool computesRows = false;
    // The output is progressive, so an interlaced frame gives only its first field. A quarter turn
    // implies this. `scales` must then be true.
    bool deinterlaces = false;
    // If this is true, frames may have a warp, and its kernels are built too. `scales` must then be
    // true.
    bool warps = false;
    // If this is true, the output is a tensor with a slot for each picture. The pictures have one
    // input, no warp, and the same settings but for the framing. `deinterlaces` must then be true.
    bool batches = false;
    // If this is true, the output is blended onto a frame. Chroma is then weighted by alpha also
    // where the picture keeps its size.
    bool blends = false;

    // Returns whether scaling weights each colour by its alpha. A single tap needs no weight.
    bool weightsByAlpha() const
    {
        return scales && (method != ScaleMethod::Nearest || blends) && in.format->hasAlpha() &&
               out.format->hasAlpha();
    }

    // Compares only what properties can change while the caps stay.
    bool sharesKernelsWith(const Request &other) const;

    // Returns the request for frames that are only converted and cropped.
    static Request unscaled(const VideoType &in, const VideoType &out,
                            ChromaResampler resampler = ChromaResampler::Nearest)
    {
        return {in, out, ScaleMethod::Bilinear, resampler, false, true, false};
    }
};

// These may change with every frame, and compile nothing.
struct Settings {
    Framing framing;
    uint32_t background = 0xff000000; // This is the borders' colour, as ARGB in sRGB.
    Normalization normalization;
    double peak = kUsualPeak; // This is the brightest light in HDR input, in cd/m².
};

// The geometry and the peak of one picture. A plan holds for as long as this stays the same.
struct PlanKey : PictureMap {
    PlanKey(const Request &request, const Settings &settings, const Geometry &input,
            const Geometry &output);
    bool operator==(const PlanKey &other) const;

    Rect whole() const { return {0, 0, out[0], out[1]}; }
    bool hasBorders() const { return !contains(transform.destination, whole()); }
    // Returns the pixels of the stored input that taps may read, if there is no warp.
    Rect reach() const;
    bool scales() const { return !transform.keepsSize() || field || warp; }
    // Returns whether each pixel of the output is one pixel of the input.
    bool keepsPixels() const { return !scales() && transform.destination == whole(); }
    // Returns whether the output is a part of the input, as it is stored.
    bool onlyCrops() const { return keepsPixels() && transform.orientation.isIdentity(); }
    bool keepsFrame() const { return onlyCrops() && in[0] == out[0] && in[1] == out[1]; }

    // If this is set, only the input's rows of this parity are scaled to the whole picture.
    std::optional<int> field;
    bool weightsByAlpha = false;
    bool interlaced = false; // Each field of the output is made from one of the input.
    double peak;
    // These are the stored width and height, and the number of chroma rows.
    std::array<int, 3> in;
    std::array<int, 3> out;
};

// Returns a plan's line, such as "NV12 64x48 -> resample 2x2 -> BGRx 32x24". Each of the steps
// starts with " -> ".
std::string describePlan(const Request &request, const PlanKey &key, const std::string &steps);

} // namespace clvideo::chain
