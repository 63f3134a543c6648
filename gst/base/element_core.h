// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/context.h"
#include "base/settings.h"
#include "base/stream.h"

namespace clvideo {

struct CommonSettings : Scheduler::Settings {
    std::string device;
};

// What every processing element has, whichever of GStreamer's base classes it derives from: the
// common properties, the choice of device, the allocator, the Stream and `stats`.
class ElementCore {
public:
    // Adds the element's own fields to `stats`. Any thread calls it, with no lock held.
    using AddStats = std::function<void(GstStructure *)>;

    // The element owns this object, and its class must have called installProperties().
    ElementCore(GstElement *element, AddStats addStats);
    ElementCore(const ElementCore &) = delete;
    ElementCore &operator=(const ElementCore &) = delete;
    ~ElementCore();

    static void installProperties(GstElementClass *klass);
    static ElementCore &of(gpointer element);

    // Call these from the element's functions of the same names.
    void setContext(GstContext *context) { contexts_.note(element_, context); }
    void start();
    void stop();

    // Warns of a bad setting, from any thread. gst-launch sets properties before there is a bus, so
    // the warning may have to wait until the element starts.
    void warn(const std::string &text);

    SettingsLatch &latch() { return latch_; }
    const Latched<CommonSettings> &settings() const { return settings_; }

    // The rest is for the streaming thread.

    // The first call after start() chooses the device, and may post messages about its context.
    Stream &stream();
    bool hasStream() const { return stream_ != nullptr; }
    ElementRun &run() const { return *run_; }
    // Returns the allocator of the element's own memory, without a new reference.
    GstAllocator *allocator() const { return allocator_.get(); }

private:
    Ref<GstStructure> stats() const;

    GstElement *const element_;
    const AddStats addStats_;
    SettingsLatch latch_;
    Latched<CommonSettings> settings_{latch_};
    ContextTracker contexts_;

    // The object lock guards this group. start() replaces the run and the allocator.
    opencl::Timeout timeout_ = opencl::kDefaultTimeout;
    std::vector<std::string> earlyWarnings_;
    std::shared_ptr<ElementRun> run_ = std::make_shared<ElementRun>();
    Ref<GstAllocator> allocator_;

    std::unique_ptr<Stream> stream_;
};

} // namespace clvideo
