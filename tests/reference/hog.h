// SPDX-License-Identifier: LGPL-2.1-or-later
// HOG in real numbers, straight from its definition.
#pragma once

#include "hog/parameters.h"
#include "reference/pixels.h"

#include <vector>

namespace clvideo::reference {

// Float `index` of a row of the first plane.
float floatAt(const HostImage &image, int index, int y);

// A pixel's two votes in a stored gradient, spread over the bins. Empty if its bins are impossible.
std::vector<double> spreadVotes(const HostImage &gradient, int x, int y, int bins);

class Hog {
public:
    // Of the image's picture rectangle.
    Hog(const HostImage &image, const std::string &format, const hog::Settings &settings);

    std::vector<double> votes(int x, int y) const;
    std::vector<double> block(int x, int y) const;
    // Whether two channels are so close in magnitude that either may win.
    bool unsure(int x, int y) const { return pixels_[y * width_ + x].unsure; }
    bool blockUnsure(int x, int y) const;

    // Empty if the result is within the manual's tolerance. Else they say where it is not.
    std::string gradientMismatch(const HostImage &gradient) const;
    std::string blockMismatch(const HostImage &blocks) const;

private:
    struct Pixel {
        double magnitude = -1;
        double position = 0;
        bool unsure = false;
    };

    template <typename Add>
    void castVotes(int x, int y, const Add &add) const;

    hog::Settings settings_;
    int width_;
    int height_;
    std::vector<Pixel> pixels_;
};

} // namespace clvideo::reference
