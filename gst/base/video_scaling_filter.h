// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/scaling_filter.h"

namespace clvideo {

// A ScalingFilter whose output is video of any format, for viewing.
class VideoScalingFilter : public ScalingFilter {
public:
    explicit VideoScalingFilter(GstElement *element) : ScalingFilter(element, Purpose::Viewing, {})
    {
    }

    // Adds the pads, and all of clconvertscale's properties.
    static void initClass(GstElementClass *klass);

private:
    Ref<GstCaps> otherPlainCaps(GstPadDirection direction, const GstCaps *caps,
                                const Framing &framing) const final;
    OutputChoice choosePlainOutput(const OutputRequest &request) final;
    ScaledOutput describeOutput(const GstCaps *out) const final;
};

} // namespace clvideo
