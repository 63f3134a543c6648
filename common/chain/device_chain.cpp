// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/device_chain.h"

#include "pack_v210_cl.h"

namespace clvideo::chain {
namespace {

const PixelFormat &planesOfV210()
{
    return *findFormat("I422_10LE");
}

} // namespace

DeviceChain::DeviceChain(const Request &request, opencl::Builder &builder)
    : request_(request), color_(request.in, request.out), shape_(builder.shape()),
      suitsDirect_(suitsDirect(request, color_))
{
    const auto *path =
        std::find_if(kFastPaths.begin(), kFastPaths.end(),
                     [&](const FastPath &each) { return each.suits(request, color_); });
    if (path != kFastPaths.end()) {
        fusedName_ = path->name;
        if (path->makeKernel && request.sameSize)
            fused_ = path->makeKernel(request, color_, builder);
    }
    if (!request.scales && (suitsDirect_ || (fused_ && fused_->takesAnyFrame())))
        return;

    if (request.out.format->packing == Packing::V210)
        packV210_.emplace(builder.kernel(kernels::pack_v210, {}, "pack_v210", {32, 2}));
    const PixelFormat &out = packV210_ ? planesOfV210() : *request.out.format;
    gridCount_ = componentsOn(out, kChromaGrid) != 0 ? 2 : 1;
    const auto build = [&](GridKernels::Job job) {
        for (size_t grid = 0; grid < gridCount_; grid++)
            kernels_.emplace_back(request, color_, out, static_cast<int>(grid), job, builder);
    };
    build(GridKernels::Job::Resample);
    if (request.weightsByAlpha())
        build(GridKernels::Job::WeightByAlpha);
    for (size_t grid = 0; grid < gridCount_ && request.warps; grid++)
        warpKernels_.emplace_back(request, color_, out, static_cast<int>(grid), builder);
}

bool DeviceChain::isDirect(const Settings &settings, const Geometry &in, const Geometry &out) const
{
    return suitsDirect_ && PlanKey(request_, settings, in, out).keepsFrame();
}

const std::string &DeviceChain::enqueue(opencl::Queue &queue, const opencl::DeviceImage &in,
                                        const Settings &settings, const opencl::DeviceImage &out,
                                        size_t picture)
{
    const PlanKey key(request_, settings, in, out);
    if ((!request_.scales && !key.onlyCrops()) || (!request_.warps && key.warp))
        throw opencl::DeviceError("These kernels were not built for such a change of geometry");
    plans_.resize(std::max(plans_.size(), picture + 1));
    Plan &plan = plans_[picture];
    if (!(plan.key == key)) {
        plan.key = key;
        plan.fusedText = describePlan(request_, key, std::string(" -> fused ") + fusedName_);
        plan.generalText.clear();
    }
    const bool fuses = request_.transposed ? key.keepsPixels() : key.onlyCrops();
    if ((suitsDirect_ && key.keepsFrame()) || (fused_ && fuses && !key.weightsByAlpha &&
                                               fused_->enqueue(queue, key, plan.curves, in, out)))
        return plan.fusedText;
    enqueueGeneral(queue, plan, in, settings, out);
    return plan.generalText;
}

void DeviceChain::enqueueGeneral(opencl::Queue &queue, Plan &plan, const opencl::DeviceImage &in,
                                 const Settings &settings, const opencl::DeviceImage &out)
{
    const PlanKey &key = plan.key.value();
    const bool weighted = key.weightsByAlpha && !key.transform.destination.empty();
    const size_t warped = key.warp ? gridCount_ : 0;
    const size_t used = key.warp ? 0 : weighted ? kernels_.size() : gridCount_;
    if (plan.generalText.empty()) {
        plan.grids = makeGrids(request_, color_, key);
        for (size_t index = 0; index < used; index++)
            kernels_[index].prepare(plan.tables[index], plan.grids, key);
        for (size_t grid = 0; grid < warped; grid++)
            plan.warpTables[grid].setGrid(plan.grids[grid]);
        plan.generalText =
            describePlan(request_, key,
                         describeTaps(plan.grids, weighted) +
                             (color_.map ? std::string(" -> ") + color_.map->name() : ""));
    }
    if (plan.codes.update(request_, color_, settings)) {
        plan.tables[kFullGrid].setTensor(*plan.codes.tensor());
        plan.warpTables[kFullGrid].setTensor(*plan.codes.tensor());
    }

    const opencl::DeviceImage target =
        packV210_ ? planes_.reserve(queue, tightGeometry(planesOfV210(), out.width, out.height), 1)
                  : out;
    // The slots of a batch have one peak, and the curves are large.
    DeviceColorMap &curves = (request_.batches ? plans_.front() : plan).curves;
    const KernelFrames frames{in, target, plan.codes.background(),
                              color_.map ? curves.update(queue, *color_.map, key.peak) : nullptr};
    for (size_t index = 0; index < used; index++)
        kernels_[index].enqueue(queue, plan.tables[index], frames);
    for (size_t grid = 0; grid < warped; grid++)
        warpKernels_[grid].enqueue(queue, plan.warpTables[grid], frames);
    if (!packV210_)
        return;
    packV210_->setArguments(target.buffers[0], target.buffers[1], target.buffers[2], out.buffers[0],
                            cl_int4{{out.width, out.height, out.offsets[0], out.planes[0].stride}});
    queue.launch(*packV210_,
                 {shape_.columns(out.planes[0].rowBytes / 4), static_cast<size_t>(out.height)});
}

} // namespace clvideo::chain
