// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "caps/video_format.h"

#include <optional>

namespace clvideo {

// Returns whether the frame is all of the stored frame, and lies as the caps alone would say.
bool isPlainFrame(const BufferLayout &layout, const VideoFormat &format, GstBuffer *buffer);

// Decides whether downstream can take a buffer as it is, under one pair of caps. It belongs to the
// streaming thread.
class PassthroughGate {
public:
    // `passing` says that the previous buffer passed through. Upstream has then heard from
    // downstream itself which strides it may use.
    bool admits(GstPad *srcpad, const BufferLayout &layout, const VideoFormat &format,
                GstBuffer *buffer, bool passing);

private:
    struct Metas {
        bool video;
        bool crop;
    };

    const Metas &downstreamMetas(GstPad *srcpad);

    std::optional<Metas> metas_;
    // Each change costs new pools, so the gate stays closed after one crop that we had to apply.
    bool closed_ = false;
};

} // namespace clvideo
