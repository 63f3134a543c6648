// SPDX-License-Identifier: LGPL-2.1-or-later
#include "advice.h"
#include "commands.h"
#include "frame_meter.h"
#include "output.h"
#include "pipeline_hooks.h"
#include "pipeline_run.h"
#include "profile_report.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iostream>

namespace clvideo::doctor {
namespace {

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

std::map<std::string, std::string> adviceFor(GstElement *pipeline,
                                             const std::vector<ElementTimes> &all)
{
    std::map<std::string, std::string> advice;
    for (const ElementTimes &times : all) {
        if (const Ref<GstElement> element{
                times.ours ? gst_bin_get_by_name(GST_BIN(pipeline), times.name.c_str()) : nullptr})
            advice[times.name] = settingAdviceFor(element.get());
    }
    return advice;
}

// The pipeline's threads still run, and exit() would destroy what they use, or wait for them.
[[noreturn]] void leave(bool well)
{
    progress("The pipeline has not stopped, so a file that it writes may be incomplete");
    std::_Exit(std::cout.flush() && well ? EXIT_SUCCESS : EXIT_FAILURE);
}

} // namespace

bool profile(const Options &options)
{
    hookWaits();
    listenToStages();
    const Ref<GstElement> pipeline = parsePipeline(options.pipeline);
    const Suggestion suggestion(splitLaunchLine(options.pipeline), pipeline.get());
    hookPipeline(pipeline.get());
    FrameMeter meter(pipeline.get());
    const auto start = std::chrono::steady_clock::now();
    RunResult run = playPipeline(pipeline.get(), options.seconds);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    const double beforeMs = meter.frameMs();

    ProfileReport report{{}, troubleOf(pipeline.get(), run), {}, {}, {}};
    report.times = allElementTimes();
    const bool hasFrames =
        std::any_of(report.times.begin(), report.times.end(), std::mem_fn(&ElementTimes::frames));
    if (!hasFrames && report.trouble.error.empty())
        report.trouble.error = "No buffer went through the pipeline";
    // An element that is stuck may hold the lock that guards its properties.
    if (run.unfinished == RunResult::Unfinished::Nothing) {
        report.suggestion = suggestion.make();
        report.advice = adviceFor(pipeline.get(), report.times);
    }

    Ref<GstElement> other;
    std::optional<FrameMeter> otherMeter;
    if (options.tries && report.trouble.error.empty() && !report.suggestion.line.empty()) {
        progress("Running the suggested pipeline");
        try {
            other = parsePipeline({descriptionOf(report.suggestion.line)});
        } catch (const std::invalid_argument &error) {
            report.tried = {beforeMs, NAN, error.what()};
        }
    }
    if (other) {
        // It has the same hooks, so that they cost both the same.
        hookPipeline(other.get());
        otherMeter.emplace(other.get());
        run = playPipeline(other.get(), run.interrupted ? took.count() : options.seconds);
        report.tried = {beforeMs, otherMeter->frameMs(), troubleOf(other.get(), run).error};
        if (report.tried->error.empty() && std::isnan(beforeMs + report.tried->afterMs))
            report.tried->error = "A comparison needs at least two frames of video";
    }

    if (options.json)
        report.printJson();
    else
        report.printText();
    // Closing a video sink's window is an error too, so the times are printed all the same.
    if (!report.trouble.error.empty())
        std::cerr << "clvideo-doctor: " << report.trouble.error << "\n";
    if (run.unfinished != RunResult::Unfinished::Nothing)
        leave(report.trouble.error.empty());
    return report.trouble.error.empty();
}

} // namespace clvideo::doctor
