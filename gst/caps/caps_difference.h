// SPDX-License-Identifier: LGPL-2.1-or-later
// Says in a few words why two caps do not intersect. No function takes ownership of its arguments.
#pragma once

#include <gst/gst.h>

#include <string>

namespace clvideo {

// The parts of two caps that differ, such as "video/x-raw, width=(int)320".
struct CapsDifference {
    std::string first;
    std::string second;
};

// Compares the structures that come nearest to each other. Long lists are cut short. If the caps
// intersect, both texts have all the fields of a structure that fits.
CapsDifference differenceOf(const GstCaps *first, const GstCaps *second);

// Returns the media type, format and size of the first structure.
std::string outlineOf(const GstCaps *caps);

} // namespace clvideo
