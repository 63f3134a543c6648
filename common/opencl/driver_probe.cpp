// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/driver_probe.h"

#include "base/process.h"
#include "opencl/device_selector.h"
#include "opencl/driver_guard.h"
#include "opencl/probe_run.h"

#include <condition_variable>
#include <map>

namespace clvideo::opencl {
namespace {

// What the helper has found out so far.
struct Findings {
    // Returns the verdict, or nothing if the helper must run first. Throws DeviceError.
    std::optional<Unavailable> verdict(const ProbeRequest &request) const
    {
        if (helperMissing)
            return Unavailable{};
        if (!listingFailure.empty())
            throw ProbeFailure(listingFailure);
        if (!devices)
            return std::nullopt;
        if (devices->empty())
            return noDevice(advice);
        if (request.purpose == ProbeRequest::Purpose::Listing)
            return Unavailable{};

        const Traits &device = selected(request);
        if (Unavailable hostCpu = unavailableToAuto(device, request.selector, advice);
            hostCpu && request.purpose == ProbeRequest::Purpose::Auto)
            return hostCpu;
        const auto result = failures.find(device.index);
        if (result == failures.end())
            return std::nullopt;
        if (!result->second.empty())
            throw ProbeFailure(result->second);
        return Unavailable{};
    }

    const Traits &selected(const ProbeRequest &request) const
    {
        return (*devices)[selectDevice(*devices, request.selector, advice)];
    }

    // Runs the helper once, after which there is a verdict for this request. Throws
    // std::system_error if this process cannot start another one now.
    void extend(const ProbeRequest &request)
    {
        std::string *failure = &listingFailure;
        try {
            ProbeRun run(request.cacheDirectory);
            run.setTimeout(request.timeout);
            helperMissing = !run.start();
            if (helperMissing)
                return;
            devices = run.listDevices(advice);
            failure = nullptr;
            if (verdict(request))
                return;
            failure = &failures[selected(request).index];
            DriverGuard::addDriverLibraries(run.test(selected(request)));
        } catch (const DeviceError &error) {
            // A selector that matches nothing says nothing about the driver.
            if (failure)
                *failure = error.what();
        }
    }

    bool helperMissing = false;
    std::string listingFailure;
    std::optional<std::vector<Traits>> devices;
    std::string advice;
    // Each device that has been tested is here by its index, with an empty text if it passed.
    std::map<std::string, std::string> failures;
};

class Probe {
public:
    Unavailable await(const ProbeRequest &request, const CancelCheck &cancelled)
    {
        std::unique_lock lock(mutex_);
        const uint64_t failedBefore = failedStarts_;
        while (!cancelled()) {
            if (const std::optional<Unavailable> verdict = findings_.verdict(request))
                return *verdict;
            if (failedStarts_ != failedBefore)
                throw DeviceError(ProbeRun::describeFailedStart(startError_));
            // The run outlasts the element that asked, and exit() does not wait for it.
            if (!running_)
                startThread("probe", [this, request] { run(request); }).detach();
            running_ = true;
            finished_.wait_for(lock, kPollInterval);
        }
        return {Unavailable::Cause::Cancelled};
    }

private:
    void run(const ProbeRequest &request) noexcept
    {
        std::unique_lock lock(mutex_, std::defer_lock);
        try {
            // Only this thread writes findings_, so it may read them without the lock.
            Findings findings = findings_;
            findings.extend(request);
            lock.lock();
            findings_ = std::move(findings);
        } catch (const std::system_error &error) {
            lock.lock();
            noteFailedStart(error.code().value());
        } catch (const std::bad_alloc &) {
            lock.lock();
            noteFailedStart(ENOMEM);
        }
        running_ = false;
        finished_.notify_all();
    }

    void noteFailedStart(int error)
    {
        startError_ = error;
        failedStarts_++;
    }

    std::mutex mutex_;
    std::condition_variable finished_;
    Findings findings_;
    bool running_ = false;
    // A shortage may pass, so it fails only the callers that wait at the time.
    uint64_t failedStarts_ = 0;
    int startError_ = 0;
};

} // namespace

Unavailable probeDriver(const ProbeRequest &request, const CancelCheck &cancelled)
{
    return processWide<Probe>().await(request, cancelled);
}

} // namespace clvideo::opencl
