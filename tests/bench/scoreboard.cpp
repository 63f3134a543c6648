// SPDX-License-Identifier: LGPL-2.1-or-later
#include "bench/scoreboard.h"

#include "schedule/times.h"

#include <cmath>
#include <fstream>
#include <iomanip>

namespace clvideo::bench {

void Scoreboard::add(const std::string &title, Times ours, const std::string &peer, Times theirs,
                     double target)
{
    if (peer.empty()) {
        std::printf("%-58s %9.4f\n", title.c_str(), ours.own);
        return;
    }
    const double ratio = theirs.own / ours.own;
    std::printf("%-58s %9.4f  %-30s %9.4f %7.2fx", title.c_str(), ours.own, peer.c_str(),
                theirs.own, ratio);
    if (target != 0) {
        std::printf("  %.3gx %s", target, ratio >= target ? "met" : "MISSED");
        rows_.push_back({title, peer, ratio, target, ours, theirs});
    }
    if (ours.other != 0)
        std::printf("  (and %.2f, %.2f)", ours.other, theirs.other);
    std::printf("\n");
    static_cast<void>(std::fflush(stdout));
}

void Scoreboard::draw(const std::string &path, const std::string &machine) const
{
    constexpr int kRow = 22;
    constexpr int kLeft = 520;
    constexpr int kTarget = 110; // A bar of this length just meets its target.
    const size_t bottom = kRow * (rows_.size() + 2);
    std::ofstream svg(path);
    svg << std::setprecision(3) << "<svg xmlns='http://www.w3.org/2000/svg' width='960' height='"
        << bottom + 8
        << "' font-family='sans-serif' font-size='13'>\n<rect width='100%' height='100%' "
           "fill='white'/>\n"
        << "<text x='8' y='18' font-weight='bold'>" << machine << "</text>\n<text x='"
        << kLeft + kTarget << "' y='36' text-anchor='middle'>target</text>\n";
    int y = 2 * kRow;
    for (const Row &row : rows_) {
        const long length = std::lround(kTarget * std::min(row.ratio / row.target, 3.0));
        svg << "<text x='" << kLeft - 8 << "' y='" << y + 13 << "' text-anchor='end'>" << row.title
            << ", to " << row.peer << "</text>"
            << "<rect x='" << kLeft << "' y='" << y << "' width='" << length
            << "' height='17' fill='" << (row.ratio >= row.target ? "#2b7bba" : "#d9822b")
            << "'/><text x='" << kLeft + std::max<long>(length, kTarget) + 6 << "' y='" << y + 13
            << "'>" << row.ratio << " (" << row.target << ")</text>\n";
        y += kRow;
    }
    svg << "<path d='M" << kLeft + kTarget << " 40V" << bottom << "' stroke='black'/>\n</svg>\n";
    if (!svg.flush())
        throw std::runtime_error("cannot write " + path);
}

void Scoreboard::drawSavings(const std::string &path) const
{
    constexpr int kRow = 46;
    constexpr int kLeft = 320;
    constexpr double kLongest = 330;
    std::ofstream svg(path);
    svg << "<svg xmlns='http://www.w3.org/2000/svg' width='930' height='"
        << kRow * rows_.size() + 36
        << "' font-family='sans-serif' font-size='13'>\n<rect width='100%' height='100%' "
           "fill='white'/>\n"
           "<text x='8' y='18' font-weight='bold'>CPU time for each frame. Pixel work is in "
           "colour, and the codecs are grey</text>\n"
        << std::fixed << std::setprecision(1);
    int y = 34;
    for (const Row &row : rows_) {
        const double scale =
            kLongest / std::max(row.ours.own + row.ours.other, row.theirs.own + row.theirs.other);
        const auto bar = [&](int top, const Times &times, const char *color,
                             const std::string &name) {
            const auto part = [&](double start, double length, const char *fill) {
                svg << "<rect x='" << kLeft + scale * start << "' y='" << top << "' width='"
                    << scale * length << "' height='16' fill='" << fill << "'/>";
            };
            part(0, times.own, color);
            part(times.own, times.other, "#c8c8c8");
            svg << "<text x='" << kLeft + scale * (times.own + times.other) + 6 << "' y='"
                << top + 13 << "'>" << name << ": " << times.own << " of "
                << times.own + times.other << " ms</text>";
        };
        svg << "<text x='" << kLeft - 8 << "' y='" << y + 22 << "' text-anchor='end'>" << row.title
            << "</text>";
        bar(y, row.theirs, "#d9822b", row.peer);
        bar(y + 18, row.ours, "#2b7bba", "gst-clvideo");
        svg << "\n";
        y += kRow;
    }
    svg << "</svg>\n";
    if (!svg.flush())
        throw std::runtime_error("cannot write " + path);
}

std::vector<double> takeTurns(const std::vector<std::function<double()>> &contenders, int rounds)
{
    std::vector<std::vector<double>> times(contenders.size());
    for (int round = 0; round < rounds; round++) {
        for (size_t index = 0; index < contenders.size(); index++) {
            // The first run is not timed, because the caches still hold the last contender's data.
            contenders[index]();
            times[index].push_back(contenders[index]());
        }
    }
    std::vector<double> medians(times.size());
    std::transform(times.begin(), times.end(), medians.begin(),
                   [](std::vector<double> &each) { return medianOf(each.begin(), each.end()); });
    return medians;
}

} // namespace clvideo::bench
