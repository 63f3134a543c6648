// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "core/buffer_frame.h"
#include "schedule/scheduler.h"

#include <gst/base/gstbasetransform.h>

namespace clvideo {

// What an element makes of its caps and properties.
struct Setup {
    std::unique_ptr<BufferFormat> in;
    std::unique_ptr<BufferFormat> out; // Null if the operation only looks, and the input goes on.
    std::shared_ptr<Operation> operation;
    // Without `out`: returns the input, with what the operation found in it.
    std::function<Ref<GstBuffer>(Ref<GstBuffer>)> annotate;
};

// Turns an element's input buffers into output buffers, from its first caps until it stops.
// It belongs to the streaming thread.
class Stream {
public:
    Stream(GstBaseTransform *element, const DeviceConfig &place,
           const std::shared_ptr<opencl::ElementCounters> &counters,
           const std::shared_ptr<Statistics> &statistics);

    void configure(Setup setup);
    gsize outputSize() const { return setup_.out->size(); }

    // Throws when the stream cannot go on, unless it has posted the error itself.
    GstFlowReturn process(Scheduler::Settings settings, Ref<GstBuffer> input, GstBuffer **output);
    void notePassthrough() { sawWholeFrame_ = true; }

    // Posts an error if buffers came and none of them was whole.
    void end();

private:
    GstFlowReturn convert(const Scheduler::Settings &settings, Ref<GstBuffer> input,
                          GstBuffer **output);
    Ref<GstBuffer> inspect(const Scheduler::Settings &settings, bool hasWork);
    void warnOfFault(const std::string &fault);
    void finishFrame(int copies);
    GstFlowReturn acquireOutput(bool keepCropMeta);
    GstFlowReturn dropBadBuffer(const std::string &why);
    GstFlowReturn dropLostFrame(const std::string &why);

    GstBaseTransform *const element_;
    const std::shared_ptr<opencl::ElementCounters> counters_;
    const std::shared_ptr<Statistics> statistics_;
    Setup setup_;
    std::shared_ptr<BufferFrame> in_;
    std::shared_ptr<BufferFrame> out_;
    const std::shared_ptr<Frame> noOutput_ = std::make_shared<NoFrame>();
    Scheduler scheduler_;

    std::optional<double> period_; // See Scheduler::Settings.
    std::optional<std::pair<Backend, bool>> logged_;
    uint64_t framesDone_ = 0;
    bool sawWholeFrame_ = false;
    int badInARow_ = 0;
    std::string lastComplaint_;
    bool losingFrames_ = false;
};

} // namespace clvideo
