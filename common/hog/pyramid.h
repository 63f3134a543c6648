// SPDX-License-Identifier: LGPL-2.1-or-later
// This header describes where a search looks, which is the same on every backend.
//
// A *level* is the picture at one scale, reflected at its borders. Its window (x, y) has its corner
// at the level's cell (x, y), so a window that starts in the padding has a negative x or y. A
// *tile* is a rectangle of one level's windows, which a backend computes apart from the others.
#pragma once

#include "hog/model.h"
#include "resample/resampling.h"

#include <optional>

namespace clvideo::hog {

constexpr double kMinScaleStep = 1.01;
constexpr double kMaxScaleStep = 4;

struct PyramidSettings {
    bool operator==(const PyramidSettings &other) const;

    double scaleStep = 1.05;
    // These limit the window's height in the picture. 0 means the model's height, and no limit.
    int minHeight = 0;
    int maxHeight = 0;
    int padding = 16;
    // A window's box must lie inside this part of the picture.
    std::optional<Rect> region;
};

struct Level {
    double scale; // One of the level's pixels covers this many of the picture's, along each axis.
    Rect windows; // These are the windows to search. There is at least one.
    // The taps take the stored frame to the level without its padding.
    chain::Resampling resampling;
};

struct Tile {
    int level;
    Rect windows;
};

// A window whose score has reached the threshold.
struct Candidate {
    int level;
    int x;
    int y;
    float score;
};

// A Pyramid does not change after construction, so threads may share it.
class Pyramid {
public:
    // `picture` is the rectangle of the stored frame that is searched.
    Pyramid(std::shared_ptr<const Model> model, const PyramidSettings &settings, Rect picture);

    const Model &model() const { return *model_; }
    const PyramidSettings &settings() const { return settings_; }
    // The largest level comes first.
    const std::vector<Level> &levels() const { return levels_; }
    bool isFor(const Model &model, const PyramidSettings &settings, Rect picture) const;

    // Returns the number of cells that all levels' windows cover.
    double cellCount() const;
    // Returns the cells that these windows cover.
    Rect cellsOf(Rect windows) const;
    // Returns a window in pixels from the picture's corner, clipped to the picture.
    Rect boxOf(const Candidate &window) const;

    // Divides each level evenly into tiles of at most this many windows along each axis.
    std::vector<Tile> tiles(int maxColumns, int maxRows) const;

private:
    void addLevel(double scale, int width, int height);

    const std::shared_ptr<const Model> model_;
    const PyramidSettings settings_;
    const Rect picture_;
    std::vector<Level> levels_;
};

// Returns the height of the smallest window that the settings and the model allow.
int lowestHeight(const Model &model, const PyramidSettings &settings);

// Returns the taps of `count` pixels from pixel `first` on, which may lie in a level's padding.
chain::TapTable reflectedTaps(const chain::TapTable &taps, int first, int count);

} // namespace clvideo::hog
