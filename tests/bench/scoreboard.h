// SPDX-License-Identifier: LGPL-2.1-or-later
// How close each path comes to what the machine, or its maker's library, can do.
#pragma once

#include "bench/race.h"

namespace clvideo::bench {

// Prints rows as they come, and draws them.
class Scoreboard {
public:
    // Only rows whose title holds `filter` are wanted.
    explicit Scoreboard(std::string filter) : filter_(std::move(filter)) {}

    bool wants(const std::string &title) const { return title.find(filter_) != std::string::npos; }
    // The target is for theirs / ours; 0 is none.
    void add(const std::string &title, double ours, const std::string &peer, double theirs,
             double target);
    // As SVG: each ratio over its target.
    void draw(const std::string &path, const std::string &machine) const;

private:
    struct Row {
        std::string title;
        double ratio;
        double target;
    };

    std::string filter_;
    std::vector<Row> rows_;
};

// The contenders take turns. Each returns the milliseconds that it took, and gets their median.
std::vector<double> takeTurns(const std::vector<std::function<double()>> &contenders, int rounds);

void raceGpuKernels(Scoreboard &board, const Options &options);
void raceGpuPipelines(Scoreboard &board);
void raceShapes(Scoreboard &board, const Options &options);
void raceCpuLimits(Scoreboard &board, const Options &options);

} // namespace clvideo::bench
