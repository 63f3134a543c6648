// SPDX-License-Identifier: LGPL-2.1-or-later
#include "match/matcher.h"

#include "match/opencl.h"
#include "schedule/frame.h"

namespace clvideo::match {
namespace {

Rect within(const Rect &region, int width, int height)
{
    const auto clip = [](int start, int length, int limit) {
        return static_cast<int>(std::clamp<int64_t>(int64_t{start} + length, 0, limit));
    };
    const int left = clip(region.x, 0, width);
    const int top = clip(region.y, 0, height);
    return {left, top, clip(region.x, region.width, width) - left,
            clip(region.y, region.height, height) - top};
}

} // namespace

Matcher::Matcher(const Parameters &parameters, std::shared_ptr<Controls> controls)
    : parameters_(parameters), controls_(std::move(controls)),
      search_(parameters.method == Method::Mismatch ? makeMismatchSearch()
                                                    : makeCorrelationSearch())
{
    query_.method = parameters.method;
}

bool Matcher::beginFrame(Frame &in, const Warn & /*warn*/)
{
    const auto [settings, templates] = controls_->edit([](const Controls::Values &values) {
        return std::pair(values.settings, values.templates);
    });
    findings_.clear();
    if (templates_ != templates) {
        query_.patterns = std::make_shared<Patterns>(makePatterns(*templates, parameters_));
        templates_ = templates;
    }
    const Rect &picture = in.geometry().picture;
    query_.settings = settings;
    query_.area = within(settings.region.value_or(Rect{0, 0, picture.width, picture.height}),
                         picture.width, picture.height);
    return !query_.patterns->empty();
}

void Matcher::runOnCpu(const HostImage &in, const HostImage & /*out*/, cpu::RowBands &bands)
{
    findings_.clear();
    planes_.load(in, parameters_.in, query_.area, bands);
    search_->run(query_, planes_, bands, findings_);
}

std::unique_ptr<Launcher> Matcher::compile(opencl::Context &context,
                                           opencl::DeviceClass shape) const
{
    return makeLauncher(parameters_, context, shape);
}

} // namespace clvideo::match
