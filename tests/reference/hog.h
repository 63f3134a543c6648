// SPDX-License-Identifier: LGPL-2.1-or-later
// This reference computes HOG directly from its definition. The gradient and the choice of channel
// are in single precision, as in OpenCV, and the rest is in double precision.
#pragma once

#include "hog/parameters.h"
#include "reference/pixels.h"

#include <vector>

namespace clvideo::reference {

// Returns float number `index` in row y of the first plane.
float floatAt(const HostImage &image, int index, int y);

// Returns a stored pixel's two votes as a histogram. It is empty if the pixel's bins are not valid.
std::vector<double> spreadVotes(const HostImage &gradient, int x, int y, int bins);

// After one Newton step, the coarsest reciprocal root, NEON's of 8 bits, is off by 1.5 x 2^-16.
constexpr double kMagnitudeError = 2.3e-5;
// This is in half turns. The polynomial is off by 6e-6, and the magnitude's error adds 7e-6.
constexpr double kAngleError = 1.3e-5;
// OpenCV's angles are up to 0.01 degrees off.
constexpr double kOpenCvAngleError = 0.01 / 180;

// Returns how far a value of a block of noise may be from the exact one.
double blockTolerance(const hog::Settings &settings);

class Hog {
public:
    // Computes the gradients of the image's picture rectangle.
    Hog(const HostImage &image, const std::string &format, const hog::Settings &settings);

    std::vector<double> votes(int x, int y) const;
    std::vector<double> block(int x, int y) const;
    // Returns the smallest relative lead of the chosen channel's dx² + dy² over another channel's.
    double smallestLead() const { return smallestLead_; }

    // These return an empty string if the result is within the manual's tolerance. Otherwise they
    // say where it is not.
    std::string gradientMismatch(const HostImage &gradient, double angleError = kAngleError) const;
    std::string blockMismatch(const HostImage &blocks) const;

private:
    struct Pixel {
        double magnitude = 0;
        double position = 0;
    };

    template <typename Add>
    void castVotes(int x, int y, const Add &add) const;

    hog::Settings settings_;
    int width_;
    int height_;
    double smallestLead_ = 1;
    std::vector<Pixel> pixels_;
};

} // namespace clvideo::reference
