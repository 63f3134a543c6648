// SPDX-License-Identifier: LGPL-2.1-or-later
#include "convert/opencl.h"

#include "chain/batch_kernel.h"
#include "chain/device_chain.h"
#include "convert/place.h"

namespace clvideo::convert {
namespace {

opencl::DeviceImage deviceSlotOf(size_t index, const chain::Request &request,
                                 const opencl::DeviceImage &out)
{
    opencl::DeviceImage slot = slotOf(index, request, out, &opencl::DeviceImage::offsets);
    slot.buffers.fill(out.buffers[0]);
    return slot;
}

class ScaleLauncher final : public Launcher {
public:
    ScaleLauncher(const chain::Request &request, opencl::Builder &builder)
        : request_(request), chain_(request, builder)
    {
    }

    void update(const Operation &operation) override
    {
        pictures_ = dynamic_cast<const Scaler &>(operation).pictures();
    }

    void enqueue(opencl::Queue &queue, DeviceImages inputs, const opencl::DeviceImage &out) override
    {
        for (size_t index = 0; index < pictures_.size(); index++) {
            const opencl::DeviceImage place =
                request_.batches ? deviceSlotOf(index, request_, out) : out;
            const std::string &plan =
                chain_.enqueue(queue, inputs[0], pictures_[index], place, index);
            plan_ = index == 0 ? plan : plan_;
        }
    }

    std::string_view plan() const override { return plan_; }

private:
    const chain::Request request_;
    chain::DeviceChain chain_;
    std::vector<chain::Settings> pictures_;
    std::string_view plan_;
};

class BatchLauncher final : public Launcher {
public:
    BatchLauncher(const chain::Request &request, opencl::Builder &builder)
        : request_(request), kernel_(request, builder)
    {
    }

    void update(const Operation &operation) override
    {
        slots_ = dynamic_cast<const Scaler &>(operation).pictures();
    }

    void enqueue(opencl::Queue &queue, DeviceImages inputs, const opencl::DeviceImage &out) override
    {
        plan_ = kernel_.enqueue(queue, inputs[0], slots_, deviceSlotOf(0, request_, out));
    }

    std::string_view plan() const override { return plan_; }

private:
    const chain::Request request_;
    chain::BatchKernel kernel_;
    std::vector<chain::Settings> slots_;
    std::string_view plan_;
};

} // namespace

std::unique_ptr<Launcher> makeLauncher(const chain::Request &request, opencl::Builder &builder)
{
    if (chain::BatchKernel::suits(request, builder))
        return std::make_unique<BatchLauncher>(request, builder);
    return std::make_unique<ScaleLauncher>(request, builder);
}

} // namespace clvideo::convert
