// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/cpu_chain.h"

#include "chain/fast_paths.h"

namespace clvideo::chain {

const std::string &CpuChain::run(Source &source, const Settings &settings, const HostImage &out,
                                 cpu::RowBands &bands, size_t picture)
{
    const PlanKey key(request_, settings, source.geometry(), out);
    plans_.resize(std::max(plans_.size(), picture + 1));
    std::optional<CpuPlan> &kept = plans_[picture];
    const CpuPlan &plan = kept && kept->key == key ? *kept : kept.emplace(request_, color_, key);
    if (request_.tensor && !(tensor_ && normalization_ == settings.normalization)) {
        normalization_ = settings.normalization;
        tensor_.emplace(*request_.tensor, normalization_);
    }

    const Rect &read = key.transform.source;
    const uint64_t sourceCost = uint64_t{source.pixelCost()} * read.width * read.height;
    BandLoad load{out.height, plan.rowCost + static_cast<size_t>(sourceCost / out.height)};
    if (plan.streams)
        load.streamableBytes =
            static_cast<size_t>(out.planes[0].span()) * (request_.tensor ? out.planeCount : 1);

    const HostImage *whole = key.warp ? source.gather(plan.access.area, bands) : nullptr;
    driver_.run(
        bands, load,
        [&](int thread, Workspace &workspace) {
            workspace.source = &source.open(thread, plan.access);
            for (const int grid : {kFullGrid, kChromaGrid}) {
                if (const std::optional<Mesh> &mesh = plan.grids[grid].mesh; mesh && whole)
                    workspace.samplers[grid].begin(*mesh, *request_.in.format, *whole,
                                                   plan.weightsByAlpha());
            }
            if (plan.loop)
                workspace.scratch.reserve(plan.scratchBytes);
            if (plan.takesSteps) {
                workspace.steps.begin(plan, *workspace.source, workspace.samplers, out,
                                      tensor_ ? &*tensor_ : nullptr, settings.background);
            }
        },
        [&](RowRange rows, bool streaming, Workspace &workspace) {
            if (!plan.loop) {
                workspace.steps.write(rows, streaming);
                return;
            }
            plan.loop->write({*workspace.source, out, rows, streaming, workspace.scratch.data(),
                              workspace.samplers.data(), settings.background});
            if (plan.takesSteps)
                workspace.steps.writeChroma(rows);
        });
    return plan.text;
}

} // namespace clvideo::chain
