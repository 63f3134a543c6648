// SPDX-License-Identifier: LGPL-2.1-or-later
// An Operation is what an element does to its frames. The scheduler chooses the backend that runs
// it.
//
// An operation makes one output frame, or none, from a list of inputs. Every method gets that list
// in the same order. Its length and the frames' sizes may change from one output to the next. It
// may be empty, and may name a frame twice. An operation that has one input reads inputs[0].
// If it has a footprint, its output may be that same frame.
#pragma once

#include "schedule/frame.h"

#include <functional>
#include <memory>
#include <string>
#include <string_view>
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

class Operation;

using HostImages = Span<HostImage>;
using DeviceImages = Span<opencl::DeviceImage>;

// Tells the user of a problem that does not stop the stream.
using Warn = std::function<void(const std::string &)>;

// A build without OpenCL has no launchers, and never calls Operation::compile().
constexpr bool kHasOpenCl = CLVIDEO_OPENCL;

// An operation's kernels on one device. It must not refer to the Operation that made it, because a
// hung driver can keep it long after that is gone.
class Launcher {
public:
    virtual ~Launcher() = default;

    // Copies the settings that may change. It is called before each frame, on the caller's thread,
    // with an Operation of the class that made this launcher.
    virtual void update(const Operation & /*operation*/) {}

    // Enqueues the kernels for one frame. It runs on a QueueThread.
    virtual void enqueue(opencl::Queue &queue, DeviceImages inputs,
                         const opencl::DeviceImage &out) = 0;

    // Returns all that the next enqueue() reads or writes of a frame that it modifies in place. The
    // list stays valid until the next update().
    virtual Span<PlaneArea> footprint(const Geometry & /*frame*/) { return {}; }
    // Gives the Operation any results that are not pixels. It is called after each frame, on the
    // caller's thread.
    virtual void collect(Operation & /*operation*/) {}

    // Says in one line which kernels the last frame took. It is called after collect(), on the same
    // thread. The text must stay valid until the next update().
    virtual std::string_view plan() const { return {}; }
};

// One case of the self-check: the geometry of small frames of noise, and an operation that the
// same launcher can run on them.
struct SelfCheck {
    std::shared_ptr<Operation> operation;
    std::vector<Geometry> inputs;
    Geometry out;
};

// The first width suits a GPU's wide kernels, the second the general kernels' vectors, and
// the third neither.
inline constexpr std::array kSelfCheckWidths = {160, 156, 75};

class Operation {
public:
    virtual ~Operation() = default;

    // This is called once for each frame, however many backends then try it. It returns false if
    // there is nothing to do, which is allowed only for an operation without an output frame.
    virtual bool beginFrame(FrameList /*inputs*/, const Warn & /*warn*/) { return true; }

    virtual void runOnCpu(HostImages inputs, const HostImage &out, cpu::RowBands &bands) = 0;
    // Says in one line which loops the last runOnCpu() took. It is called after every frame, so it
    // should not build the text, which must stay valid until the next frame begins.
    virtual std::string_view plan() const { return {}; }

    // Returns a copy that has begun the same frame, for another thread to run.
    virtual std::unique_ptr<Operation> snapshot() const = 0;
    // Returns whether this operation and a snapshot of it got the same result. By default, that
    // means the same bytes.
    virtual bool agrees(const HostImage &out, const Operation &other,
                        const HostImage &otherOut) const;

    // Returns the work in the current frame, in any unit. The backends are timed again if it
    // doubles or halves. An operation whose inputs come and go must count them here.
    virtual double load() const { return 1; }
    // If this is true, trials use a copy of a real frame.
    virtual bool timeDependsOnPixels() const { return false; }

    // If the operation has no kernels, this says why. Otherwise it is empty.
    virtual std::string_view whyCpuOnly() const { return {}; }

    // Any thread may call the remaining methods while frames run.

    // Builds the kernels, which may take long. Throws opencl::DeviceError.
    virtual std::unique_ptr<Launcher> compile(opencl::Builder &builder) const = 0;
    // Returns the cases of the self-check. Together they must run every kernel.
    virtual std::vector<SelfCheck> selfChecks() const = 0;
    // Returns a text that tells apart operations that may differ in speed, for the cache's keys.
    virtual std::string kind() const = 0;
};

} // namespace clvideo
