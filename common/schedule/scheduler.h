// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "cpu/row_bands.h"
#include "schedule/frame.h"
#include "schedule/operation.h"
#include "schedule/statistics.h"

namespace clvideo {

class DeviceRunner;
namespace opencl {
struct Device;
}

enum class Policy { Auto, Offload, OpenCl, Cpu };

// Runs each of an element's frames on the right backend, and records why.
// It lasts for one run of the element, and belongs to its streaming thread.
class Scheduler {
public:
    struct Settings {
        Policy policy = Policy::Auto;
        unsigned threads = 0;
    };

    enum class Outcome {
        Done,
        // The device failed, and may have spoilt the output. Call again with another.
        NeedsNewOutput,
    };

    Scheduler(std::string deviceSelector, std::shared_ptr<opencl::Account> account,
              std::shared_ptr<Statistics> statistics, Warn warn);
    Scheduler(const Scheduler &) = delete;
    Scheduler &operator=(const Scheduler &) = delete;
    ~Scheduler();

    void setOperation(std::shared_ptr<Operation> operation);

    // Throws LostFrame, and under Policy::OpenCl opencl::DeviceError.
    Outcome process(const Settings &settings, const std::shared_ptr<Frame> &in,
                    const std::shared_ptr<Frame> &out);

private:
    struct Decision {
        Backend backend;
        std::string_view reason;
    };

    Decision decide(Policy policy, const Frame &in, const Frame &out);
    void findDevice(Policy policy);
    Route runOnDevice(const std::shared_ptr<Frame> &in, const std::shared_ptr<Frame> &out);

    const std::string deviceSelector_;
    const std::shared_ptr<opencl::Account> account_;
    const std::shared_ptr<Statistics> statistics_;
    const Warn warn_;

    std::shared_ptr<Operation> operation_;
    cpu::RowBands bands_;

    std::unique_ptr<opencl::Device> device_;
    std::unique_ptr<DeviceRunner> runner_;
    bool loaded_ = false;
    std::string fault_; // Once set, OpenCL stays off for the rest of the run.
};

} // namespace clvideo
