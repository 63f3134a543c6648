// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "reference/pixels.h"

#include <vector>

namespace clvideo::reference {

// Returns whether the running GStreamer has the format.
bool knowsFormat(const std::string &name);

// Reads the samples of a stored frame, also in tiled and bit-packed formats. In a tiled image, a
// plane's row is a row of tiles. The image's bytes must outlive this object.
class Samples {
public:
    Samples(const HostImage &image, const std::string &format);

    const GstVideoFormatInfo &format() const { return format_; }
    const HostImage &image() const { return image_; }
    int components() const { return static_cast<int>(format_.n_components); }
    int columns(int component) const
    {
        return divideUp(image_.width, 1 << format_.w_sub[component]);
    }
    int rows(int component) const { return divideUp(image_.height, 1 << format_.h_sub[component]); }

    // x and y count the component's own samples.
    int at(int component, int x, int y) const;

    // Returns an empty string if padding bytes are 255, and the spare bits of deep samples are 0.
    std::string paddingMismatch() const;

private:
    void unpack();

    HostImage image_;
    GstVideoFormatInfo format_;
    // This holds Y, U and V for formats that only GStreamer's unpacking can read.
    std::array<std::vector<uint16_t>, 3> unpacked_;
};

} // namespace clvideo::reference
