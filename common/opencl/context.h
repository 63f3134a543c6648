// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/lane.h"
#include "opencl/programs.h"

#include <map>
#include <mutex>

namespace clvideo::opencl {

// An open device: its programs, and the lanes that every call to it goes through.
// Any thread may use it. Failures are thrown as DeviceError.
class Context : public std::enable_shared_from_this<Context> {
public:
    // All users of a device share one context, so frames pass between them in place.
    static std::shared_ptr<Context> open(const Device &device);

    explicit Context(Device device);

    const Device &device() const { return device_; }
    Programs &programs() { return programs_; }

    // Runs the job to its end. Callers never wait for each other's lane, so one element's download
    // overlaps another's upload. After a DeviceTimeout, all calls fail until the driver returns.
    // A job that is only a `trial` may just be slow, so its timeout stops nobody else.
    void run(Job job, Timeout timeout, bool trial = false);

    // Runs a job that releases something: now, or when a hung driver returns.
    void retire(Job job, Timeout timeout) noexcept;

private:
    std::unique_ptr<Lane> takeLane();
    void recover();

    const Device device_;
    const cl::Context context_;
    Programs programs_{context_, device_};

    std::mutex lanesMutex_;
    std::vector<std::unique_ptr<Lane>> idleLanes_;
    int hungLanes_ = 0;
    std::vector<std::pair<Job, Timeout>> postponed_;
};

} // namespace clvideo::opencl
