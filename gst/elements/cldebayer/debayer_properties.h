// SPDX-License-Identifier: LGPL-2.1-or-later
// The properties of cldebayer, except `tuning-file`.
#pragma once

#include "base/property.h"
#include "debayer/parameters.h"
#include "elements/cldebayer/bayer_format.h"

namespace clvideo {

struct DebayerSettings : debayer::Settings, RawOptions {
    debayer::Method method = debayer::Method::Bilinear;
    bool forcesMono = false;
    bool correctsDefects = false;
    std::shared_ptr<const tuning::Tuning> tuning;

    // With a pattern, grey caps hold a Bayer mosaic.
    bool isMono(const BayerFormat &input) const
    {
        return forcesMono || (input.label().mono && !pattern);
    }
};

void addDebayerProperties(const Properties<DebayerSettings> &properties);

} // namespace clvideo
