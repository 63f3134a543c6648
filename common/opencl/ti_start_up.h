// SPDX-License-Identifier: LGPL-2.1-or-later
// As TI's driver starts, it ends the process if its kernel module or daemon is missing, and takes
// over the signals that stop a program.
#pragma once

#include <array>
#include <csignal>
#include <string>

namespace clvideo::opencl {

// What would stop TI's driver on the system under `root`. Empty if nothing would.
std::string tiObstacle(const std::string &root);

// Surrounds the first OpenCL call. It does nothing unless TI's is the OpenCL library.
class TiStartUp {
public:
    // Throws DeviceError if the driver must not be started.
    explicit TiStartUp(const std::string &root = "");
    TiStartUp(const TiStartUp &) = delete;
    TiStartUp &operator=(const TiStartUp &) = delete;
    ~TiStartUp();

private:
    static constexpr std::array kSignals = {SIGINT, SIGTERM, SIGABRT};

    const void *library_;
    std::array<struct sigaction, kSignals.size()> handlers_{};
};

} // namespace clvideo::opencl
