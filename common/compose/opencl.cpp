// SPDX-License-Identifier: LGPL-2.1-or-later
#include "blend/kernels.h"
#include "chain/device_chain.h"
#include "chain/fast/halving_kernel.h"
#include "compose/compositor.h"
#include "convert/place.h"

namespace clvideo::compose {
namespace {

using opencl::DeviceImage;

// The wide kernels need aligned rows.
constexpr int kRowAlignment = 16;

class CompositorLauncher final : public Launcher {
public:
    CompositorLauncher(Recipe recipe, opencl::Builder &builder)
        : recipe_(std::move(recipe)),
          backgroundKernels_(canvasFormat(), blend::PaintKernels::Paints::Colors, builder)
    {
        for (const InputKind &kind : recipe_.kinds())
            converters_.emplace_back(recipe_.requestFor(kind), canvasFormat(), builder);
        if (const std::optional<chain::Request> packing = recipe_.packing())
            packer_.emplace(*packing, builder);
    }

    void update(const Operation &operation) override
    {
        arrangement_ = dynamic_cast<const Compositor &>(operation).arrangement();
    }

    void enqueue(opencl::Queue &queue, DeviceImages inputs, const DeviceImage &out) override
    {
        const DeviceImage canvas =
            packer_ ? canvas_.reserve(queue, tightGeometry(canvasFormat(), out.width, out.height),
                                      kRowAlignment)
                    : out;
        recipe_.drawBackground(arrangement_, {out.width, out.height}, background_);
        backgroundKernels_.enqueue(queue, background_, canvas);

        for (Converter &converter : converters_) {
            converter.pictures = 0;
            if (converter.halver)
                converter.halver->begin();
        }
        waiting_ = nullptr;
        std::string_view first;
        for (size_t index = 0; index < arrangement_.steps.size(); index++) {
            const Step &step = arrangement_.steps[index];
            for (const Rect &part : step.parts) {
                const std::string_view own = enqueuePart(queue, step, part, inputs[index], canvas);
                first = first.empty() ? own : first;
            }
        }
        flush(queue);
        describePlan(arrangement_, first, plan_);
        if (packer_)
            packer_->enqueue(queue, canvas, {}, out);
    }

    std::string_view plan() const override { return plan_; }

private:
    // The kernels for one kind of input.
    struct Converter {
        Converter(const chain::Request &asked, const PixelFormat &canvas, opencl::Builder &builder)
            : request(asked), chain(asked, builder), blender(canvas, *asked.out.format, builder)
        {
            if (chain::HalvingKernel::suits(asked, builder))
                halver.emplace(asked, builder);
        }

        const chain::Request request;
        chain::DeviceChain chain;
        blend::LayerKernel blender;
        std::optional<chain::HalvingKernel> halver;
        size_t pictures = 0; // The current job has had so many.
    };

    const PixelFormat &canvasFormat() const { return *recipe_.canvas().format; }

    void flush(opencl::Queue &queue)
    {
        if (waiting_)
            std::exchange(waiting_, nullptr)->flush(queue);
    }

    std::string_view enqueuePart(opencl::Queue &queue, const Step &step, const Rect &part,
                                 const DeviceImage &in, const DeviceImage &canvas)
    {
        Converter &converter = converters_.at(recipe_.indexOf(step.layer.kind));
        const chain::Request &request = converter.request;
        const DeviceImage target =
            step.blends
                ? layer_.reserveInOne(queue,
                                      tightGeometry(*request.out.format, part.width, part.height),
                                      kRowAlignment)
                : convert::partOf(part, request, canvas, &DeviceImage::offsets);
        const chain::Settings settings = step.settingsFor(part);
        // Pictures that wait together do not overlap. Any other may lie over them.
        if (converter.halver && !step.blends) {
            if (waiting_ != &*converter.halver)
                flush(queue);
            waiting_ = &*converter.halver;
            if (const std::string *plan = waiting_->add(queue, in, settings, target))
                return *plan;
        }
        flush(queue);
        const std::string &plan =
            converter.chain.enqueue(queue, in, settings, target, converter.pictures++);
        if (step.blends)
            converter.blender.enqueue(queue, target, part.x, part.y, recipe_.blendingOf(step.layer),
                                      canvas);
        return plan;
    }

    const Recipe recipe_;
    blend::PaintKernels backgroundKernels_;
    std::deque<Converter> converters_;        // These follow the recipe's kinds.
    chain::HalvingKernel *waiting_ = nullptr; // This one has pictures that are not launched yet.
    std::optional<chain::DeviceChain> packer_;
    opencl::ScratchImage canvas_;
    opencl::ScratchImage layer_;

    Arrangement arrangement_;
    blend::Drawing background_;
    std::string plan_;
};

} // namespace

std::unique_ptr<Launcher> makeLauncher(const Recipe &recipe, opencl::Builder &builder)
{
    return std::make_unique<CompositorLauncher>(recipe, builder);
}

} // namespace clvideo::compose
