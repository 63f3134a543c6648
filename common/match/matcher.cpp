// SPDX-License-Identifier: LGPL-2.1-or-later
#include "match/matcher.h"

#include "match/opencl.h"
#include "schedule/frame.h"

#include <random>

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

std::unique_ptr<Launcher> Matcher::compile(opencl::Builder &builder) const
{
    if constexpr (kHasOpenCl)
        return makeLauncher(parameters_, builder);
    return nullptr;
}

std::vector<SelfCheck> Matcher::selfChecks() const
{
    constexpr int kHeight = 37;
    const auto controls = std::make_shared<Controls>();
    controls->edit([](Controls::Values &values) {
        values.settings.tolerance = 100;
        values.settings.maxMatches = 8;
        values.templates = std::make_shared<Templates>(
            Templates{noiseTemplate(9, 7, true), noiseTemplate(20, 18, false)});
    });
    const auto check = [&](bool keepsSums) {
        constexpr int kWidth = kSelfCheckWidths.back();
        const auto matcher = std::make_shared<Matcher>(parameters_, controls);
        matcher->query_.keepsSums = keepsSums;
        return SelfCheck{
            matcher, tightGeometry(kWidth * parameters_.in.pixelBytes, kWidth, kHeight), {}};
    };
    return {check(true), check(false)};
}

std::string Matcher::kind() const
{
    return "match " + std::to_string(static_cast<int>(parameters_.method)) + " " +
           std::to_string(parameters_.in.count) + " " + std::to_string(parameters_.in.pixelBytes);
}

std::unique_ptr<Operation> Matcher::snapshot() const
{
    auto copy = std::make_unique<Matcher>(parameters_, controls_);
    copy->query_ = query_;
    return copy;
}

bool Matcher::agrees(const HostImage & /*out*/, const Operation &reference,
                     const HostImage & /*expected*/) const
{
    const std::vector<Hit> &others = dynamic_cast<const Matcher &>(reference).findings_.hits;
    return std::equal(findings_.hits.begin(), findings_.hits.end(), others.begin(), others.end(),
                      [](const Hit &a, const Hit &b) {
                          return a.pattern == b.pattern && a.x == b.x && a.y == b.y &&
                                 a.result == b.result;
                      });
}

double Matcher::load() const
{
    double pixels = 1;
    for (const Pattern &pattern : *query_.patterns)
        pixels += static_cast<double>(query_.positions(pattern).area()) *
                  static_cast<double>(pattern.count);
    // With a threshold, counting mismatches usually stops early.
    const bool early =
        query_.method == Method::Mismatch && query_.settings.threshold != kNoThreshold;
    return early ? pixels / 16 : pixels;
}

} // namespace clvideo::match
