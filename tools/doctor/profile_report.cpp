// SPDX-License-Identifier: LGPL-2.1-or-later
#include "profile_report.h"

#include "output.h"
#include "translation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <iostream>

namespace clvideo::doctor {
namespace {

// Below either of these, an element has nothing to do, or is not worth replacing.
constexpr double kLeastShare = 0.01;
constexpr double kLeastMilliseconds = 0.05;
constexpr double kLeastShareForRow = 0.005;
constexpr double kLeastShareForAdvice = 0.2;
// Two runs of one pipeline can differ by this part.
constexpr double kNoise = 0.05;

std::string percentOf(double share)
{
    return std::to_string(std::lround(100 * share)) + "%";
}

struct Row {
    double perFrame(trace::Duration time) const
    {
        return std::chrono::duration<double, std::milli>(time).count() /
               static_cast<double>(times.timedFrames());
    }

    double frameMs() const { return perFrame(times.total()); }
    std::string title() const { return times.name + " (" + times.factory + ")"; }

    ElementTimes times;
    double share = 0;
    const char *replacement = nullptr;
    std::string advice{};
};

// The elements of one factory.
struct Sum {
    std::string title() const
    {
        return std::to_string(count) + " " + slowest->times.factory + " elements";
    }

    const Row *slowest;
    uint64_t count = 0;
    double share = 0;
};

// In both lists, the slowest comes first.
struct Ranking {
    explicit Ranking(const ProfileReport &report)
    {
        std::chrono::duration<double> whole{};
        for (const ElementTimes &times : report.times)
            whole += times.frames() != 0 ? times.total() : trace::Duration{};
        for (const ElementTimes &times : report.times) {
            if (times.frames() == 0 || whole.count() == 0)
                continue;
            Row &row = rows.emplace_back(Row{times, times.total() / whole});
            if (report.suggestion.leftAlone.count(times.name) == 0)
                row.replacement = replacementFor(times.factory);
            if (const auto advice = report.advice.find(times.name); advice != report.advice.end())
                row.advice = advice->second;
        }
        const auto slower = [](const auto &a, const auto &b) { return a.share > b.share; };
        std::sort(rows.begin(), rows.end(), slower);
        for (const Row &row : rows) {
            auto sum = std::find_if(sums.begin(), sums.end(), [&](const Sum &each) {
                return each.slowest->times.factory == row.times.factory;
            });
            sum = sum != sums.end() ? sum : sums.insert(sum, {&row});
            sum->count++;
            sum->share += row.share;
        }
        std::stable_sort(sums.begin(), sums.end(), slower);
    }
    Ranking(const Ranking &) = delete;
    Ranking &operator=(const Ranking &) = delete;

    double shareOfFactory(const Row &row) const
    {
        return std::find_if(sums.begin(), sums.end(),
                            [&](const Sum &each) {
                                return each.slowest->times.factory == row.times.factory;
                            })
            ->share;
    }

    bool deservesAdvice(const Row &row) const
    {
        return !row.advice.empty() && shareOfFactory(row) >= kLeastShareForAdvice &&
               row.frameMs() >= kLeastMilliseconds;
    }

    // A saving is only noise if the replaced elements never took that much.
    bool recommends(const Comparison &tried) const
    {
        double replaced = 0;
        for (const Row &row : rows)
            replaced += row.replacement ? row.share : 0;
        return tried.error.empty() && replaced > kNoise &&
               tried.afterMs * (1 + kNoise) < tried.beforeMs;
    }

    std::vector<Row> rows;
    std::vector<Sum> sums;
};

Json jsonOf(const Row &row, bool withAdvice)
{
    const ElementTimes &times = row.times;
    std::vector<Json::Member> members = {{"name", times.name},
                                         {"factory", times.factory},
                                         {"frames", times.frames()},
                                         {"frame-ms", row.frameMs()},
                                         {"share", row.share}};
    if (times.ours) {
        members.insert(members.end(), {{"upload-ms", row.perFrame(times.stages.upload)},
                                       {"kernel-ms", row.perFrame(times.stages.kernel)},
                                       {"download-ms", row.perFrame(times.stages.download)}});
    }
    if (row.replacement)
        members.emplace_back("replacement", row.replacement);
    if (withAdvice)
        members.emplace_back("advice", row.advice);
    return Json::object(members);
}

void printTable(const Ranking &ranking)
{
    std::vector<std::array<std::string, 4>> lines = {{"element", "frames", "each frame", "share"}};
    Sum small{nullptr};
    for (const Row &row : ranking.rows) {
        const ElementTimes &times = row.times;
        if (row.share < kLeastShareForRow) {
            small.count++;
            small.share += row.share;
            continue;
        }
        lines.push_back({row.title(), std::to_string(times.frames()), inWords(row.frameMs()),
                         percentOf(row.share)});
        if (times.ours && times.stages.kernel.count() != 0) {
            lines.push_back({"  upload", "", inWords(row.perFrame(times.stages.upload))});
            lines.push_back({"  kernel", "", inWords(row.perFrame(times.stages.kernel))});
            lines.push_back({"  download", "", inWords(row.perFrame(times.stages.download))});
        }
    }
    if (small.count > 0)
        lines.push_back({std::to_string(small.count) + " more, each under 0.5%", "", "",
                         percentOf(small.share)});
    for (const Sum &sum : ranking.sums) {
        if (sum.count > 1 && sum.share >= kLeastShareForRow)
            lines.push_back({"All " + sum.title(), "", "", percentOf(sum.share)});
    }

    size_t longest = 0;
    for (const auto &line : lines)
        longest = std::max(longest, line[0].size());
    for (const auto &[title, frames, time, share] : lines) {
        std::cout << std::left << std::setw(static_cast<int>(longest)) << title << std::right
                  << std::setw(9) << frames << std::setw(12) << time
                  << std::setw(share.empty() ? 0 : 7) << share << "\n";
    }
}

void printVerdict(const Ranking &ranking)
{
    const Sum &slowest = ranking.sums.front();
    if (slowest.count > 1 && slowest.slowest->share < 0.9 * slowest.share)
        std::cout << "\nThe slowest are the " << slowest.title() << ": together "
                  << percentOf(slowest.share) << " of the time.\n";
    else
        std::cout << "\nThe slowest element is " << slowest.slowest->title() << ": "
                  << inWords(slowest.slowest->frameMs()) << " a frame, and "
                  << percentOf(slowest.slowest->share) << " of the time.\n";
    for (const Row &row : ranking.rows) {
        if (row.replacement && ranking.shareOfFactory(row) >= kLeastShare &&
            row.frameMs() >= kLeastMilliseconds)
            std::cout << row.replacement << " can replace " << row.title() << ", which takes "
                      << percentOf(row.share) << ".\n";
        if (ranking.deservesAdvice(row))
            std::cout << "In " << row.title() << ", what saves most is " << row.advice << ".\n";
    }
}

void printComparison(const Comparison &tried, bool recommended)
{
    if (!tried.error.empty()) {
        std::cout << "Keep your pipeline, because that one could not be timed. " << tried.error
                  << "\n";
        return;
    }
    std::cout << "Each frame took " << inWords(tried.beforeMs) << " of CPU time before, and "
              << inWords(tried.afterMs) << " after. "
              << (recommended ? "The change is recommended.\n"
                              : "Keep your pipeline, because that one is not clearly faster.\n");
}

} // namespace

void ProfileReport::printJson() const
{
    const Ranking ranking(*this);
    std::vector<Json> elements;
    elements.reserve(ranking.rows.size());
    for (const Row &row : ranking.rows)
        elements.push_back(jsonOf(row, ranking.deservesAdvice(row)));
    std::vector<Json> factories;
    factories.reserve(ranking.sums.size());
    for (const auto &[slowest, count, share] : ranking.sums)
        factories.push_back(Json::object(
            {{"factory", slowest->times.factory}, {"count", count}, {"share", share}}));
    std::vector<Json::Member> result = {
        {"elements", Json::array(elements)},
        {"factories", Json::array(factories)},
        {"slowest", ranking.sums.empty() ? Json() : ranking.sums.front().slowest->times.name},
        {"suggestion", suggestion.line.empty() ? Json() : descriptionOf(suggestion.line)}};
    if (tried) {
        std::vector<Json::Member> members = {{"before-ms", tried->beforeMs},
                                             {"after-ms", tried->afterMs},
                                             {"recommended", ranking.recommends(*tried)}};
        if (!tried->error.empty())
            members.emplace_back("error", tried->error);
        result.emplace_back("tried", Json::object(members));
    }
    if (!trouble.stalled.empty())
        result.emplace_back("stalled", trouble.stalled);
    if (!trouble.error.empty())
        result.emplace_back("error", trouble.error);
    std::cout << Json::object(result).text() << "\n";
}

void ProfileReport::printText() const
{
    const Ranking ranking(*this);
    if (ranking.rows.empty())
        return;
    printTable(ranking);
    printVerdict(ranking);
    for (const std::string &name : suggestion.leftAlone)
        std::cout << name << " stays, because ours cannot do all that its settings ask.\n";
    if (suggestion.line.empty())
        return;
    std::cout << "\nWith our elements, the pipeline is:\n\n  gst-launch-1.0 "
              << shellWordsOf(suggestion.line) << "\n\n";
    if (tried)
        printComparison(*tried, ranking.recommends(*tried));
    else
        std::cout << "It has not been timed. Add --try to see whether it is faster.\n";
}

} // namespace clvideo::doctor
