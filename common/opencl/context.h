// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/programs.h"
#include "opencl/queue_thread.h"

#include <map>
#include <mutex>

namespace clvideo::opencl {

// An open device: its programs, and the lanes that every call to it goes through.
// Any thread may use it. Failures are thrown as DeviceError.
class Context final : public JobExecutor, public std::enable_shared_from_this<Context> {
public:
    // All users of a device share one context, so frames pass between them in place.
    static std::shared_ptr<Context> open(const Device &device);

    // Around an application's own context. Equal handles give the same object.
    static std::shared_ptr<Context> wrap(cl_context context, cl_device_id device);

    Context(Device device, cl::Context context);

    const Device &device() const { return device_; }
    const cl::Context &handle() const { return context_; }
    Programs &programs() { return programs_; }

    trace::Stages run(Job job, Timeout timeout, bool trial) override;
    void retire(Job job, Timeout timeout) noexcept override;

private:
    static std::shared_ptr<Context> share(const Device &device, cl_context given);

    std::unique_ptr<QueueThread> takeLane();
    void recover();

    const Device device_;
    const cl::Context context_;
    Programs programs_{context_, device_};

    std::mutex lanesMutex_;
    std::vector<std::unique_ptr<QueueThread>> idleLanes_;
    int hungLanes_ = 0;
    std::vector<std::pair<Job, Timeout>> postponed_;
};

} // namespace clvideo::opencl
