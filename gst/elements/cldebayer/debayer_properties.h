// SPDX-License-Identifier: LGPL-2.1-or-later
// The properties of cldebayer.
#pragma once

#include "debayer/parameters.h"
#include "elements/cldebayer/bayer_format.h"

namespace clvideo {

// The properties that change the caps, the layout or the kernels. The rest are debayer::Settings.
struct DebayerConfig {
    RawOptions raw;
    debayer::Method method = debayer::Method::Bilinear;
    bool forcesMono = false;
    bool forcesColor = false; // Grey caps then hold a Bayer mosaic.
    bool correctsDefects = false;
    std::shared_ptr<const tuning::Tuning> tuning;

    bool isMono(const BayerFormat &input) const
    {
        return forcesMono || (input.label().mono && !forcesColor);
    }
    // Returns whether the same operation serves both, as long as the output's size is the same.
    bool equalButForCrop(const DebayerConfig &other) const;
};

// The element itself handles this property, which reads a file.
constexpr guint kTuningFileProperty = 1;

void installDebayerProperties(GObjectClass *klass);

// Returns a warning if the value cannot be used, and is ignored.
std::string setDebayerProperty(DebayerConfig &config, debayer::Settings &settings, guint id,
                               const GValue *value);
void getDebayerProperty(const DebayerConfig &config, const debayer::Settings &settings, guint id,
                        GValue *value);

} // namespace clvideo
