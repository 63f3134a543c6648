// SPDX-License-Identifier: LGPL-2.1-or-later
// Reads and writes samples by GStreamer's description of a format, not by the product's.
#pragma once

#include "image/image.h"

#include <gst/video/video.h>

#include <functional>
#include <string>

namespace clvideo::reference {

GstVideoFormatInfo formatInfo(const std::string &name);

// x and y count the component's own samples.
int sample(const HostImage &image, const GstVideoFormatInfo &format, int component, int x, int y);
void setSample(const HostImage &image, const GstVideoFormatInfo &format, int component, int x,
               int y, int value);

// Returns a position as text, for messages.
std::string positionText(int x, int y);

// These are red, green and blue, from 0 to 255, neither rounded nor clamped. NaN matches anything.
using Rgb = std::array<double, 3>;
using Picture = std::function<Rgb(int x, int y)>;

// Returns an empty string if every channel is within `slack` of the rounded picture, and all alpha
// and padding is 255. Otherwise it says where the first difference is.
std::string mismatch(const HostImage &image, const std::string &format, const Picture &expected,
                     int slack = 1);

// Returns an empty string if the rows of the two images hold the same bytes.
std::string mismatch(const HostImage &image, const HostImage &expected);

} // namespace clvideo::reference
