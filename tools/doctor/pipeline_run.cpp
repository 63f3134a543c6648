// SPDX-License-Identifier: LGPL-2.1-or-later
#include "pipeline_run.h"

#include "base/process.h"
#include "element_times.h"
#include "output.h"

#include <glib-unix.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <future>
#include <stdexcept>
#include <utility>

namespace clvideo::doctor {
namespace {

// The rest of the ten seconds is for printing the result.
constexpr guint kEndMilliseconds = 9500;

// A change of state runs on its own thread, because any element can block it for ever.
class StateChange {
public:
    StateChange(GstElement *pipeline, GstState state)
    {
        std::packaged_task<GstStateChangeReturn()> task(
            [pipeline, state] { return gst_element_set_state(pipeline, state); });
        result_ = task.get_future();
        startThread("state", [task = std::move(task)]() mutable {
            task();
            g_main_context_wakeup(nullptr);
        }).detach();
    }

    bool done() const
    {
        return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    }
    bool failed() const { return done() && result_.get() == GST_STATE_CHANGE_FAILURE; }

private:
    std::shared_future<GstStateChangeReturn> result_;
};

// The main thread only watches the pipeline, and makes no call that waits for an element.
class Player {
public:
    Player(GstElement *pipeline, double seconds) : pipeline_(pipeline)
    {
        add(gst_bus_create_watch(Ref<GstBus>(gst_element_get_bus(pipeline)).get()),
            G_SOURCE_FUNC(onMessage), this);
        add(g_unix_signal_source_new(SIGINT), onInterrupt, this);
        if (seconds > 0)
            setAfter(static_cast<guint>(std::ceil(1000 * seconds)), ending_);
    }
    Player(const Player &) = delete;
    Player &operator=(const Player &) = delete;

    RunResult play()
    {
        using Unfinished = RunResult::Unfinished;
        const StateChange start(pipeline_, GST_STATE_PLAYING);
        // A start that fails has left its reason on the bus.
        await([&] {
            return ending_ || finished_ || (start.failed() && !g_main_context_pending(nullptr));
        });
        ending_ = true;
        setAfter(kEndMilliseconds, abandoned_);

        const bool running = !finished_ && !start.failed();
        const bool early = running && !played_;
        if (running)
            progress("Ending the stream. Ctrl-C stops at once");
        if (!await([&] { return start.done(); }))
            return {Unfinished::Starting, early, error_};
        if (running && played_ && !endStream())
            return {Unfinished::Ending, early, error_};

        const std::string error = error_.empty() && start.failed() ? "The pipeline failed" : error_;
        const StateChange stop(pipeline_, GST_STATE_NULL);
        const bool stopped = await([&] { return stop.done(); });
        return {stopped ? Unfinished::Nothing : Unfinished::Stopping, early, error, interrupted_};
    }

private:
    static void destroy(GSource *source)
    {
        g_source_destroy(source);
        g_source_unref(source);
    }

    void add(GSource *source, GSourceFunc callback, gpointer data)
    {
        sources_.emplace_back(source, destroy);
        g_source_set_callback(source, callback, data, nullptr);
        g_source_attach(source, nullptr);
    }

    void setAfter(guint milliseconds, bool &flag)
    {
        const GSourceFunc set = [](gpointer data) -> gboolean {
            *static_cast<bool *>(data) = true;
            return G_SOURCE_REMOVE;
        };
        add(g_timeout_source_new(milliseconds), set, &flag);
    }

    // Returns false if the time was up first.
    template <typename Condition>
    bool await(const Condition &condition) const
    {
        while (!condition()) {
            if (abandoned_)
                return false;
            g_main_context_iteration(nullptr, TRUE);
        }
        return true;
    }

    // The end of the stream lets a muxer finish its file.
    bool endStream()
    {
        gst_element_call_async(
            pipeline_,
            [](GstElement *pipeline, gpointer) {
                gst_element_send_event(pipeline, gst_event_new_eos());
            },
            nullptr, nullptr);
        return await([this] { return finished_; });
    }

    static gboolean onInterrupt(gpointer data) noexcept
    {
        auto *self = static_cast<Player *>(data);
        self->interrupted_ = true;
        self->abandoned_ |= std::exchange(self->ending_, true);
        return G_SOURCE_CONTINUE;
    }

    static gboolean onMessage(GstBus * /*bus*/, GstMessage *message, Player *self) noexcept
    {
        self->played_ |= GST_STATE(self->pipeline_) == GST_STATE_PLAYING;
        if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_LATENCY) {
            gst_element_call_async(
                self->pipeline_,
                [](GstElement *pipeline, gpointer) {
                    gst_bin_recalculate_latency(GST_BIN(pipeline));
                },
                nullptr, nullptr);
        }
        if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR && self->error_.empty()) {
            GError *error = nullptr;
            gchar *details = nullptr;
            gst_message_parse_error(message, &error, &details);
            const Ref<gchar> debug(details);
            self->error_ = std::string("The pipeline failed in ") + GST_MESSAGE_SRC_NAME(message) +
                           ": " + Ref<GError>(error)->message +
                           (debug ? std::string("\n") + debug.get() : "");
        }
        self->finished_ |= GST_MESSAGE_TYPE(message) == GST_MESSAGE_EOS || !self->error_.empty();
        return G_SOURCE_CONTINUE;
    }

    GstElement *const pipeline_;
    std::vector<std::unique_ptr<GSource, decltype(&destroy)>> sources_;
    bool played_ = false;
    bool finished_ = false;
    bool ending_ = false;
    bool abandoned_ = false;
    bool interrupted_ = false;
    std::string error_;
};

// An element that only waits to preroll has a next state too, but its lock is free.
bool isChangingState(GstElement *element)
{
    if (GST_STATE_TRYLOCK(element)) {
        GST_STATE_UNLOCK(element);
        return false;
    }
    const ObjectLock lock(element);
    return GST_STATE_NEXT(element) != GST_STATE_VOID_PENDING;
}

bool isSilentSource(GstElement *element)
{
    const auto hasEnded = [](GstElement *, GstPad *pad, gpointer) -> gboolean {
        const ObjectLock lock(pad);
        return GST_PAD_IS_EOS(pad);
    };
    return GST_OBJECT_FLAG_IS_SET(element, GST_ELEMENT_FLAG_SOURCE) && !GST_IS_BIN(element) &&
           !gst_element_foreach_src_pad(element, hasEnded, nullptr) &&
           isSilent(GST_OBJECT_NAME(element), std::chrono::milliseconds(kEndMilliseconds / 2));
}

// A bin comes before its children, so the last element that is found is the innermost.
template <bool (*Wanted)(GstElement *)>
std::string nameOfLast(GstElement *pipeline)
{
    std::string name;
    const Ref<GstIterator> elements(gst_bin_iterate_recurse(GST_BIN(pipeline)));
    gst_iterator_foreach(
        elements.get(),
        [](const GValue *value, gpointer found) noexcept {
            auto *element = GST_ELEMENT(g_value_get_object(value));
            if (Wanted(element))
                *static_cast<std::string *>(found) =
                    Ref<gchar>(gst_element_get_name(element)).get();
        },
        &name);
    return name;
}

} // namespace

Ref<GstElement> parsePipeline(const std::vector<std::string> &words)
{
    std::vector<const gchar *> arguments(words.size() + 1);
    std::transform(words.begin(), words.end(), arguments.begin(),
                   [](const std::string &word) { return word.c_str(); });
    GError *error = nullptr;
    GstElement *parsed =
        words.size() == 1
            ? gst_parse_launch_full(arguments[0], nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error)
            : gst_parse_launchv_full(arguments.data(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS,
                                     &error);
    const Ref<GError> cause(error);
    if (!parsed)
        throw std::invalid_argument(std::string("Cannot make the pipeline: ") +
                                    (cause ? cause->message : "it is empty"));

    if (!GST_IS_PIPELINE(parsed)) {
        GstElement *element = std::exchange(parsed, gst_pipeline_new(nullptr));
        gst_bin_add(GST_BIN(parsed), element);
    }
    return Ref<GstElement>(GST_ELEMENT(gst_object_ref_sink(parsed)));
}

RunResult playPipeline(GstElement *pipeline, double seconds)
{
    return Player(pipeline, seconds).play();
}

std::string elementChangingState(GstElement *pipeline)
{
    return nameOfLast<isChangingState>(pipeline);
}

std::string silentSource(GstElement *pipeline)
{
    return nameOfLast<isSilentSource>(pipeline);
}

} // namespace clvideo::doctor
