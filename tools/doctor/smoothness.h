// SPDX-License-Identifier: LGPL-2.1-or-later
// Finds raw frames that were read with the wrong size, stride or byte order. Such a frame has the
// right number of bytes, but its neighbouring samples were not neighbours on the sensor.
#pragma once

#include "raw_frame.h"

namespace clvideo::doctor {

// These throw std::runtime_error with the cause.
void requireByteOrder(const RawFrame &frame);
void requireSmoothWall(const RawFrame &flat, double black);
// Each area must lie within one patch of a chart.
void requireSmoothPatches(const RawFrame &chart, const std::vector<Rect> &areas, double black);

} // namespace clvideo::doctor
