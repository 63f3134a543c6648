// SPDX-License-Identifier: LGPL-2.1-or-later
// Chooses the parts of a frame that become the slots of cltensor's batches.
#pragma once

#include "elements/cltensor/tensor_shape.h"
#include "metas/found_objects.h"

namespace clvideo {

// A frame has at most this many regions or tiles.
constexpr size_t kMaxRegions = 1024;

struct RegionSettings {
    std::vector<Rect> regions;
    std::vector<std::string> labels;
    double margin = 0;
};

// In the results, each box counts from the corner of the input's picture. It is not empty, and lies
// within `area`.

std::vector<FoundObject> tileSlots(const convert::Tiling &tiling, const Rect &area);
// The result may be longer than kMaxRegions.
std::vector<FoundObject> regionSlots(const RegionSettings &settings, GstBuffer *frame,
                                     const Rect &picture, const Rect &area);

} // namespace clvideo
