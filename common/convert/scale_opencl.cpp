// SPDX-License-Identifier: LGPL-2.1-or-later
#include "convert/scale_opencl.h"

#include "convert/grid_kernels.h"
#include "convert/opencl.h"
#include "convert/reformat_kernel.h"
#include "convert/scaler.h"
#include "pack_v210_cl.h"

#include <deque>

namespace clvideo::convert {
namespace {

// v210 has luma and chroma in the same words, so its samples are first written as planes.
class V210Packer {
public:
    explicit V210Packer(opencl::Builder &builder)
        : shape_(builder.shape()),
          kernel_(builder.kernel(kernels::pack_v210, {}, "pack_v210", {32, 2}))
    {
    }

    static const PixelFormat &planarFormat() { return *findFormat("I422_10LE"); }

    opencl::DeviceImage planesFor(const opencl::Queue &queue, const Geometry &out)
    {
        opencl::DeviceImage image{tightGeometry(planarFormat(), out.width, out.height)};
        for (int plane = 0; plane < image.planeCount; plane++)
            image.buffers[plane] = planes_[plane].reserve(queue, image.planes[plane].span())();
        return image;
    }

    void enqueue(opencl::Queue &queue, const opencl::DeviceImage &out)
    {
        kernel_.setArguments(
            planes_[0].handle(), planes_[1].handle(), planes_[2].handle(), out.buffers[0],
            cl_int4{{out.width, out.height, out.offsets[0], out.planes[0].stride}});
        queue.launch(kernel_,
                     {shape_.columns(out.planes[0].rowBytes / 4), static_cast<size_t>(out.height)});
    }

private:
    const opencl::Shape shape_;
    opencl::Kernel kernel_;
    std::array<opencl::GrowingBuffer, 3> planes_;
};

class ScaleLauncher final : public Launcher {
public:
    ScaleLauncher(const ScaleParameters &parameters, opencl::Builder &builder)
        : parameters_(parameters), color_(colorConversionOf(parameters))
    {
        const Parameters plain = converterParameters(parameters, *parameters.in.format);
        if (parameters.sameSize && !parameters.transposed && !parameters.tensor &&
            plain.supported())
            converter_ = makeLauncher(Plan(plain), builder);
        else if (ReformatKernel::supports(parameters, color_, builder.shape()))
            reformat_.emplace(parameters, color_, builder);
        if (parameters.out.format->packing == Packing::V210)
            v210_.emplace(builder);
        const PixelFormat &out = v210_ ? V210Packer::planarFormat() : *parameters.out.format;
        for (const int grid : {kFullGrid, kChromaGrid}) {
            if (componentsOn(out, grid) != 0)
                grids_.emplace_back(parameters, color_, out, grid, builder);
        }
    }

    void update(const Operation &operation) override
    {
        const ScaleSettings &settings = dynamic_cast<const Scaler &>(operation).settings();
        if (parameters_.tensor &&
            !(settings_ && settings_->normalization == settings.normalization))
            grids_.front().setTensor({*parameters_.tensor, settings.normalization});
        for (GridKernels &grid : grids_)
            grid.setBackground(color_.colorOf(settings.background));
        settings_ = settings;
    }

    void enqueue(opencl::Queue &queue, DeviceImages inputs, const opencl::DeviceImage &out) override
    {
        const opencl::DeviceImage &in = inputs[0];
        const ScalePlan::Key key(parameters_, *settings_, in, out);
        if (converter_ && key.onlyCrops()) {
            opencl::DeviceImage cropped = in;
            cropped.picture = key.transform.source;
            converter_->enqueue(queue, cropped, out);
            return;
        }
        if (reformat_ && reformat_->takes(key, in, out)) {
            reformat_->enqueue(queue, in, out);
            return;
        }
        if (!plan_ || !(plan_->key == key)) {
            plan_.emplace(parameters_, color_, key);
            for (size_t grid = 0; grid < grids_.size(); grid++)
                grids_[grid].setGrid(plan_->grids[grid]);
        }
        const opencl::DeviceImage target = v210_ ? v210_->planesFor(queue, out) : out;
        for (GridKernels &grid : grids_)
            grid.enqueue(queue, in, target);
        if (v210_)
            v210_->enqueue(queue, out);
    }

private:
    const ScaleParameters parameters_;
    const pipeline::ColorConversion color_;
    std::unique_ptr<Launcher> converter_;
    std::optional<ReformatKernel> reformat_;
    std::optional<V210Packer> v210_;
    std::deque<GridKernels> grids_;
    std::optional<ScaleSettings> settings_;
    std::optional<ScalePlan> plan_;
};

} // namespace

std::unique_ptr<Launcher> makeScaleLauncher(const ScaleParameters &parameters,
                                            opencl::Builder &builder)
{
    return std::make_unique<ScaleLauncher>(parameters, builder);
}

} // namespace clvideo::convert
