// SPDX-License-Identifier: LGPL-2.1-or-later
// What an element does to a frame. The scheduler decides where.
#pragma once

#include "image/image.h"

#include <functional>
#include <memory>
#include <string>

namespace clvideo {

namespace cpu {
class RowBands;
}
namespace opencl {
class Context;
class Queue;
struct DeviceImage;
enum class DeviceClass;
} // namespace opencl

class Frame;
class Operation;

// Tells the user of a problem that does not stop the stream.
using Warn = std::function<void(const std::string &)>;

// An operation's kernels on one device. It must not refer to the Operation that made it: a hung
// driver can keep it long after.
class Launcher {
public:
    virtual ~Launcher() = default;

    // Before each frame, on the caller's thread: copies what may change from the Operation.
    virtual void update(const Operation & /*operation*/) {}

    // Runs on a lane.
    virtual void enqueue(opencl::Queue &queue, const opencl::DeviceImage &in,
                         const opencl::DeviceImage &out) = 0;

    // After a frame, on the caller's thread: gives the Operation results that are not pixels.
    virtual void collect(Operation & /*operation*/) {}
};

class Operation {
public:
    virtual ~Operation() = default;

    // Called once for each frame, however many backends then try it. Returns false if there is
    // nothing to do, which only an operation without an output frame may.
    virtual bool beginFrame(Frame & /*in*/, const Warn & /*warn*/) { return true; }

    virtual void runOnCpu(const HostImage &in, const HostImage &out, cpu::RowBands &bands) = 0;

    // Builds the kernels that suit a class of device. Any class's kernels run on any device, and
    // give the CPU's bytes. May take long; throws opencl::DeviceError.
    virtual std::unique_ptr<Launcher> compile(opencl::Context &context,
                                              opencl::DeviceClass shape) const = 0;
};

} // namespace clvideo
