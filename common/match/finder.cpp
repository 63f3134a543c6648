// SPDX-License-Identifier: LGPL-2.1-or-later
#include "match/finder.h"

#include <algorithm>
#include <cmath>
#include <utility>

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

// Returns false only if no window or pose of the template fits in the area.
bool mayFit(const Template &source, const Rect &area, const Settings &settings, Method method)
{
    if (method != Method::Pose)
        return source.width <= area.width && source.height <= area.height;
    // A part may be turned and smaller, and a tenth of it may lie beyond the frame's edge.
    const double turn = std::min(settings.angleRange, 90.0) * M_PI / 180;
    const auto leastExtent = [&](double along, double across) {
        return 0.9 * (1 - settings.scaleRange) *
               std::min(along, along * std::cos(turn) + across * std::sin(turn));
    };
    return leastExtent(source.width, source.height) <= area.width &&
           leastExtent(source.height, source.width) <= area.height;
}

std::string sizeOf(const Rect &rect)
{
    return std::to_string(rect.width) + "x" + std::to_string(rect.height);
}

} // namespace

void Finder::checkRegion(const Request &request, const Rect &picture, const Warn &warn)
{
    bool any = false;
    bool fits = false;
    for (const std::shared_ptr<const Template> &source : *request.templates) {
        any |= source != nullptr;
        fits |= source && mayFit(*source, request.area, request.settings, parameters_.method);
    }
    const RegionFault fault = request.area.empty() ? RegionFault::Outside
                              : any && !fits       ? RegionFault::TooSmall
                                                   : RegionFault::None;
    if (std::exchange(regionFault_, fault) == fault || fault == RegionFault::None)
        return;
    const std::string start = "Nothing can be found, because ";
    const std::string frame = "the frame of " + sizeOf(picture);
    if (fault == RegionFault::Outside)
        warn(start + "region lies outside " + frame);
    else if (!request.settings.region)
        warn(start + frame + " is smaller than every template");
    else
        warn(start + "region is smaller than every template. It covers " + sizeOf(request.area) +
             " pixels of " + frame);
}

Finder::Request Finder::readControls(Frame &in, const Warn &warn)
{
    findings_.clear();
    if (hooks_.beforeFrame)
        hooks_.beforeFrame(in);
    Request request = controls_->edit([](const ControlValues &values) {
        return Request{values.settings, values.templates, {}};
    });
    Settings &settings = request.settings;
    const Rect &picture = in.geometry().picture;
    request.area = within(settings.region.value_or(Rect{0, 0, picture.width, picture.height}),
                          picture.width, picture.height);
    checkRegion(request, picture, warn);

    const bool ignored =
        settings.overlapScope == OverlapScope::All && !isNormed(parameters_.method);
    if (ignored)
        settings.overlapScope = OverlapScope::Template;
    if (!std::exchange(scopeIgnored_, ignored) && ignored) {
        warn("overlap-scope=all is ignored, because this method's results cannot be compared "
             "between templates. Use a normed method or pose");
    }
    return request;
}

SelfCheck Finder::selfCheckOf(std::shared_ptr<Finder> finder) const
{
    constexpr int kWidth = kSelfCheckWidths.back();
    constexpr int kHeight = 37;
    return {std::move(finder),
            {tightGeometry(kWidth * parameters_.in.pixelBytes, kWidth, kHeight)},
            {}};
}

std::string Finder::kind() const
{
    return "match " + std::to_string(static_cast<int>(parameters_.method)) + " " +
           std::to_string(parameters_.in.count) + " " + std::to_string(parameters_.in.pixelBytes);
}

bool Finder::agrees(const HostImage & /*out*/, const Operation &reference,
                    const HostImage & /*expected*/) const
{
    return findings_.hits == dynamic_cast<const Finder &>(reference).findings_.hits;
}

} // namespace clvideo::match
