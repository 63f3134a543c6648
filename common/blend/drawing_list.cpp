// SPDX-License-Identifier: LGPL-2.1-or-later
#include "blend/drawing_list.h"

#include "blend/layer_format.h"
#include "blend/samples.h"
#include "image/transform.h"
#include "rows/row.h"

namespace clvideo::blend {
namespace {

constexpr Size kTile = DrawingList::kTile;
constexpr int kPatchInts = 5;
constexpr int kBlocksPaintInts = 8;

Size tilesIn(const Geometry &frame)
{
    return {divideUp(frame.width, kTile.width), divideUp(frame.height, kTile.height)};
}

// Tiles count row by row.
template <typename Visit>
void forEachTile(const Rect &area, int tilesAcross, const Visit &visit)
{
    for (int y = area.y / kTile.height; y * kTile.height < area.y + area.height; y++) {
        for (int x = area.x / kTile.width; x * kTile.width < area.x + area.width; x++)
            visit(y * tilesAcross + x);
    }
}

// Returns the tiles that the drawing touches, in pixels. A run of tiles grows downwards for as long
// as each row has the same run.
std::vector<Rect> touchedAreas(const Drawing &drawing, const Geometry &frame)
{
    const auto [across, down] = tilesIn(frame);
    std::vector<bool> touched(tilesIn(frame).area());
    const auto touch = [&](int tile) { touched[tile] = true; };
    for (const Patch &patch : drawing.patches)
        forEachTile(patch.area, across, touch);
    for (const Paint &paint : drawing.paints) {
        if (paint.kind == Paint::Kind::Mosaic)
            forEachTile(paint.area, across, touch);
    }

    std::vector<Rect> areas;
    std::vector<int> startingAt(across, -1);
    for (int y = 0; y < down; y++) {
        for (int x = 0; x < across; x++) {
            const int first = x;
            while (x < across && touched[y * across + x])
                x++;
            const Rect run{first * kTile.width, y * kTile.height, (x - first) * kTile.width,
                           kTile.height};
            Rect *above = startingAt[first] < 0 ? nullptr : &areas[startingAt[first]];
            if (above && above->width == run.width && above->y + above->height == run.y) {
                above->height += run.height;
            } else if (!run.empty()) {
                startingAt[first] = static_cast<int>(areas.size());
                areas.push_back(run);
            }
        }
    }
    return areas;
}

// Returns whole groups of the packing's bytes. The area starts on a tile.
Rect bytesOf(const Rect &area, const PixelFormat &format, int plane)
{
    const PlaneShape end = format.tightPlane(plane, area.x + area.width, area.y + area.height);
    // These give the last group before the area's first pixel, which may hold that pixel too.
    const int groupWidth = format.packing == Packing::V210 ? 6 : 1;
    const int groupHeight = std::max(format.tiles[0].height, 1) << format.chromaShiftY;
    const PlaneShape start =
        format.tightPlane(plane, area.x - area.x % groupWidth, area.y - area.y % groupHeight);
    return {start.rowBytes, start.rows, end.rowBytes - start.rowBytes, end.rows - start.rows};
}

// A pass paints one component after the other. So a sprite must not share one with a patch that
// changes the alpha under it.
bool waitsForAlpha(const Drawing &drawing, size_t passBegin, size_t patch,
                   const PixelFormat &format)
{
    const Patch *const all = drawing.patches.data();
    if (!format.hasAlpha() || !drawing.paints[all[patch].paint].sprite)
        return false;
    const Rect area = inWholeSamples(all[patch].area, format);
    return std::any_of(all + passBegin, all + patch,
                       [&](const Patch &other) { return !intersection(other.area, area).empty(); });
}

} // namespace

void DrawingList::appendArea(const Rect &area, int index)
{
    append({area.x, area.y, area.x + area.width - 1, area.y + area.height - 1, index});
}

void DrawingList::appendBlocksPaint(const Paint &paint)
{
    const bool mosaic = paint.kind == Paint::Kind::Mosaic;
    append({paint.area.x, paint.area.y, std::max(paint.side, 1), end() + kBlocksPaintInts,
            mosaic ? paint.blocks().width : 1,
            mosaic                               ? -1
            : paint.kind == Paint::Kind::Checker ? 1
                                                 : 0,
            0, 0});
    if (mosaic) {
        numbers.resize(numbers.size() + 4 * paint.blocks().area());
        return;
    }
    for (const Color &color : paint.colors)
        numbers.insert(numbers.end(), color.begin(), color.end());
}

void DrawingList::appendSprite(const Paint &paint, const PixelFormat &format, int offset)
{
    const PixelFormat &own = layerFormatFor(format);
    const HostImage &image = paint.sprite->image;
    const auto appendComponent = [&](int component) {
        const SampleLayout layout(own, component);
        append(
            {offset + static_cast<int>(image.data[layout.own.plane] - image.data[0]) + layout.byte,
             image.planes[layout.own.plane].stride});
    };
    const Blending blending(Operator::Over, paint.opacity, chain::sampleDepth(format));
    append({paint.area.x, paint.area.y, 0, 0, static_cast<int32_t>(blending.quickGain),
            static_cast<int32_t>(blending.fineGain), static_cast<int32_t>(blending.opaqueGain),
            static_cast<int32_t>(blending.op)});
    appendComponent(PixelFormat::kAlpha);
    append({image.width - 1, image.height - 1});
    for (int component = 0; component < 4; component++)
        appendComponent(component);
}

void DrawingList::appendTiles(const std::vector<Patch> &patches, int firstPatch,
                              const Geometry &frame)
{
    const int across = tilesIn(frame).width;
    cursors_.assign(tilesIn(frame).area(), 0);
    for (const Patch &patch : patches)
        forEachTile(patch.area, across, [&](int tile) { cursors_[tile]++; });
    const Records tiles{
        end(), static_cast<int>(cursors_.size() - std::count(cursors_.begin(), cursors_.end(), 0))};
    passes.push_back(tiles);
    int next = tiles.first + 4 * tiles.count;
    for (int tile = 0; tile < static_cast<int>(cursors_.size()); tile++) {
        if (const int count = cursors_[tile]) {
            append({tile % across * kTile.width, tile / across * kTile.height, next, next + count});
            cursors_[tile] = std::exchange(next, next + count);
        }
    }
    numbers.resize(next);
    for (const Patch &patch : patches) {
        forEachTile(patch.area, across, [&](int tile) { numbers[cursors_[tile]++] = firstPatch; });
        firstPatch += kPatchInts;
    }
}

void DrawingList::assign(const Drawing &drawing, const PixelFormat &format, const Geometry &frame,
                         const std::function<int(const Sprite &)> &offsetOf)
{
    numbers.clear();
    paints_.clear();
    for (const Paint &paint : drawing.paints) {
        paints_.push_back(end());
        if (paint.sprite)
            appendSprite(paint, format, offsetOf(*paint.sprite));
        else
            appendBlocksPaint(paint);
    }

    blocks = {end(), 0};
    mostBlockRows = 0;
    for (size_t index = 0; index < drawing.paints.size(); index++) {
        const Paint &paint = drawing.paints[index];
        if (paint.kind != Paint::Kind::Mosaic)
            continue;
        const auto [columns, rows] = paint.blocks();
        for (int block = 0; block < columns * rows; block++)
            appendArea(paint.averaged(block % columns, block / columns),
                       paints_[index] + kBlocksPaintInts + 4 * block);
        blocks.count += columns * rows;
        mostBlockRows = std::max(mostBlockRows, paint.block(0, 0).height);
    }

    const int firstPatch = end();
    for (const Patch &patch : drawing.patches)
        appendArea(patch.area, paints_[patch.paint]);
    passes.clear();
    const Patch *const all = drawing.patches.data();
    for (size_t begin = 0, end = 0; begin < drawing.patches.size(); begin = end) {
        for (end = begin + 1;
             end < drawing.patches.size() && !waitsForAlpha(drawing, begin, end, format);)
            end++;
        appendTiles({all + begin, all + end}, firstPatch + kPatchInts * static_cast<int>(begin),
                    frame);
    }
}

std::vector<PlaneArea> footprintOf(const Drawing &drawing, const PixelFormat &format,
                                   const Geometry &frame)
{
    std::vector<PlaneArea> footprint;
    for (const Rect &area : touchedAreas(drawing, frame)) {
        for (int plane = 0; plane < frame.planeCount; plane++)
            footprint.push_back(
                {plane,
                 bytesOf(intersection(area, {0, 0, frame.width, frame.height}), format, plane)});
    }
    return footprint;
}

} // namespace clvideo::blend
