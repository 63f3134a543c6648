// SPDX-License-Identifier: LGPL-2.1-or-later
#include "match/pose_matcher.h"

namespace clvideo::match {
namespace {

// This template is smooth, so that its search starts above level 0 and runs every kernel.
std::shared_ptr<const Template> wavyTemplate()
{
    auto made = std::make_shared<Template>();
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

bool PoseMatcher::beginFrame(FrameList inputs, const Warn &warn)
{
    Request request = readControls(*inputs[0], warn);
    const ModelCache::Options options{parameters().colorimetry, request.settings.angleRange,
                                      request.settings.scaleRange};
    if (templates_ != request.templates || !(options_ == options)) {
        templates_ = request.templates;
        options_ = options;
        controls()->models().setOptions(options);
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

bool PoseMatcher::takeModels(const Warn &warn)
{
    const Parts &before = *query_.parts;
    Parts parts;
    bool complete = true;
    bool changed = false;
    for (unsigned index = 0; index < templates_->size(); index++) {
        const std::shared_ptr<const Template> &source = (*templates_)[index];
        if (!source)
            continue;
        const ModelCache::Entry entry = controls()->models().find(source);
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

bool PoseMatcher::awaitModels()
{
    if (exiting())
        return false;
    const bool starts = !preparation_;
    if (starts) {
        preparation_.emplace(
            [controls = controls(), templates = templates_](const CancelCheck &cancelled) {
                controls->models().prepare(*templates, cancelled);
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

void PoseMatcher::runOnCpu(HostImages inputs, const HostImage & /*out*/, cpu::RowBands &bands)
{
    findings().clear();
    if (query_.area.empty())
        return;
    backend_.load(inputs[0], parameters().in, parameters().colorimetry.matrix, query_.area,
                  query_.lastLevel(), bands);
    findings() = query_.answer(backend_);
}

std::unique_ptr<Launcher> PoseMatcher::compile(opencl::Builder &builder) const
{
    if constexpr (kHasOpenCl)
        return makePoseLauncher(parameters(), builder);
    return nullptr;
}

std::vector<SelfCheck> PoseMatcher::selfChecks() const
{
    const auto own = std::make_shared<Controls>();
    own->edit([](ControlValues &values) {
        // The frame is noise, so only a low threshold gives hits to compare.
        values.settings.threshold = 0;
        values.settings.maxMatches = 4;
        values.settings.scaleRange = 0.05;
        values.templates = std::make_shared<Templates>(Templates{wavyTemplate()});
    });
    return {selfCheckOf(std::make_shared<PoseMatcher>(parameters(), own))};
}

std::unique_ptr<Operation> PoseMatcher::snapshot() const
{
    auto copy = std::make_unique<PoseMatcher>(parameters(), controls());
    copy->query_ = query_;
    return copy;
}

double PoseMatcher::load() const
{
    double taps = 1;
    for (const Part &part : *query_.parts) {
        for (const pose::Stencils &stencils : part.model->stencils)
            taps += std::ldexp(static_cast<double>(stencils.taps.size()), -2 * stencils.level);
        const pose::Stencils &upright = part.model->upright;
        taps += std::ldexp(static_cast<double>(upright.taps.size()), -2 * upright.level);
    }
    return 1 + taps * query_.area.width * query_.area.height;
}

} // namespace clvideo::match
