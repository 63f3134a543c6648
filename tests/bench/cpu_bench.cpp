// SPDX-License-Identifier: LGPL-2.1-or-later
// These benchmarks compare the CPU path across thread counts, formats, and odd and large sizes.
#include "bench/scoreboard.h"
#include "bench/tasks.h"
#include "cpu/row_bands.h"
#include "debayer/raw_format.h"
#include "schedule/times.h"
#include "support/photo.h"

#include <malloc.h>

#include <iostream>
#include <map>

namespace clvideo::bench {
namespace {

const cv::Size kHd(1920, 1080);
constexpr std::array kMethods = {"bilinear", "malvar", "directional"};

// Returns a contender that has its own threads and output.
std::function<double()> onCpu(const Task &task, unsigned threads = 1)
{
    const auto bands = std::make_shared<cpu::RowBands>();
    bands->setThreadLimit(threads);
    const std::shared_ptr<Operation> operation = task.operation->snapshot();
    const auto run = [=] {
        return timeOf([&] { operation->runOnCpu(task.in->map(), task.out->map(), *bands); });
    };
    // The warm-up lets the operation choose between cached and streaming stores.
    for (double frame = 0, spent = 0; frame < 12 && spent < 200; frame++)
        spent += run();
    return run;
}

using Make = std::function<Task(cv::Size, int)>;

// Returns a search for one template. The scene is cropped or repeated to fill the frame.
Task searchIn(const cv::Mat &scene, cv::Size size, int method, const char *format, int padding = 0)
{
    cv::Mat frame = cv::repeat(scene, divideUp(size.height, scene.rows),
                               divideUp(size.width, scene.cols))({{}, size});
    if (!findFormat(format)->isRgb())
        cv::cvtColor(frame, frame, cv::COLOR_BGR2GRAY);
    return search(frame, cutTemplates(frame, 1), method, 1, format, padding);
}

// Each function takes a size and a padding.
std::vector<std::pair<std::string, Make>> usualWork(const cv::Mat &scene)
{
    return {
        {"UYVY to BGRx",
         [](cv::Size size, int padding) {
             return conversion("UYVY", "BGRx", size, false, padding);
         }},
        {"NV12 to RGB",
         [](cv::Size size, int padding) {
             return conversion("NV12", "RGB", size, false, padding);
         }},
        {"bilinear",
         [](cv::Size size, int padding) { return demosaicing("", "BGRx", size, 0, padding); }},
        {"directional",
         [](cv::Size size, int padding) { return demosaicing("10le", "BGRx", size, 2, padding); }},
        {"HOG gradient",
         [](cv::Size size, int padding) {
             return hogOf("GRAY8", "gradient", size, true, padding);
         }},
        {"HOG blocks",
         [](cv::Size size, int padding) { return hogOf("GRAY8", "blocks", size, true, padding); }},
        {"mismatch", [=](cv::Size size,
                         int padding) { return searchIn(scene, size, kMismatch, "BGR", padding); }},
        {"sqdiff", [=](cv::Size size, int padding) {
             return searchIn(scene, size, kSqdiff, "BGR", padding);
         }}};
}

void benchmarkThreads(Scoreboard &board, const cv::Mat &scene)
{
    const auto compare = [&](const std::string &title, const Task &task, unsigned threads,
                             int rounds, double target) {
        const std::vector<double> times = takeTurns({onCpu(task, threads), onCpu(task, 1)}, rounds);
        board.add("Threads: " + title, times[0], "one thread", times[1], target);
    };
    compare("directional on two", demosaicing("", "BGRx", kHd, 2), 2, 101, 1.7);
    compare("HOG blocks on two", hogOf("GRAY8", "blocks", kHd), 2, 41, 1.7);
    compare("mismatch on two", search(scene, cutTemplates(scene, 6), kMismatch, 16), 2, 9, 1.7);
    compare("sqdiff on two", search(scene, cutTemplates(scene, 6), kSqdiff, 16), 2, 7, 1.7);

    // The times of identical work differ by this factor.
    constexpr double kNoise = 0.95;
    std::tuple<double, std::string, std::vector<double>> worst{HUGE_VAL, "", {}};
    for (const auto &[name, make] : usualWork(scene)) {
        for (const cv::Size size : {cv::Size(160, 120), cv::Size(320, 240), cv::Size(512, 384),
                                    cv::Size(640, 480), cv::Size(720, 576), cv::Size(1024, 576)}) {
            const Task task = make(size, 0);
            const std::vector<double> times = takeTurns({onCpu(task, 0), onCpu(task, 1)}, 101);
            worst = std::min(
                worst, {times[1] / times[0], name + " at " + std::to_string(size.width), times});
        }
    }
    board.add("Threads: worst small frame, " + std::get<1>(worst), std::get<2>(worst)[0],
              "one thread", std::get<2>(worst)[1], kNoise);
}

// The formats in a Family should cost about the same for each byte that they move.
class Family {
public:
    void add(const std::string &name, const Task &task) { add(name, task, task.bytes()); }

    void add(const std::string &name, const Task &task, double bytes)
    {
        const auto run = onCpu(task);
        double least = HUGE_VAL;
        for (int round = 0; round < 9; round++)
            least = std::min(least, run());
        perMegabyte_.emplace(least * 1e6 / bytes, name);
    }

    void report(Scoreboard &board, const std::string &title) const
    {
        const auto &[best, bestName] = *perMegabyte_.begin();
        const auto &[worst, worstName] = *perMegabyte_.rbegin();
        board.add("Sweep: " + title + ", " + worstName, worst, bestName, best, 0.5);
    }

private:
    std::multimap<double, std::string> perMegabyte_;
};

void sweepConversions(Scoreboard &board)
{
    for (const int depth : {8, 10}) {
        for (const bool linear : {false, true}) {
            Family family;
            for (const PixelFormat &in : yuvFormats()) {
                // Full-size chroma is never resampled, and grey is a plain copy.
                if (in.depth != depth || !in.hasChroma() || (linear && in.chromaShiftX == 0))
                    continue;
                for (const PixelFormat &out : rgbFormats())
                    family.add(std::string(in.name) + " to " + out.name,
                               conversion(in.name, out.name, kHd, linear));
            }
            family.report(board, std::to_string(depth) + (linear ? "-bit linear" : "-bit nearest"));
        }
    }
}

void sweepDemosaicing(Scoreboard &board)
{
    std::vector<const char *> outputs = {"NV12", "I420", "GRAY8", kArgb64.name};
    for (const PixelFormat &format : rgbFormats()) {
        if (format.inRgbFamily())
            outputs.push_back(format.name);
    }
    for (int method = 0; method < 3; method++) {
        std::map<std::pair<int, int>, Family> families;
        for (const debayer::RawFormat &in : debayer::rawFormats()) {
            // These suffixes are aliases of other formats.
            if (in.suffix == std::string("le") || in.suffix == std::to_string(in.depth))
                continue;
            for (const char *out : outputs) {
                families[{in.depth, out == kArgb64.name ? 16 : 8}].add(
                    std::string("rggb") + in.suffix + " to " + out,
                    demosaicing(in.suffix, out, kHd, method));
            }
        }
        for (const auto &[depths, family] : families) {
            if (depths.second == 8 || depths.first > 8) // Other families have one member.
                family.report(board, kMethods.at(method));
        }
    }
}

void sweepHog(Scoreboard &board)
{
    for (const char *out : {"gradient", "blocks", "BGRx"}) {
        Family grey;
        Family colour;
        for (const PixelFormat &in : yuvFormats()) {
            if (in.depth == 8)
                grey.add(in.name, hogOf(in.name, out, kHd));
        }
        for (const PixelFormat &in : rgbFormats()) {
            if (in.inRgbFamily())
                colour.add(in.name, hogOf(in.name, out, kHd));
        }
        grey.report(board, std::string("HOG to ") + out);
        colour.report(board, std::string("HOG to ") + out);
    }
}

void sweepMatching(Scoreboard &board, const cv::Mat &scene)
{
    for (int method = 0; method <= kMismatch; method++) {
        // Only the compared samples count, because chroma and padding bytes are never searched.
        Family grey;
        Family colour;
        for (const PixelFormat &in : yuvFormats()) {
            if (in.depth == 8)
                grey.add(in.name, searchIn(scene, kHd, method, in.name), kHd.area());
        }
        for (const PixelFormat &in : rgbFormats()) {
            if (in.inRgbFamily())
                colour.add(in.name, searchIn(scene, kHd, method, in.name), 3.0 * kHd.area());
        }
        grey.report(board, "matching by method " + std::to_string(method));
        colour.report(board, "matching by method " + std::to_string(method));
    }
}

void benchmarkLayouts(Scoreboard &board, const cv::Mat &scene)
{
    for (const auto &[name, make] : usualWork(scene)) {
        const std::vector<double> times = takeTurns(
            {onCpu(make(kHd, 0)), onCpu(make({1919, 1080}, 0)), onCpu(make(kHd, 36))}, 41);
        board.add("Layouts: " + name + ", 1919 wide", times[1], "1920", times[0], 1 / 1.15);
        board.add("Layouts: " + name + ", padded by 36", times[2], "tight", times[0], 1 / 1.15);
    }
}

void benchmarkSizes(Scoreboard &board, const cv::Mat &scene)
{
    const cv::Size large(6080, 3410);
    const auto held = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); };
    for (const auto &[name, make] : usualWork(scene)) {
        // The ring of 1080p frames has as many pixels as the large frame, so neither side stays in
        // the cache.
        std::vector<std::function<double()>> ring(10);
        std::generate(ring.begin(), ring.end(), [&, make = make] { return onCpu(make(kHd, 0)); });
        const auto small = [&] {
            double total = 0;
            for (const auto &frame : ring)
                total += frame();
            return total;
        };
        const Task task = make(large, 0);
        const double before = held();
        const auto big = onCpu(task);
        const double rows = (held() - before) / task.in->geometry().planes[0].rowBytes;
        const std::vector<double> times = takeTurns({big, small}, 7);
        board.add("Sizes: " + name + " at ten times 1080p", times[0], "ten of 1080p", times[1],
                  1 / 1.5);
        std::cout << "  and it holds as much as " << std::lround(rows) << " rows of its input\n";
    }
}

} // namespace

void benchmarkCpuLimits(Scoreboard &board, const Options &options)
{
    cv::Mat scene;
    cv::resize(test::loadPhoto(options.picture), scene, {1920, 1200}, 0, 0, cv::INTER_CUBIC);
    if (board.wants("Threads"))
        benchmarkThreads(board, scene);
    if (board.wants("Sweep of clyuv2rgb"))
        sweepConversions(board);
    if (board.wants("Sweep of cldebayer"))
        sweepDemosaicing(board);
    if (board.wants("Sweep of clhoggrad"))
        sweepHog(board);
    if (board.wants("Sweep of cltemplatematch"))
        sweepMatching(board, scene);
    if (board.wants("Layouts"))
        benchmarkLayouts(board, scene);
    if (board.wants("Sizes"))
        benchmarkSizes(board, scene);
}

} // namespace clvideo::bench
