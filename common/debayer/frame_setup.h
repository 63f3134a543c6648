// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "debayer/controls.h"
#include "debayer/measurement.h"

namespace clvideo::debayer {

// Decides one frame's coefficients, from the settings, the tuning, the frame before, and a
// measurement of the frame itself. It is a plain value, so a Launcher can complete its own copy
// when only the device has the frame.
class FrameSetup {
public:
    FrameSetup() = default;
    // `levels` replaces the levels in `settings`. `shading` is the last frame's table, or null.
    FrameSetup(const Geometry &in, const Settings &settings, Levels levels, const InUse &last,
               std::shared_ptr<const ShadingTable> shading);

    bool isComplete() const { return complete_; }
    SampleGrid grid() const
    {
        return {in_.picture, settings_.autoWhiteBalance || settings_.autoExposure};
    }
    // Takes the samples of grid().
    void complete(const Parameters &parameters, const GridSamples &samples);

    // These two need a complete setup.
    const Coefficients &coefficients() const { return coefficients_; }
    const InUse &inUse() const { return inUse_; }

private:
    void chooseLight(const Parameters &parameters, const Measurement &measurement);
    void updateShading(const Parameters &parameters);
    std::array<double, 3> raisedGains() const;
    void expose(const Measurement &measurement);
    void makeCoefficients(const Parameters &parameters);
    void makeBlankCoefficients();
    bool isFirstFrame() const { return last_.stride == 0; }

    Geometry in_;
    Settings settings_;
    Levels levels_{};
    InUse last_;
    std::shared_ptr<const ShadingTable> shading_;

    bool complete_ = false;
    bool balanced_ = false; // The red and blue gains were measured, or come from the tuning.
    InUse inUse_;
    Coefficients coefficients_;
};

// Returns the settings with sRGB's gamma and automatic white balance, where neither the user nor
// the tuning has said otherwise. Without a tuning, it changes nothing.
Settings withTunedDefaults(Settings settings, const tuning::Tuning *tuning);
// Returns the settings with the tuning's black and white levels, unless the user has set them.
Settings withTunedLevels(Settings settings, const Parameters &parameters);

} // namespace clvideo::debayer
