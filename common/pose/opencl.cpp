// SPDX-License-Identifier: LGPL-2.1-or-later
#include "pose/device_backend.h"
#include "pose/matcher.h"

namespace clvideo::pose {
namespace {

class SearchLauncher final : public Launcher {
public:
    SearchLauncher(const match::Parameters &parameters, opencl::Builder &builder)
        : matrix_(parameters.colorimetry.matrix), backend_(parameters.in, builder)
    {
    }

    void update(const Operation &operation) override
    {
        query_ = dynamic_cast<const Matcher &>(operation).query();
    }

    void enqueue(opencl::Queue &queue, DeviceImages inputs,
                 const opencl::DeviceImage & /*out*/) override
    {
        findings_.clear();
        if (query_.area.empty())
            return;
        if (uploaded_ != query_.parts)
            backend_.forgetModels();
        uploaded_ = query_.parts;
        backend_.load(queue, inputs[0], matrix_, query_.area, query_.lastLevel());
        findings_ = query_.answer(backend_);
    }

    void collect(Operation &operation) override
    {
        dynamic_cast<match::Finder &>(operation).findings() = findings_;
    }

    std::string_view plan() const override { return "pyramid -> coarse search -> alignment"; }

private:
    const Matrix matrix_;
    DeviceBackend backend_;
    Query query_;
    std::shared_ptr<const Parts> uploaded_; // This keeps alive the models that the backend knows.
    match::Findings findings_;
};

} // namespace

std::unique_ptr<Launcher> makeLauncher(const match::Parameters &parameters,
                                       opencl::Builder &builder)
{
    return std::make_unique<SearchLauncher>(parameters, builder);
}

} // namespace clvideo::pose
