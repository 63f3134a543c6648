// SPDX-License-Identifier: LGPL-2.1-or-later
// This sweep compares clconvertscale with the stock element over many formats and methods.
#include "bench/scale_job.h"
#include "bench/scoreboard.h"
#include "image/pixel_format.h"
#include "schedule/times.h"

#include <algorithm>
#include <iostream>
#include <optional>
#include <random>

namespace clvideo::bench {
namespace {

using chain::ScaleMethod;

constexpr int kPairsPerMethod = 12;
constexpr int kFewFrames = 3;
constexpr int kManyFrames = 12;

struct Row {
    Video in;
    Video out;
    ScaleMethod method = ScaleMethod::Bilinear;
    std::string title{};
    double ours = 0;
    double stock = 0;

    double ratio() const { return stock / ours; }
};

bool hasSimdOutput(const std::string &name)
{
    const PixelFormat *format = findFormat(name);
    return format && format->packing != Packing::Tiles && format->packing != Packing::TenBits;
}

Video usual(const std::string &format)
{
    return {format, 1280, 720};
}

std::vector<std::string> stockFormats()
{
    std::vector<std::string> names;
    for (int number = GST_VIDEO_FORMAT_I420;; number++) {
        const auto format = static_cast<GstVideoFormat>(number);
        const char *name = gst_video_format_to_string(format);
        if (!name)
            return names;
        if (gst_video_format_get_info(format)->pack_func)
            names.emplace_back(name);
    }
}

std::vector<Row> simdPairs()
{
    std::vector<Row> rows;
    const std::vector<std::string> formats = stockFormats();
    for (const std::string &in : formats) {
        for (const std::string &out : formats) {
            if (findFormat(in) && hasSimdOutput(out) && in != out)
                rows.push_back({usual(in), usual(out)});
        }
    }
    return rows;
}

std::vector<Row> scaledPairs()
{
    const std::vector<Row> pairs = simdPairs();
    std::vector<Row> rows;
    std::mt19937 engine(1); // Every run takes the same pairs.
    for (size_t method = 0; method < kMethodNicks.size(); method++) {
        for (int count = 0; count < 2 * kPairsPerMethod; count++) {
            Row &row = rows.emplace_back(pairs[engine() % pairs.size()]);
            row.method = static_cast<ScaleMethod>(method);
            Video &smaller = count % 2 ? row.in : row.out;
            smaller = {smaller.format, 854, 480};
        }
    }
    return rows;
}

std::vector<Row> otherPairs()
{
    std::vector<Row> rows;
    for (const std::string &format : stockFormats()) {
        if (!findFormat(format))
            rows.push_back({usual(format), usual("BGRx")});
        if (!hasSimdOutput(format))
            rows.push_back({usual("NV12"), usual(format)});
    }
    return rows;
}

class Sweep {
public:
    explicit Sweep(Scoreboard &board) : board_(board) {}

    // Prints the median ratio, and the worst rows: at least `shown`, and all that miss `target`.
    void run(const std::string &name, const std::vector<Row> &planned, size_t shown, double target)
    {
        std::vector<Row> rows;
        for (Row row : planned) {
            if (measure(row, kFewFrames))
                rows.push_back(row);
        }
        if (rows.empty())
            return;
        const auto sort = [&] {
            std::sort(rows.begin(), rows.end(),
                      [](const Row &a, const Row &b) { return a.ratio() < b.ratio(); });
        };
        // A row may look bad only because the machine was busy, so the worst are timed again.
        const auto below = [&](double ratio) -> size_t {
            return std::count_if(rows.begin(), rows.end(),
                                 [=](const Row &row) { return row.ratio() < ratio; });
        };
        sort();
        for (size_t index = std::min(below(target) + shown, rows.size()); index-- > 0;)
            measure(rows[index], kManyFrames);
        sort();
        shown = std::max(shown, below(target));
        std::cout << "\n"
                  << name << ": " << rows.size() << " rows, " << below(1) << " slower than stock\n";
        const Row &median = rows[rows.size() / 2];
        board_.add(name + ", the median", median.ours, "videoconvertscale", median.stock,
                   4 * target);
        for (size_t index = 0; index < std::min(shown, rows.size()); index++)
            board_.add(rows[index].title, rows[index].ours, "videoconvertscale", rows[index].stock,
                       target);
    }

    int failures() const { return failures_; }

private:
    // Returns false if the row is not wanted, or fails. The stock element's result is not checked,
    // because it treats some formats differently.
    bool measure(Row &row, int frames)
    try {
        row.title = ScaleJob::title(row.in, row.out, row.method);
        if (!board_.wants(row.title))
            return false;
        if (!picture_ || picture_->video().text() != row.in.text())
            picture_.emplace(row.in);
        const ScaleJob job(*picture_, row.out, row.method);
        const Entry ours = job.ours();
        const std::array contenders = {ours.make(kOneBuffer), job.stock(0).make(kOneBuffer)};
        contenders[0]->run([&](const HostImage &result) {
            const bool checked = findFormat(row.in.format) && hasSimdOutput(row.out.format);
            if (const std::string error = checked ? ours.check(result) : ""; !error.empty())
                throw std::runtime_error(error);
        });
        row.ours = shortestTime(*contenders[0], frames);
        row.stock = shortestTime(*contenders[1], frames);
        contenders[0]->verifyPath();
        return true;
    } catch (const std::runtime_error &error) {
        std::cout << row.title << " FAILED: " << error.what() << "\n";
        failures_++;
        return false;
    }

    static double shortestTime(Contender &contender, int frames)
    {
        const auto time = [&] { return timeOf([&] { contender.run([](const HostImage &) {}); }); };
        double shortest = time(); // The first frame also touches new memory.
        for (int frame = 0; frame < frames; frame++)
            shortest = std::min(shortest, time());
        return shortest;
    }

    Scoreboard &board_;
    std::optional<TestPicture> picture_;
    int failures_ = 0;
};

} // namespace

void benchmarkFormats(Scoreboard &board)
{
    Sweep sweep(board);
    sweep.run("SIMD formats at the same size", simdPairs(), 10, 1);
    sweep.run("SIMD formats, scaled", scaledPairs(), 10, 1);
    sweep.run("Other formats", otherPairs(), 5, 0);
    if (sweep.failures() != 0)
        throw std::runtime_error(std::to_string(sweep.failures()) + " rows failed");
}

} // namespace clvideo::bench
