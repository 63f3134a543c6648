// SPDX-License-Identifier: LGPL-2.1-or-later
#include "pose/matcher.h"

namespace clvideo::pose {
namespace {

// This template is smooth, so that its search starts above level 0 and runs every kernel.
std::shared_ptr<const match::Template> wavyTemplate()
{
    auto made = std::make_shared<match::Template>();
    made->width = made->height = 22;
    for (int y = 0; y < made->height; y++) {
        for (int x = 0; x < made->width; x++) {
            const auto value = static_cast<uint8_t>(128 + 60 * std::sin(x * (0.2 + 0.02 * y)) +
                                                    60 * std::cos(0.45 * y));
            made->rgba.insert(made->rgba.end(), {value, value, value, 255});
        }
    }
    return made;
}

} // namespace

bool Matcher::beginFrame(FrameList inputs, const Warn &warn)
{
    Request request = readControls(*inputs[0], warn);
    const ModelCache::Options options{parameters().colorimetry, request.settings.angleRange,
                                      request.settings.scaleRange};
    if (templates_ != request.templates || !(options_ == options)) {
        templates_ = request.templates;
        options_ = options;
        models_ = controls()->edit([&](match::ControlValues &values) {
            if (!std::dynamic_pointer_cast<ModelCache>(values.preparation))
                values.preparation = std::make_shared<ModelCache>(options);
            return std::static_pointer_cast<ModelCache>(values.preparation);
        });
        models_->setOptions(options);
        prepared_ = false;
    }
    // A preparation that ends may have been for earlier templates or options.
    while (!prepared_) {
        prepared_ = takeModels(warn);
        if (!prepared_ && !awaitModels())
            break;
    }

    const Rect &picture = inputs[0]->geometry().picture;
    query_.settings = std::move(request.settings);
    query_.picture = {picture.width, picture.height};
    query_.area = request.area;
    return std::any_of(templates_->begin(), templates_->end(),
                       [](const auto &source) { return source != nullptr; });
}

bool Matcher::takeModels(const Warn &warn)
{
    const Parts &before = *query_.parts;
    Parts parts;
    bool complete = true;
    bool changed = false;
    for (unsigned index = 0; index < templates_->size(); index++) {
        const std::shared_ptr<const match::Template> &source = (*templates_)[index];
        if (!source)
            continue;
        const ModelCache::Entry entry = models_->find(source);
        complete &= entry.model && entry.options == options_;
        if (!entry.model)
            continue;
        parts.push_back({{source->name, index, source->width, source->height}, entry.model});
        const bool known = std::any_of(before.begin(), before.end(), [&](const Part &part) {
            return part.model == entry.model && part.index == index;
        });
        changed |= !known;
        if (!known && !entry.model->findable())
            warn("The template \"" + source->name +
                 "\" has too little contrast or too few pixels, so method=pose cannot find it");
    }
    // A launcher uploads the models again for each new list.
    if (changed || parts.size() != before.size())
        query_.parts = std::make_shared<Parts>(std::move(parts));
    return complete;
}

bool Matcher::awaitModels()
{
    if (exiting())
        return false;
    const bool starts = !preparation_;
    if (starts) {
        preparation_.emplace(
            [models = models_, templates = templates_](const CancelCheck &cancelled) {
                models->prepare(*templates, cancelled);
            });
    }
    // Most templates are ready so soon that even a live stream can wait for them.
    for (auto wait = kPollInterval * (starts ? 1 : 0); !preparation_->ready(wait);
         wait = kPollInterval) {
        if (cannotWait())
            return false;
    }
    preparation_->take();
    preparation_.reset();
    return true;
}

void Matcher::runOnCpu(HostImages inputs, const HostImage & /*out*/, cpu::RowBands &bands)
{
    findings().clear();
    if (query_.area.empty())
        return;
    backend_.load(inputs[0], parameters().in, parameters().colorimetry.matrix, query_.area,
                  query_.lastLevel(), bands);
    findings() = query_.answer(backend_);
}

std::unique_ptr<Launcher> Matcher::compile(opencl::Builder &builder) const
{
    if constexpr (kHasOpenCl)
        return makeLauncher(parameters(), builder);
    return nullptr;
}

std::vector<SelfCheck> Matcher::selfChecks() const
{
    const auto own = std::make_shared<match::Controls>();
    own->edit([](match::ControlValues &values) {
        // The frame is noise, so only a low threshold gives hits to compare.
        values.settings.threshold = 0;
        values.settings.maxMatches = 4;
        values.settings.scaleRange = 0.05;
        values.templates = std::make_shared<match::Templates>(match::Templates{wavyTemplate()});
    });
    return {selfCheckOf(std::make_shared<Matcher>(parameters(), own))};
}

std::unique_ptr<Operation> Matcher::snapshot() const
{
    auto copy = std::make_unique<Matcher>(parameters(), controls());
    copy->query_ = query_;
    return copy;
}

double Matcher::load() const
{
    double taps = 1;
    for (const Part &part : *query_.parts) {
        for (const Stencils &stencils : part.model->stencils)
            taps += std::ldexp(static_cast<double>(stencils.taps.size()), -2 * stencils.level);
        const Stencils &upright = part.model->upright;
        taps += std::ldexp(static_cast<double>(upright.taps.size()), -2 * upright.level);
    }
    return 1 + taps * query_.area.width * query_.area.height;
}

} // namespace clvideo::pose
