// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/clcompositor/layout.h"

#include <cmath>

namespace clvideo::compositor {
namespace {

// A picture that starts further away than this is out of sight.
constexpr int kFarAway = 4 * kMaxDimension;

int scaled(int length, guint numerator, guint denominator)
{
    return static_cast<int>(
        std::min<guint64>(gst_util_uint64_scale(length, numerator, denominator), kMaxDimension));
}

// Returns a width divided by a height, in the output's pixels, as a fraction in its lowest terms.
std::optional<std::pair<guint, guint>> ratioOf(Size size, PixelAspect own, PixelAspect out)
{
    guint width = 0;
    guint height = 0;
    if (!gst_video_calculate_display_ratio(
            &width, &height, size.width, size.height, std::max(own.numerator, 1),
            std::max(own.denominator, 1), std::max(out.numerator, 1), std::max(out.denominator, 1)))
        return std::nullopt;
    return std::pair(width, height);
}

// The size counts the input's pixels. The height stays, unless only the width scales exactly.
Rect stretched(Size size, guint across, guint down)
{
    if (size.height % across != 0 && size.width % down == 0)
        return {0, 0, size.width, scaled(size.width, down, across)};
    return {0, 0, scaled(size.height, across, down), size.height};
}

// The stock compositor takes the shape from a height that is rounded down.
Rect fitted(Size room, guint across, guint down)
{
    const auto height = static_cast<double>(gst_util_uint64_scale(room.width, down, across));
    if (height == 0)
        return {};
    const double shape = room.width / height;
    Rect place{0, 0, room.width, room.height};
    if (height < room.height)
        place.height = static_cast<int>(room.width / shape);
    else if (height > room.height)
        place.width = static_cast<int>(room.height * shape);
    place.x = (room.width - place.width) / 2;
    place.y = (room.height - place.height) / 2;
    return place;
}

// The result counts from the pad's position.
Rect ownPlace(const PictureShape &picture, const PadSettings &pad, const Settings &settings,
              PixelAspect outAspect)
{
    const auto side = [&](int asked, int own) {
        return asked < (settings.zeroSizeIsUnscaled ? 1 : 0) ? own : asked;
    };
    const Size size{side(pad.width, picture.width), side(pad.height, picture.height)};
    const bool stretches = pad.sizing == SizingPolicy::None;
    if (size.area() == 0)
        return {};
    const auto ratio =
        ratioOf(stretches ? size : Size{picture.width, picture.height}, picture.aspect, outAspect);
    if (!ratio)
        return {};
    return (stretches ? stretched : fitted)(size, ratio->first, ratio->second);
}

int near(int position)
{
    return std::clamp(position, -kFarAway, kFarAway);
}

} // namespace

Rect manualPlace(const PictureShape &picture, const PadSettings &pad, const Settings &settings,
                 PixelAspect outAspect)
{
    const auto [x, y, width, height] = ownPlace(picture, pad, settings, outAspect);
    return {near(pad.x) + x, near(pad.y) + y, width, height};
}

Size manualExtent(const PictureShape &picture, const PadSettings &pad, const Settings &settings,
                  PixelAspect outAspect)
{
    const Rect own = ownPlace(picture, pad, settings, outAspect);
    if (own.empty())
        return {};
    return {own.width + std::max(near(pad.x) + 2 * own.x, 0),
            own.height + std::max(near(pad.y) + 2 * own.y, 0)};
}

Arranger::Arranger(const Settings &settings, size_t pads, const PixelFormat &format,
                   const PictureShape &out)
    : settings_(settings), sample_{1 << format.chromaShiftX, 1 << format.chromaShiftY},
      aspect_(out.aspect)
{
    const int count = std::max(static_cast<int>(pads), 1);
    columns_ =
        static_cast<int>(settings.columns != 0 ? settings.columns : std::ceil(std::sqrt(count)));
    // A single cell has no neighbour to line up with, and takes an odd last pixel too.
    const auto side = [](int length, int cells, int sample) {
        return cells == 1 ? length : length / cells / sample * sample;
    };
    cell_ = {side(out.width, columns_, sample_.width),
             side(out.height, divideUp(count, columns_), sample_.height)};
}

Rect Arranger::placeOf(size_t index, const PictureShape &picture, const PadSettings &pad) const
{
    if (settings_.layout == Layout::Manual) {
        Rect place = manualPlace(picture, pad, settings_, aspect_);
        place.x = (place.x + sample_.width - 1) & -sample_.width;
        place.y = (place.y + sample_.height - 1) & -sample_.height;
        return place;
    }
    if (cell_.area() == 0)
        return {};
    const Framing borders{{}, {}, Fit::Borders, picture.aspect, aspect_};
    Rect place = borders.transform(picture.whole(), cell_.width, cell_.height).destination;
    place.x = static_cast<int>(index) % columns_ * cell_.width + (place.x & -sample_.width);
    place.y = static_cast<int>(index) / columns_ * cell_.height + (place.y & -sample_.height);
    return place;
}

} // namespace clvideo::compositor
