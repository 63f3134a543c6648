// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/child_process.h"
#include "opencl/error.h"
#include "opencl/job_executor.h"
#include "opencl/profile.h"

#include <set>

namespace clvideo::opencl {

// The helper has crashed, exited or hung.
class HelperLost : public DeviceError {
public:
    HelperLost(const std::string &text, bool own) : DeviceError(text), ownFault(own) {}

    // This is false if it may have been killed, as by a service manager or for lack of memory.
    bool ownFault;
};

// One run of the helper program: see opencl/probe_protocol.h. Its methods block, and must be called
// in this order. The helper is killed if the calling thread or the process ends.
class ProbeRun {
public:
    // TI's compiler takes dozens of seconds for any kernel.
    static constexpr std::chrono::seconds kBuildLimit{120};

    // Throws std::system_error if this process is too short of resources to start the helper.
    explicit ProbeRun(const std::string &cacheDirectory);
    // Returns the text for such an error's code.
    static std::string describeFailedStart(int error);

    // This raises the time limits below if it is longer, and 0 removes them.
    void setTimeout(Timeout timeout) { timeout_ = timeout; }

    // Returns false if the helper is missing, cannot run, or is from another release.
    bool start();

    // The remaining methods throw DeviceError, with a text that says what became of the helper.
    std::vector<Traits> listDevices(std::string &advice);
    // Returns the paths of the libraries that the driver loaded.
    std::set<std::string> test(const Traits &device);

    // Returns once the helper has opened the device of this identity. These two may be repeated.
    void beginBuild(const std::string &identity, const char *source, const std::string &options);
    // Returns the program's binary, which is empty if the driver has none that it can load.
    std::string awaitBinary(const std::string &deviceName, std::chrono::seconds limit);

private:
    struct Message {
        std::string keyword;
        std::string rest;
    };

    void beginStage(std::string activity, std::chrono::seconds limit);
    std::optional<Message> tryReceive();
    Message receive();

    Timeout timeout_ = kDefaultTimeout;
    ChildProcess helper_;
    std::string activity_;
    std::chrono::seconds limit_{};
    std::chrono::steady_clock::time_point deadline_;
    std::string driversLastLine_;
};

} // namespace clvideo::opencl
