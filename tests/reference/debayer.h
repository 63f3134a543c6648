// SPDX-License-Identifier: LGPL-2.1-or-later
// Demosaics a raw frame in real numbers, as docs/cldebayer.md describes it.
#pragma once

#include "debayer/parameters.h"
#include "reference/pixels.h"

#include <functional>
#include <vector>

namespace clvideo::reference {

// This describes a raw format, named by its suffix in the caps, such as "10le" or "12sp".
class RawLayout {
public:
    explicit RawLayout(const std::string &suffix);

    int depth() const { return depth_; }
    int rowBytes(int width) const;
    int sample(const uint8_t *row, int x) const;
    // Samples that are left out are 0.
    std::vector<uint8_t> pack(std::vector<int> samples) const;

private:
    int depth_ = 8;
    std::string kind_;
};

// The stages that debayer::Settings does not describe.
struct CameraStages {
    bool mono = false;
    int binning = 1;
    bool correctsDefects = false;
    // Returns the gain at a place in the stored frame, given as parts of its width and height. The
    // channels are red, the green in red's rows, the other green, and blue.
    std::function<double(int channel, double x, double y)> shading{};
    std::function<double(double)> curve{}; // This replaces the gamma setting.
};

// These two work on parts of full scale. The first applies the matrix, its offsets and the
// saturation, and does not clamp.
Rgb mixColors(const Rgb &sensor, const debayer::Settings &settings);
double encode(debayer::Gamma gamma, double x);

// Returns the picture rectangle of `in`, for a format such as "rggb10m". A value is NaN where
// rounding could change the directional method's choice. Automatic white balance is not applied.
Picture debayer(const HostImage &in, const std::string &format, debayer::Method method,
                const debayer::Settings &settings, const CameraStages &stages = {});

} // namespace clvideo::reference
