// SPDX-License-Identifier: LGPL-2.1-or-later
#include "compose/compositor.h"

#include "blend/blend.h"
#include "convert/place.h"

namespace clvideo::compose {
namespace {

// Blends the strips of one part of a picture onto the canvas.
class StripBlender final : public chain::StripSink {
public:
    StripBlender(const chain::Request &request, const Rect &part, const blend::Blending &blending,
                 const PixelFormat &format, const HostImage &canvas)
        : layerFormat_(*request.out.format), part_(part), blending_(blending), format_(format),
          canvas_(canvas)
    {
    }

    void take(const HostImage &strip, RowRange rows) const override
    {
        blend::blendLayer({layerFormat_, strip, part_.x, part_.y, blending_},
                          {part_.x, part_.y + rows.begin, part_.width, rows.end - rows.begin},
                          format_, canvas_);
    }

private:
    const PixelFormat &layerFormat_;
    const Rect part_;
    const blend::Blending blending_;
    const PixelFormat &format_;
    const HostImage &canvas_;
};

} // namespace

Compositor::Compositor(Recipe recipe)
    : recipe_(std::move(recipe)), painter_(*recipe_.canvas().format)
{
    if (const std::optional<chain::Request> packing = recipe_.packing()) {
        packer_.emplace(*packing);
        whyCpuOnly_ = convert::reasonForCpuOnly(*packing);
    }
    for (size_t index = 0; index < recipe_.kinds().size() && whyCpuOnly_.empty(); index++)
        whyCpuOnly_ = convert::reasonForCpuOnly(recipe_.requestFor(recipe_.kinds()[index]));
}

void Compositor::setScene(const Scene &scene, Size size)
{
    arrangement_ = {scene, *recipe_.canvas().format, size};
}

Compositor::Converter &Compositor::converterFor(size_t step)
{
    if (step == converters_.size())
        converters_.emplace_back();
    auto &[kind, converter] = converters_[step];
    const InputKind &wanted = arrangement_.steps[step].layer.kind;
    if (converter && kind == wanted)
        return *converter;
    kind = wanted;
    return converter.emplace(recipe_.requestFor(kind));
}

std::string_view Compositor::runStep(size_t index, const HostImage &in, const HostImage &canvas,
                                     cpu::RowBands &bands)
{
    const Step &step = arrangement_.steps[index];
    Converter &converter = converterFor(index);
    const chain::Request &request = converter.request;
    converter.source.setFrame(in);

    // The pictures point into these two, so they must not grow.
    std::vector<chain::Settings> settings;
    std::vector<StripBlender> blenders;
    settings.reserve(step.parts.size());
    blenders.reserve(step.blends ? step.parts.size() : 0);
    std::vector<chain::CpuChain::Picture> pictures;
    for (const Rect &part : step.parts) {
        settings.push_back(step.settingsFor(part));
        if (!step.blends) {
            pictures.push_back({&converter.source, &settings.back(),
                                convert::partOf(part, request, canvas, &HostImage::data)});
            continue;
        }
        blenders.emplace_back(request, part, recipe_.blendingOf(step.layer),
                              *recipe_.canvas().format, canvas);
        pictures.push_back({&converter.source,
                            &settings.back(),
                            {tightGeometry(*request.out.format, part.width, part.height)},
                            &blenders.back()});
    }
    return converter.chain.run(pictures, bands);
}

void Compositor::runOnCpu(HostImages inputs, const HostImage &out, cpu::RowBands &bands)
{
    const Size size{out.width, out.height};
    if (packer_ && !(canvas_ && Size{canvas_->image.width, canvas_->image.height} == size))
        canvas_.emplace(tightGeometry(*recipe_.canvas().format, size.width, size.height));
    const HostImage &canvas = canvas_ ? canvas_->image : out;

    recipe_.drawBackground(arrangement_, size, background_);
    painter_.paint(background_, canvas);
    std::string_view first;
    for (size_t index = 0; index < arrangement_.steps.size() && !bands.cancelled(); index++) {
        const std::string_view own = runStep(index, inputs[index], canvas, bands);
        first = index == 0 ? own : first;
    }
    describePlan(arrangement_, first, plan_);

    if (packer_) {
        const chain::Settings whole;
        packer_->source.setFrame(canvas);
        packer_->chain.run({{&packer_->source, &whole, out}}, bands);
    }
}

std::unique_ptr<Operation> Compositor::snapshot() const
{
    auto copy = std::make_unique<Compositor>(recipe_);
    copy->arrangement_ = arrangement_;
    return copy;
}

// One picture more or less should seldom start new trials, so the output counts as two.
double Compositor::load() const
{
    return 2.0 + static_cast<double>(arrangement_.steps.size());
}

std::unique_ptr<Launcher> Compositor::compile(opencl::Builder &builder) const
{
    if constexpr (kHasOpenCl)
        return makeLauncher(recipe_, builder);
    return nullptr;
}

// Each of a scaler's cases is shown whole, and again at half its opacity over the background.
std::vector<SelfCheck> Compositor::selfChecks() const
{
    constexpr int kShift = 4;
    std::vector<SelfCheck> checks;
    const auto add = [&](const Scene &scene, const Geometry &in, Size size) {
        const auto check = std::make_shared<Compositor>(recipe_);
        check->setScene(scene, size);
        checks.push_back({check, std::vector(check->arrangement_.steps.size(), in),
                          tightGeometry(*recipe_.out().format, size.width, size.height)});
    };
    add({}, {}, {kSelfCheckWidths.back(), 21});
    for (const InputKind &kind : recipe_.kinds()) {
        for (const SelfCheck &plain : convert::Scaler(recipe_.requestFor(kind)).selfChecks()) {
            Layer whole{kind, static_cast<convert::Scaler &>(*plain.operation).pictures()[0]};
            const Rect place{0, 0, plain.out.width, plain.out.height};
            whole.settings.framing.destination = place;
            Layer faint = whole;
            faint.settings.framing.destination = {kShift, kShift, place.width, place.height};
            faint.opacity = 0.5;
            add({Background::Transparent, {whole, faint}}, plain.inputs[0],
                {place.width, place.height + kShift});
        }
        // Aligned pictures of half their size have a kernel of their own.
        if (!kind.transposed) {
            Scene halves{Background::Black, {{kind, {}}, {kind, {}}}};
            halves.layers[0].settings.framing.destination = {0, 0, 32, 8};
            halves.layers[1].settings.framing.destination = {32, 4, 32, 8};
            add(halves, tightGeometry(*kind.type.format, 64, 16), {64, 12});
        }
    }
    return checks;
}

std::string Compositor::kind() const
{
    std::string text = std::string("compose ") + recipe_.out().format->name;
    for (const InputKind &kind : recipe_.kinds())
        text += ", " + convert::Scaler(recipe_.requestFor(kind)).kind();
    return text;
}

} // namespace clvideo::compose
