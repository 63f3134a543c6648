// SPDX-License-Identifier: LGPL-2.1-or-later
#include "blend/layer_format.h"

#include "base/process.h"
#include "rows/row.h"

#include <map>
#include <mutex>
#include <string>

namespace clvideo::blend {
namespace {

struct MadeFormats {
    std::mutex mutex;
    std::map<std::string, PixelFormat> byName;
};

const PixelFormat &keep(const PixelFormat &format, const char *suffix)
{
    MadeFormats &made = processWide<MadeFormats>();
    const std::lock_guard lock(made.mutex);
    const auto [entry, isNew] = made.byName.emplace(format.name + std::string(suffix), format);
    if (isNew)
        entry->second.name = entry->first.c_str();
    return entry->second;
}

PixelFormat planarOf(const PixelFormat &format)
{
    PixelFormat planar{format.name, format.model,        chain::sampleDepth(format),
                       0,           format.chromaShiftX, format.chromaShiftY,
                       {}};
    for (int component = 0; component < 4; component++) {
        if (format.has(component))
            planar.components[component] = {planar.planeCount++, divideUp(planar.depth, 8), 0};
    }
    return planar;
}

} // namespace

const PixelFormat &inWords(const PixelFormat &format)
{
    return format.packing == Packing::Words ? format : keep(planarOf(format), "-planar");
}

const PixelFormat &layerFormatFor(const PixelFormat &frame)
{
    if (frame.hasAlpha())
        return inWords(frame);
    if (frame.isPackedRgb()) {
        std::string name = frame.pixelBytes() == 4 ? frame.name : "RGBx";
        name[name.find('x')] = 'A';
        return *findFormat(name);
    }
    const bool keepsPlanes =
        frame.packing == Packing::Words && !frame.packsPixelPairs() && !frame.bigEndian;
    PixelFormat layer = keepsPlanes ? frame : planarOf(frame);
    layer.components[PixelFormat::kAlpha] = {layer.planeCount++, layer.y().wordBytes,
                                             layer.y().shift};
    return keep(layer, "+alpha");
}

} // namespace clvideo::blend
