// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "memory/buffer_frame.h"
#include "schedule/scheduler.h"

#include <gst/base/gstbasetransform.h>

namespace clvideo {

// The objects that an element creates from its caps and properties.
struct StreamConfig {
    std::unique_ptr<BufferFormat> in;
    std::unique_ptr<BufferFormat> out;
    std::shared_ptr<Operation> operation;
};

// Holds the frame that is being processed. The frame object is reused, unless a launch that is
// still running holds it: that launch then keeps the frame, with its buffer and mapping.
class FrameSlot {
public:
    explicit FrameSlot(Access access) : access_(access) {}

    // Drops any buffer, and returns a frame to assign the next one to.
    BufferFrame &renew();
    const std::shared_ptr<BufferFrame> &frame() const { return frame_; }
    // Returns the buffer, or null if a launch still holds it.
    Ref<GstBuffer> release();

    // Releases the buffer at the end of a scope, however that ends.
    struct Releaser {
        void operator()(FrameSlot *slot) const { slot->release(); }
    };
    using Scope = std::unique_ptr<FrameSlot, Releaser>;

private:
    const Access access_;
    std::shared_ptr<BufferFrame> frame_;
};

// Takes an element's buffers through its Scheduler, from its first caps until it stops. It checks
// the input, and a subclass makes the output. It belongs to the streaming thread.
class Stream {
public:
    Stream(GstBaseTransform *element, const DeviceConfig &device,
           const std::shared_ptr<ElementRun> &run);
    Stream(const Stream &) = delete;
    Stream &operator=(const Stream &) = delete;
    virtual ~Stream() = default;

    // Returns false if the input buffer goes on as the output.
    virtual bool makesFrames() const = 0;

    void configure(StreamConfig config);
    const StreamConfig &config() const { return config_; }
    ElementRun &run() const { return *run_; }

    // Throws if the stream cannot go on, unless it has posted the error itself.
    GstFlowReturn process(Scheduler::Settings settings, Ref<GstBuffer> input, GstBuffer **output);
    void notePassthrough() { sawWholeFrame_ = true; }

    // Posts an error if buffers came and none of them was whole.
    void end();

protected:
    // Makes the output for the frame in `input`, which has this layout. `hasWork` is the result of
    // Operation::beginFrame(). Throws LostFrame.
    virtual GstFlowReturn produce(FrameSlot &input, const BufferLayout &layout, bool hasWork,
                                  Ref<GstBuffer> &output) = 0;

    // Runs the operation on the input.
    Scheduler::Outcome runOperation(const std::shared_ptr<Frame> &out);
    GstBaseTransform *element() const { return element_; }

private:
    GstFlowReturn checkAndProduce(Ref<GstBuffer> input, GstBuffer **output);
    void warnOfFault(const std::string &fault);
    void logBackend();
    GstFlowReturn dropBadBuffer(const std::string &why);
    GstFlowReturn dropLostFrame(const std::string &why);

    GstBaseTransform *const element_;
    const std::shared_ptr<ElementRun> run_;
    StreamConfig config_;
    FrameSlot in_{Access::Read};
    Scheduler scheduler_;
    Scheduler::Settings settings_;

    std::optional<double> period_; // See Scheduler::Settings.
    std::optional<std::pair<Backend, bool>> logged_;
    bool frameDone_ = false;
    bool sawWholeFrame_ = false;
    int badInARow_ = 0;
    std::string lastDefect_;
    bool losingFrames_ = false;
};

} // namespace clvideo
