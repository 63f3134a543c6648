// SPDX-License-Identifier: LGPL-2.1-or-later
// clhoggrad's caps, and the buffers of the two that are not video.
#pragma once

#include "core/buffer_format.h"
#include "core/ref.h"
#include "hog/parameters.h"

namespace clvideo {

// All that any settings allow, in order of preference.
Ref<GstCaps> hogSourceCaps();

// What these settings make of video, and the video that they make this output of.
Ref<GstCaps> hogOutputsFor(const GstCaps *video, const hog::Settings &settings);
Ref<GstCaps> hogInputsFor(const GstCaps *outputs, const hog::Settings &settings);

// Of the first structure.
hog::Output hogOutputOf(const GstCaps *caps);
// Fixed caps overrule the settings that they name, so that a buffer always agrees with its caps.
hog::Settings hogSettingsOf(const GstCaps *caps, hog::Settings settings);

class HogFormat final : public BufferFormat {
public:
    // Throws std::invalid_argument.
    explicit HogFormat(const GstCaps *caps);

    gsize size() const override { return layout_.minimumSize; }
    BufferLayout layoutOf(GstBuffer * /*buffer*/) const override { return layout_; }

private:
    BufferLayout layout_;
};

} // namespace clvideo
