// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/child_process.h"
#include "opencl/driver_probe.h"
#include "opencl/profile.h"

#include <set>

namespace clvideo::opencl {

// One run of the helper program: see opencl/probe_protocol.h. Its methods block, and must be called
// in this order. The helper is killed if the calling thread or the process ends.
class ProbeRun {
public:
    // Throws std::system_error if this process is too short of resources to start the helper.
    explicit ProbeRun(const ProbeRequest &request);

    // Returns false if the helper is missing, cannot run, or is from another release.
    bool start();
    // These two throw DeviceError, with a text that says what became of the helper.
    std::vector<Traits> listDevices();
    // Returns the paths of the libraries that the driver loaded.
    std::set<std::string> test(const Traits &device);

private:
    struct Message {
        std::string keyword;
        std::string rest;
    };

    void beginStage(std::string activity, std::chrono::seconds limit);
    std::optional<Message> tryReceive();
    Message receive();

    const Timeout timeout_;
    ChildProcess helper_;
    std::string activity_;
    std::chrono::seconds limit_{};
    std::chrono::steady_clock::time_point deadline_;
    std::string driversLastLine_;
};

} // namespace clvideo::opencl
