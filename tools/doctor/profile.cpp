// SPDX-License-Identifier: LGPL-2.1-or-later
#include "commands.h"
#include "element_times.h"
#include "output.h"
#include "pipeline_hooks.h"
#include "pipeline_run.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iomanip>
#include <iostream>

namespace clvideo::doctor {
namespace {

// Below either of these, an element has nothing to do, or is not worth replacing.
constexpr double kLeastShare = 0.01;
constexpr double kLeastMilliseconds = 0.05;

struct Row {
    double perFrame(trace::Duration time) const
    {
        return std::chrono::duration<double, std::milli>(time).count() /
               static_cast<double>(times.timedFrames());
    }

    // Returns our element that does the same job, or null.
    const char *replacement() const
    {
        for (const ElementInfo &element : elements()) {
            const std::vector<const char *> &stock = element.replaces;
            if (std::find(stock.begin(), stock.end(), times.factory) != stock.end())
                return element.name;
        }
        return nullptr;
    }

    std::string title() const { return times.name + " (" + times.factory + ")"; }
    long percent() const { return std::lround(100 * share); }

    ElementTimes times;
    double share = 0;
};

// The slowest element comes first.
std::vector<Row> rankElements()
{
    std::vector<Row> rows;
    std::chrono::duration<double> whole{};
    for (const ElementTimes &times : allElementTimes()) {
        if (times.frames() == 0)
            continue;
        rows.push_back({times});
        whole += times.total();
    }
    if (whole.count() == 0)
        return {};
    for (Row &row : rows)
        row.share = row.times.total() / whole;
    std::sort(rows.begin(), rows.end(),
              [](const Row &a, const Row &b) { return a.share > b.share; });
    return rows;
}

// What went wrong in a run. Both texts are empty if nothing did.
struct Trouble {
    std::string error;
    std::string stalled;
};

std::string whyItDidNotPlay()
{
    const std::vector<ElementTimes> all = allElementTimes();
    const bool branches = std::any_of(all.begin(), all.end(), [](const ElementTimes &times) {
        return times.factory == "tee" && times.sourcePads > 1 && times.received > 0;
    });
    return std::string("The run ended before the pipeline played. ") +
           (branches ? "Give each branch of a tee a queue that is long enough for the encoder's "
                       "delay, or give it more time"
                     : "Check that its source gives data, or give it more time");
}

Trouble troubleOf(GstElement *pipeline, const RunResult &run)
{
    using Unfinished = RunResult::Unfinished;
    std::string stalled;
    std::string activity = "busy with a buffer or an event";
    // Until the start has returned, the sinks that have a buffer wait in their calls.
    if (run.unfinished == Unfinished::Ending || run.unfinished == Unfinished::Stopping)
        stalled = chargeStalledCall();
    // A source's own loop is no call.
    if (stalled.empty() && run.unfinished == Unfinished::Ending)
        stalled = silentSource(pipeline);
    if (stalled.empty() && run.unfinished != Unfinished::Nothing) {
        stalled = elementChangingState(pipeline);
        activity = run.unfinished == Unfinished::Starting ? "starting" : "stopping";
    }
    if (stalled.empty())
        return {run.error.empty() && run.endedEarly ? whyItDidNotPlay() : run.error, ""};
    return {(run.error.empty() ? "" : run.error + "\n") + "The pipeline stalled in " + stalled +
                ", which was still " + activity + " when the run ended",
            stalled};
}

void printJson(const std::vector<Row> &rows, const Trouble &trouble)
{
    std::vector<Json> elements;
    for (const Row &row : rows) {
        const ElementTimes &times = row.times;
        std::vector<Json::Member> members = {{"name", times.name},
                                             {"factory", times.factory},
                                             {"frames", times.frames()},
                                             {"frame-ms", row.perFrame(times.total())},
                                             {"share", row.share}};
        if (times.ours) {
            members.insert(members.end(), {{"upload-ms", row.perFrame(times.stages.upload)},
                                           {"kernel-ms", row.perFrame(times.stages.kernel)},
                                           {"download-ms", row.perFrame(times.stages.download)}});
        }
        if (const char *replacement = row.replacement())
            members.emplace_back("replacement", replacement);
        elements.push_back(Json::object(members));
    }
    std::vector<Json::Member> result = {
        {"elements", Json::array(elements)},
        {"slowest", rows.empty() ? Json() : rows.front().times.name}};
    if (!trouble.stalled.empty())
        result.emplace_back("stalled", trouble.stalled);
    if (!trouble.error.empty())
        result.emplace_back("error", trouble.error);
    std::cout << Json::object(result).text() << "\n";
}

void printTable(const std::vector<Row> &rows)
{
    size_t longest = 0;
    for (const Row &row : rows)
        longest = std::max(longest, row.title().size());
    const auto print = [&](const std::string &title, const std::string &frames,
                           const std::string &time, const std::string &share) {
        std::cout << std::left << std::setw(static_cast<int>(longest)) << title << std::right
                  << std::setw(9) << frames << std::setw(12) << time
                  << std::setw(share.empty() ? 0 : 7) << share << "\n";
    };
    print("element", "frames", "each frame", "share");
    for (const Row &row : rows) {
        const ElementTimes &times = row.times;
        print(row.title(), std::to_string(times.frames()), inWords(row.perFrame(times.total())),
              std::to_string(row.percent()) + "%");
        if (times.ours && times.stages.kernel.count() != 0) {
            print("  upload", "", inWords(row.perFrame(times.stages.upload)), "");
            print("  kernel", "", inWords(row.perFrame(times.stages.kernel)), "");
            print("  download", "", inWords(row.perFrame(times.stages.download)), "");
        }
    }
}

void printAdvice(const std::vector<Row> &rows)
{
    const Row &slowest = rows.front();
    std::cout << "\nThe slowest element is " << slowest.title() << ": "
              << inWords(slowest.perFrame(slowest.times.total())) << " a frame, and "
              << slowest.percent() << "% of the time.\n";
    int converters = 0;
    for (const Row &row : rows) {
        const char *replacement = row.replacement();
        if (!replacement || row.share < kLeastShare ||
            row.perFrame(row.times.total()) < kLeastMilliseconds)
            continue;
        std::cout << replacement << " can replace " << row.title() << ", which takes "
                  << row.percent() << "%.\n";
        converters += g_str_equal(replacement, "clconvertscale") ? 1 : 0;
    }
    if (converters > 1)
        std::cout
            << "Where such elements follow each other, one clconvertscale does the work of all.\n";
}

} // namespace

bool profile(const Options &options)
{
    hookWaits();
    listenToStages();
    const Ref<GstElement> pipeline = parsePipeline(options.pipeline);
    hookPipeline(pipeline.get());
    const RunResult run = playPipeline(pipeline.get(), options.seconds);
    Trouble trouble = troubleOf(pipeline.get(), run);

    const std::vector<Row> rows = rankElements();
    if (rows.empty() && trouble.error.empty())
        trouble.error = "No buffer went through the pipeline";
    if (options.json) {
        printJson(rows, trouble);
    } else if (!rows.empty()) {
        printTable(rows);
        printAdvice(rows);
    }
    // Closing a video sink's window is an error too, so the times are printed all the same.
    if (!trouble.error.empty())
        std::cerr << "clvideo-doctor: " << trouble.error << "\n";
    if (run.unfinished == RunResult::Unfinished::Nothing)
        return trouble.error.empty();

    progress("The pipeline has not stopped, so a file that it writes may be incomplete");
    // Its threads still run, and exit() would destroy what they use, or wait for them.
    std::_Exit(std::cout.flush() && trouble.error.empty() ? EXIT_SUCCESS : EXIT_FAILURE);
}

} // namespace clvideo::doctor
