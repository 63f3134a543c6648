// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/route.h"

#include <mutex>
#include <string>

namespace clvideo {

enum class Backend { Cpu, OpenCl };

// What an element has done with its frames in one run. Any thread may use it.
class Statistics {
public:
    struct Frames {
        Backend backend = Backend::Cpu;
        Route route = Route::None;
        std::string device;
        std::string profile;
        std::string shape;
        std::string plan; // This names the loops or kernels that the last frame took.
        std::string reason = "No frame has been processed yet";
        bool settled = false;
        double cpuMs = 0; // The two times are 0 until they are measured.
        double openClMs = 0;
        uint64_t onCpu = 0;
        uint64_t onOpenCl = 0;
        uint64_t dropped = 0;
    };

    Frames frames() const
    {
        const std::lock_guard lock(mutex_);
        return frames_;
    }

    void setDevice(const std::string &name, const char *profile)
    {
        const std::lock_guard lock(mutex_);
        frames_.device = name;
        frames_.profile = profile;
    }

    void setShape(const std::string &name)
    {
        const std::lock_guard lock(mutex_);
        frames_.shape = name;
    }

    void setPlan(const std::string &plan)
    {
        const std::lock_guard lock(mutex_);
        frames_.plan = plan;
    }

    void setTimes(double cpuMs, double openClMs)
    {
        const std::lock_guard lock(mutex_);
        frames_.cpuMs = cpuMs;
        frames_.openClMs = openClMs;
    }

    void setReason(std::string_view reason)
    {
        const std::lock_guard lock(mutex_);
        frames_.reason = reason;
    }

    void countFrame(Backend backend, Route route, std::string_view reason, bool settled)
    {
        const std::lock_guard lock(mutex_);
        frames_.backend = backend;
        frames_.route = route;
        frames_.settled = settled;
        frames_.reason = reason;
        (backend == Backend::Cpu ? frames_.onCpu : frames_.onOpenCl)++;
    }

    void countDrop()
    {
        const std::lock_guard lock(mutex_);
        frames_.dropped++;
    }

private:
    mutable std::mutex mutex_;
    Frames frames_;
};

} // namespace clvideo
