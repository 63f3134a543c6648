// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "color/adjustments.h"
#include "debayer/raw_format.h"
#include "image/video_type.h"
#include "tuning/tuning.h"

#include <memory>
#include <optional>

namespace clvideo::debayer {

using chain::Color;
using chain::ColorMatrix;
using chain::ColorOffsets;
using chain::Gamma;
using chain::kBlue;
using chain::kGreen;
using chain::kRed;

enum class Method { Bilinear, Malvar, Directional };

// The kernels are compiled for these, so a change needs a new Demosaicer.
struct Parameters {
    const RawFormat *in = nullptr;
    Pattern pattern = Pattern::Rggb;
    Method method = Method::Bilinear;
    VideoType out; // Its packing must be one that a chain::FrameWriter has code for.
    bool mono = false;
    int binning = 1; // It is 1, 2 or 4.
    bool correctsDefects = false;
    std::shared_ptr<const tuning::Tuning> tuning{};
    bool scales = false; // Frames may need scaling or borders.

    // If this is false, `method` is not used.
    bool interpolates() const { return !mono && binning == 1; }
    bool correctsShading() const { return tuning && !tuning->shading.sets.empty(); }
};

constexpr double kMaxGain = 16;
constexpr double kMaxMatrixEntry = 16;
constexpr ColorMatrix kIdentity = {1, 0, 0, 0, 1, 0, 0, 0, 1};

// The part of the sensor that the frames show, in the sensor's pixels.
struct SensorCrop {
    Rect area;
    int sensorWidth = 0;
    int sensorHeight = 0;

    bool operator==(const SensorCrop &other) const
    {
        return area == other.area && sensorWidth == other.sensorWidth &&
               sensorHeight == other.sensorHeight;
    }
};

// These may change from frame to frame, and nothing is compiled for them.
struct Settings {
    std::optional<Pattern> pattern; // This overrules the pattern in Parameters.
    // The levels are in the units of the input samples.
    unsigned blackLevel = 0;
    unsigned whiteLevel = 0; // 0 stands for the largest sample.
    std::array<double, 3> gains = {1, 1, 1};
    bool autoWhiteBalance = false;
    ColorMatrix matrix = kIdentity;
    ColorOffsets offsets{};
    Gamma gamma = Gamma::None;
    bool autoExposure = false;
    double exposureTarget = 0.18;
    double saturation = 1;
    double contrast = 1;
    std::optional<SensorCrop> sensorCrop;
    bool blank = false; // The output is black, and nothing is measured.

    // The settings that the user has set, even to their defaults. They overrule the tuning.
    struct {
        bool blackLevel = false;
        bool whiteLevel = false;
        std::array<bool, 3> gains{};
        bool autoWhiteBalance = false;
        bool matrix = false;
        bool gamma = false;
    } chosen;
};

} // namespace clvideo::debayer
