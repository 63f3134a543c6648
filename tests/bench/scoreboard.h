// SPDX-License-Identifier: LGPL-2.1-or-later
// The scoreboard shows how close each path comes to the hardware's limit or the vendor's library.
#pragma once

#include "bench/benchmarks.h"

namespace clvideo::bench {

// A Scoreboard prints each row when it is added, and can draw all rows as a chart.
class Scoreboard {
public:
    // Only the rows whose title contains `filter` are wanted.
    explicit Scoreboard(std::string filter) : filter_(std::move(filter)) {}

    bool wants(const std::string &title) const { return title.find(filter_) != std::string::npos; }
    // `other` is the time of the job that is not compared, such as that of its codecs.
    struct Times {
        double own;
        double other = 0;
    };

    // The target applies to theirs / ours. 0 means no target.
    void add(const std::string &title, double ours, const std::string &peer, double theirs,
             double target)
    {
        add(title, Times{ours}, peer, Times{theirs}, target);
    }
    void add(const std::string &title, Times ours, const std::string &peer, Times theirs,
             double target);

    // Writes an SVG chart of each ratio divided by its target.
    void draw(const std::string &path, const std::string &machine) const;
    // Writes an SVG chart of each row's times, with the other time in grey.
    void drawSavings(const std::string &path) const;

private:
    struct Row {
        std::string title;
        std::string peer;
        double ratio;
        double target;
        Times ours;
        Times theirs;
    };

    std::string filter_;
    std::vector<Row> rows_;
};

// The contenders take turns, and each returns its time in milliseconds. The result holds the median
// of each contender.
std::vector<double> takeTurns(const std::vector<std::function<double()>> &contenders, int rounds);

void benchmarkWholeJobs(Scoreboard &board, const Options &options);
void benchmarkPixelJobs(Scoreboard &board, const Options &options);
void benchmarkGpuKernels(Scoreboard &board, const Options &options);
void benchmarkGpuBlocks(Scoreboard &board);
void benchmarkGpuScaling(Scoreboard &board, const Options &options);
void benchmarkGpuPipelines(Scoreboard &board);
void benchmarkShapes(Scoreboard &board, const Options &options);
void benchmarkFormats(Scoreboard &board);
void benchmarkCpuLimits(Scoreboard &board, const Options &options);

} // namespace clvideo::bench
