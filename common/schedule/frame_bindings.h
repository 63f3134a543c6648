// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "schedule/binding.h"
#include "schedule/operation.h"

#include <deque>

namespace clvideo {

// Binds all the frames of one launch. A frame that is listed twice is bound once. The bindings and
// their staging buffers are kept for later launches.
class FrameBindings {
public:
    // Throws DeviceError or LostFrame. Call unbind() then.
    void bind(FrameList inputs, const std::shared_ptr<Frame> &out,
              const std::shared_ptr<opencl::Context> &context, ElementRun &run);
    // Enqueues the launcher's kernels, between the commands that move the frames.
    void enqueue(opencl::Queue &queue, Launcher &launcher);

    // Each of these calls the Binding's method of the same name, for every frame.
    void complete();
    void unbind();
    void abandon();

    // These describe the last launch, also after unbind().
    bool outputStaged() const { return bindings_.front().staged(); }
    int stagedInputs() const;
    // Returns how the inputs that were not staged came. An import counts before our own memory.
    Route route() const;

private:
    // The first binding is the output's, and the first `used_` have frames. A deque never moves
    // them.
    std::deque<Binding> bindings_ = std::deque<Binding>(1);
    size_t used_ = 0;
    bool inPlace_ = false;
    std::vector<size_t> bindingOf_; // This has an index into bindings_ for each input.
    std::vector<opencl::DeviceImage> images_;
};

} // namespace clvideo
