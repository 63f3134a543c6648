// SPDX-License-Identifier: LGPL-2.1-or-later
// What an element does to a frame. The scheduler decides where.
#pragma once

#include "image/image.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace clvideo {

namespace cpu {
class RowBands;
}
namespace opencl {
class Builder;
class Queue;
struct DeviceImage;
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

// A small frame of noise, and an operation for it that the same launcher serves.
struct Probe {
    std::shared_ptr<Operation> operation;
    Geometry in;
    Geometry out;
};

// One that a large GPU's wide kernels take, one for the general kernels' vectors, and an odd one.
inline constexpr std::array kProbeWidths = {160, 156, 75};

class Operation {
public:
    virtual ~Operation() = default;

    // Called once for each frame, however many backends then try it. Returns false if there is
    // nothing to do, which only an operation without an output frame may.
    virtual bool beginFrame(Frame & /*in*/, const Warn & /*warn*/) { return true; }

    virtual void runOnCpu(const HostImage &in, const HostImage &out, cpu::RowBands &bands) = 0;

    // A twin that has begun the same frame, for another thread to run.
    virtual std::unique_ptr<Operation> snapshot() const = 0;
    // Whether this and a twin got the same result. By default, the same bytes.
    virtual bool agrees(const HostImage &out, const Operation &twin, const HostImage &twins) const;

    // The begun frame's work, in any unit, if settings can change it severalfold.
    virtual double load() const { return 1; }
    virtual bool timeDependsOnPixels() const { return false; }

    // Any thread may call these three while frames run.

    // May take long; throws opencl::DeviceError.
    virtual std::unique_ptr<Launcher> compile(opencl::Builder &builder) const = 0;
    // Between them they run every kernel.
    virtual std::vector<Probe> probes() const = 0;
    // Tells apart operations that may differ in speed.
    virtual std::string kind() const = 0;
};

} // namespace clvideo
