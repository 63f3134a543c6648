// SPDX-License-Identifier: LGPL-2.1-or-later
#include "convert/opencl.h"

#include "chain/device_chain.h"
#include "convert/place.h"

namespace clvideo::convert {
namespace {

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
            const Picture &picture = pictures_[index];
            plan_ = chain_.enqueue(queue, inputs[picture.input], picture.settings,
                                   placeOf(picture, request_, out, &opencl::DeviceImage::offsets),
                                   index);
        }
    }

    std::string_view plan() const override { return plan_; }

private:
    const chain::Request request_;
    chain::DeviceChain chain_;
    std::vector<Picture> pictures_;
    std::string_view plan_;
};

} // namespace

std::unique_ptr<Launcher> makeLauncher(const chain::Request &request, opencl::Builder &builder)
{
    return std::make_unique<ScaleLauncher>(request, builder);
}

} // namespace clvideo::convert
