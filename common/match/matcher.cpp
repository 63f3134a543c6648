// SPDX-License-Identifier: LGPL-2.1-or-later
#include "match/matcher.h"

#include "match/opencl.h"

#include <random>
#include <utility>

namespace clvideo::match {
namespace {

std::shared_ptr<const Template> noiseTemplate(int width, int height, bool holes)
{
    auto made = std::make_shared<Template>();
    made->width = width;
    made->height = height;
    made->rgba.resize(size_t{4} * width * height);
    std::minstd_rand random(width);
    for (size_t at = 0; at < made->rgba.size(); at++)
        made->rgba[at] = at % 4 == 3 && !holes ? 255 : static_cast<uint8_t>(random() >> 23);
    return made;
}

} // namespace

Matcher::Matcher(const Parameters &parameters, std::shared_ptr<Controls> controls, Hooks hooks)
    : Finder(parameters, std::move(controls), std::move(hooks)),
      search_(parameters.method == Method::Mismatch ? makeMismatchSearch()
                                                    : makeCorrelationSearch())
{
    query_.method = parameters.method;
}

bool Matcher::beginFrame(FrameList inputs, const Warn &warn)
{
    Request request = readControls(*inputs[0], warn);
    if (templates_ != request.templates) {
        query_.patterns =
            std::make_shared<Patterns>(makePatterns(*request.templates, parameters()));
        templates_ = request.templates;
        // Another method's work is freed after the lock, with the result.
        controls()->edit(
            [](ControlValues &values) { return std::exchange(values.preparation, {}); });
    }
    query_.settings = std::move(request.settings);
    query_.area = request.area;
    return !query_.patterns->empty();
}

void Matcher::runOnCpu(HostImages inputs, const HostImage & /*out*/, cpu::RowBands &bands)
{
    findings().clear();
    planes_.load(inputs[0], parameters().in, query_.area, bands);
    search_->run(query_, planes_, bands, findings());
    findings().applyOverlapScope(query_.settings);
}

std::string_view Matcher::plan() const
{
    return query_.method == Method::Mismatch ? "planes -> mismatch counts"
                                             : "planes -> bounds by FFT -> exact sums";
}

std::unique_ptr<Launcher> Matcher::compile(opencl::Builder &builder) const
{
    if constexpr (kHasOpenCl)
        return makeLauncher(parameters(), builder);
    return nullptr;
}

std::vector<SelfCheck> Matcher::selfChecks() const
{
    const auto controls = std::make_shared<Controls>();
    controls->edit([](ControlValues &values) {
        values.settings.tolerance = 100;
        values.settings.maxMatches = 8;
        values.templates = std::make_shared<Templates>(
            Templates{noiseTemplate(9, 7, true), noiseTemplate(20, 18, false)});
    });
    const auto check = [&](bool keepsSums) {
        const auto matcher = std::make_shared<Matcher>(parameters(), controls);
        matcher->query_.keepsSums = keepsSums;
        return selfCheckOf(matcher);
    };
    return {check(true), check(false)};
}

std::unique_ptr<Operation> Matcher::snapshot() const
{
    auto copy = std::make_unique<Matcher>(parameters(), controls());
    copy->query_ = query_;
    return copy;
}

double Matcher::load() const
{
    double pixels = 1;
    for (const Pattern &pattern : *query_.patterns) {
        // With a threshold, counting mismatches usually stops early.
        const bool early =
            query_.method == Method::Mismatch && query_.minScore(pattern) != kNoThreshold;
        pixels += static_cast<double>(query_.positions(pattern).area()) *
                  static_cast<double>(pattern.count) / (early ? 16 : 1);
    }
    return pixels;
}

} // namespace clvideo::match
