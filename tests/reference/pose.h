// SPDX-License-Identifier: LGPL-2.1-or-later
// Scenes whose parts lie at known poses, and the score of a pose in real numbers.
#pragma once

#include "match/template.h"

#include <random>

namespace clvideo::reference {

struct Grey {
    int width = 0;
    int height = 0;
    std::vector<uint8_t> pixels;
    std::vector<uint8_t> mask{}; // If this is not empty, it is 0 where a part is transparent.

    bool shows(int x, int y) const { return mask.empty() || mask[y * width + x] != 0; }
    // Beyond the edge, the outermost pixels are repeated.
    double at(int x, int y) const;
    Grey cut(int left, int top, int cutWidth, int cutHeight) const;
    std::shared_ptr<match::Template> asTemplate() const;
};

// The fields have the units of the element's messages.
struct Pose {
    double x = 0;
    double y = 0;
    double angle = 0;
    double scale = 1;
};

Grey plainGrey(int width, int height, uint8_t value);
// Returns overlapping discs and bars of all sizes. Small cuts of it serve as parts.
Grey clutter(int width, int height, std::mt19937 &random);

// These drawn parts are bright, on a dark square.
Grey washer(int side, bool notched);
Grey bracket(int side);
Grey lettering(int side);
Grey cross(int side);
// Makes everything outside the largest circle transparent.
Grey masked(Grey part);
// Makes everything transparent that is further than `margin` from a bright pixel.
Grey trimmed(Grey part, int margin);

// Draws the part by cubic interpolation, which the product does not use. Its values become
// gain * value + offset.
void paste(Grey &frame, const Grey &part, Pose pose, double gain = 1, double offset = 0);
void addNoise(Grey &frame, double deviation, std::mt19937 &random);
// Each pixel becomes the mean of those within `radius` across and down.
Grey blurred(const Grey &picture, int radius);

// Pastes `count` copies of a part at random poses that do not overlap, each in its own light, and
// then adds noise with a standard deviation of 3. Returns the poses.
std::vector<Pose> scatter(Grey &frame, const Grey &part, int count, double scaleRange,
                          std::mt19937 &random);

// Returns the correlation coefficient of the part with bilinear samples of the frame.
double scoreAt(const Grey &frame, const Grey &part, Pose pose);
// Returns the standard deviation of those samples.
double contrastAt(const Grey &frame, const Grey &part, Pose pose);

// Compares hits with the true poses. A hit finds a part if it is within 2 pixels and 2 degrees.
class PoseErrors {
public:
    void add(const std::vector<Pose> &truths, const std::vector<Pose> &hits);

    int parts() const { return parts_; }
    int found() const { return found_; }
    int falseHits() const { return falseHits_; }
    // These are root mean squares, over the parts that were found.
    double pixels() const;
    double degrees() const;
    double scale() const;

private:
    int parts_ = 0;
    int found_ = 0;
    int falseHits_ = 0;
    double pixelSquares_ = 0;
    double degreeSquares_ = 0;
    double scaleSquares_ = 0;
};

} // namespace clvideo::reference
