// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/orientation.h"
#include "base/scale_properties.h"
#include "base/synchronized.h"
#include "caps/video_format.h"
#include "elements/clcompositor/settings.h"
#include "memory/buffer_frame.h"
#include "metas/picture_move.h"

#include <gst/video/gstvideoaggregator.h>

#include <atomic>
#include <deque>

GType gst_cl_compositor_pad_get_type();

namespace clvideo::compositor {

// What an input's caps say.
struct InputFormat {
    // Throws std::invalid_argument.
    explicit InputFormat(GstCaps *padCaps);

    // The base class would refuse inputs that differ in their interlacing, so it gets these.
    Ref<GstCaps> progressiveCaps;
    GstVideoInfo progressiveInfo{};
    Ref<GstCaps> caps; // These are plain.
    VideoFormat video;
    PictureShape shape;
    double peak;
};

// The state of one sink pad. Unless a comment says otherwise, it belongs to the source pad's
// thread.
class Input {
public:
    // A buffer with the format that it came under.
    struct Picture {
        std::shared_ptr<GstBuffer> buffer;
        std::shared_ptr<const InputFormat> format;
    };

    // Where the latest output shows this input.
    struct Shown {
        PictureMove move;
        std::vector<Rect> parts;
    };

    explicit Input(GstVideoAggregatorPad *pad) : pad_(pad), latch_(pad) {}
    static Input &of(gpointer pad);

    // Any thread may use these three.
    Latched<PadSettings> &settings() { return settings_; }
    Synchronized<Shown> &shown() { return shown_; }
    // Gives back the buffer that is kept to stand in for bad ones.
    void dropPictures() { good_.set({}); }

    // This is for the pad's own thread. The base class would end the wall at a buffer with no
    // timestamp. This drops the first few in a row, and replaces later ones by empty buffers that
    // follow the last, so that the wall goes on.
    GstPadProbeReturn screen(GstPadProbeInfo &info);

    // Returns the event for the base class. Throws std::invalid_argument for caps.
    Ref<GstEvent> noteEvent(Ref<GstEvent> event);
    // Returns the format of the buffer that the base class holds, or null.
    std::shared_ptr<const InputFormat> format();
    // Returns the crop and the turn, with no destination.
    Framing framingOf(const PadSettings &settings, const InputFormat &format) const;

    // Returns the buffer that the base class holds, or the last good one if that has been rejected.
    // Its buffer is null if there is nothing to show.
    Picture picture();
    void accept(const Picture &picture) { good_.set(picture); }
    void reject(const Picture &picture, const std::string &defect);

    void warnOfCrop(GstElement *element, const Framing &framing, const Rect &picture);
    // Call this while the pad has no streaming threads.
    void reset();

private:
    // Any thread may call this.
    void noteDrop(const char *defect);

    GstVideoAggregatorPad *const pad_;
    SettingsLatch latch_;
    Latched<PadSettings> settings_{latch_};
    Synchronized<Shown> shown_;
    Synchronized<Picture> good_;
    // These two belong to the pad's own thread.
    GstClockTime nextTimestamp_ = 0;
    int straysInRow_ = 0;

    // New caps wait for their first buffer, so there may be two of these. The newest comes last.
    std::deque<std::shared_ptr<const InputFormat>> formats_;
    OrientationTags tags_;
    std::shared_ptr<GstBuffer> rejected_;
    std::atomic<bool> warned_{false};
    MissedCropWarning missedCrop_;
};

} // namespace clvideo::compositor
