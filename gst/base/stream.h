// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "memory/buffer_frame.h"
#include "schedule/scheduler.h"

namespace clvideo {

// Holds the frame that is being processed. The frame object is reused, unless a launch that is
// still running holds it: that launch then keeps the frame, with its buffer and mapping.
class FrameSlot {
public:
    // Drops any buffer, and returns a frame to assign the next one to.
    BufferFrame &renew(Access access);
    // Holds the other slot's frame too, which is then modified in place. Release this slot first.
    void share(const FrameSlot &other) { frame_ = other.frame_; }
    const std::shared_ptr<BufferFrame> &frame() const { return frame_; }
    // Returns the buffer, or null if a launch still holds it.
    Ref<GstBuffer> release();

    // Releases the buffer at the end of a scope, however that ends.
    struct Releaser {
        void operator()(FrameSlot *slot) const { slot->release(); }
    };
    using Scope = std::unique_ptr<FrameSlot, Releaser>;

private:
    std::shared_ptr<BufferFrame> frame_;
};

// Takes an element's frames through its Scheduler, from its first caps until it stops, and deals
// with those that are bad or get lost. The element's source pad must be called "src". The object
// belongs to the streaming thread.
class Stream {
public:
    Stream(GstElement *element, const DeviceConfig &device, const std::shared_ptr<ElementRun> &run);
    Stream(const Stream &) = delete;
    Stream &operator=(const Stream &) = delete;

    void setOperation(const std::shared_ptr<Operation> &operation);
    const std::shared_ptr<Operation> &operation() const { return operation_; }

    // Calls `body`, which makes one output with the next three functions. Throws if the stream
    // cannot go on, unless it has posted the error itself.
    GstFlowReturn makeFrame(const Scheduler::Settings &settings, GstClockTime timestamp,
                            const std::function<GstFlowReturn()> &body);
    // Puts an input buffer into the slot. The result is not GST_FLOW_OK if it has been dropped.
    GstFlowReturn admit(FrameSlot &slot, Ref<GstBuffer> buffer, const BufferLayout &layout,
                        Access access);
    // Says how many outputs an input makes, which then share its time.
    void noteOutputs(size_t count);
    // Returns the result of Operation::beginFrame().
    bool begin(FrameList inputs);
    // Runs the operation on frames from admit(), into the frame that `acquire` puts into `output`.
    // A launch that hangs keeps that frame, and `acquire` is called again. Without a slot, there is
    // no output frame.
    GstFlowReturn run(FrameList inputs, const FrameSlot *output = nullptr,
                      const std::function<GstFlowReturn()> &acquire = {});

    void notePassthrough() { sawWholeFrame_ = true; }
    // Posts an error if buffers came and none of them was whole.
    void end();

private:
    void warnOfFault(const std::string &fault);
    void logChanges();
    GstFlowReturn dropBadBuffer(const std::string &why);
    GstFlowReturn dropLostFrame(const std::string &why);

    GstElement *const element_;
    const Ref<GstPad> source_;
    const std::shared_ptr<ElementRun> run_;
    const std::shared_ptr<Frame> noOutput_ = std::make_shared<NoFrame>();
    std::shared_ptr<Operation> operation_;
    Scheduler scheduler_;
    Scheduler::Settings settings_;

    std::optional<double> period_; // See Scheduler::Settings.
    // These are the outputs for each input of late, and the number that divides the period.
    double meanOutputs_ = 1;
    double assumedOutputs_ = 1;
    std::optional<std::pair<Backend, bool>> loggedBackend_;
    std::string loggedPlan_;
    bool frameDone_ = false;
    bool sawWholeFrame_ = false;
    int badInARow_ = 0;
    std::string lastDefect_;
    bool losingFrames_ = false;
};

} // namespace clvideo
