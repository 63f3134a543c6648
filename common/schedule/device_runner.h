// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/context.h"
#include "schedule/runner.h"

namespace clvideo {

// Runs frames through a launcher. After a timeout, it fails every further frame.
class DeviceRunner final : public Runner {
public:
    DeviceRunner(std::shared_ptr<opencl::Context> context, std::unique_ptr<Launcher> launcher);
    DeviceRunner(const DeviceRunner &) = delete;
    DeviceRunner &operator=(const DeviceRunner &) = delete;
    ~DeviceRunner() override;

    const opencl::JobExecutor &context() const override { return *context_; }
    uint64_t maxAllocation() const override { return context_->device().maxAllocation; }
    bool takesInPlace(Frame &frame) const override;
    FrameReport run(Operation &operation, FrameList inputs, const std::shared_ptr<Frame> &out,
                    ElementRun &element, const CancelCheck &cancelled = neverCancelled) override;
    std::string_view plan() const override;

private:
    struct Launch;

    bool awaitCancelledLaunch(const CancelCheck &cancelled) const;
    std::optional<trace::Stages> launch(FrameList inputs, const std::shared_ptr<Frame> &out,
                                        ElementRun &element, const CancelCheck &cancelled);

    std::shared_ptr<opencl::Context> context_;
    std::shared_ptr<Launch> launch_;
    opencl::Timeout timeout_ = opencl::kDefaultTimeout;
};

} // namespace clvideo
