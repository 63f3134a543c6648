// SPDX-License-Identifier: LGPL-2.1-or-later
#include "convert/cpu_scaler.h"

namespace clvideo::convert {

CpuScaler::CpuScaler(const ScaleParameters &parameters)
    : parameters_(parameters), color_(colorConversionOf(parameters))
{
    if (const Parameters plain = converterParameters(parameters, *parameters.in.format);
        plain.supported() && !parameters.tensor)
        converter_.emplace(plain);
}

void CpuScaler::update(const ScaleSettings &settings, const ScalePlan::Key &key)
{
    if (!plan_ || !(plan_->key == key)) {
        shortcut_.reset();
        plan_.emplace(parameters_, color_, key);
        shortcut_ = findShortcut(parameters_, color_, *plan_);
    }
    if (parameters_.tensor && !(tensor_ && normalization_ == settings.normalization)) {
        normalization_ = settings.normalization;
        tensor_.emplace(*parameters_.tensor, normalization_);
    }
}

void CpuScaler::run(const ScaleSettings &settings, const HostImage &in, const HostImage &out,
                    cpu::RowBands &bands)
{
    const ScalePlan::Key key(parameters_, settings, in, out);
    if (converter_ && key.onlyCrops()) {
        HostImage cropped = in;
        cropped.picture = key.transform.source;
        converter_->runOnCpu(cropped, out, bands);
        return;
    }
    update(settings, key);

    const PixelFormat &format = *parameters_.in.format;
    const ScaleJob job{parameters_,
                       color_,
                       *plan_,
                       color_.colorOf(settings.background),
                       tensor_ ? &*tensor_ : nullptr,
                       out};
    pipeline::BandPlan work;
    work.transform.destination = {0, 0, out.width, out.height};
    // Each thread would have to unpack the whole frame to turn an external format.
    work.rowCost = format.packing == Packing::External && key.transform.orientation.transposed
                       ? 0
                       : plan_->rowCost;
    work.copiesUncachedRows = false;
    const bool packed = parameters_.out.format->isPackedRgb();
    if (color_.toRgb &&
        (tensor_ ? !packed && parameters_.tensor == pipeline::TensorType::Float32 : packed))
        work.streamableBytes = static_cast<size_t>(out.planes[0].span()) * out.planeCount;

    driver_.run(
        bands, in, work,
        [&](Workspace &workspace) {
            workspace.source.begin(format, in, plan_->access);
            if (shortcut_)
                pipeline::RowAllocator::reserve(workspace.scratch, kShortcutRows,
                                                std::max(in.width, in.height));
            if (!shortcut_ || shortcut_->leavesChroma())
                workspace.chain.begin(job, workspace.source);
        },
        [&](const pipeline::BandTask &band, Workspace &workspace) {
            if (!shortcut_) {
                workspace.chain.write(band.rows, band.streaming);
                return;
            }
            shortcut_->write({workspace.source, out, band.rows, band.streaming, workspace.scratch});
            if (shortcut_->leavesChroma())
                workspace.chain.writeChroma(band.rows);
        });
}

} // namespace clvideo::convert
