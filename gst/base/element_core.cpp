// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/element_core.h"

#include "base/exit_guard.h"
#include "base/messages.h"
#include "base/property.h"
#include "cpu/simd.h"
#include "memory/memory.h"

namespace clvideo {
namespace {

constexpr const char *kCoreKey = "clvideo-core";

Ref<GstStructure> statsOf(const ElementRun &run)
{
    const Statistics::Frames frames = run.statistics.frames();
    Ref<GstStructure> stats(gst_structure_new_empty("clvideo-stats"));
    const auto text = [&](const char *name, const char *value) {
        const Ref<gchar> valid(g_utf8_make_valid(value, -1));
        gst_structure_set(stats.get(), name, G_TYPE_STRING, valid.get(), nullptr);
    };
    const auto count = [&](const char *name, guint64 value) {
        gst_structure_set(stats.get(), name, G_TYPE_UINT64, value, nullptr);
    };

    text("backend", frames.backend == Backend::Cpu ? "cpu" : "opencl");
    text("device", frames.device.c_str());
    text("reason", frames.reason.c_str());
    text("profile", frames.profile.c_str());
    text("kernel-shape", frames.shape.c_str());
    text("plan", frames.plan.c_str());
    gst_structure_set(stats.get(), "settled", G_TYPE_BOOLEAN, gboolean{frames.settled}, nullptr);
    count("cpu-time", static_cast<guint64>(frames.cpuMs * GST_MSECOND));
    count("opencl-time", static_cast<guint64>(frames.openClMs * GST_MSECOND));
    text("simd", cpu::simdTargetName());
    text("import-route", nameOf(frames.route));
    count("frames-cpu", frames.onCpu);
    count("frames-opencl", frames.onOpenCl);
    count("frames-dropped", frames.dropped);
    count("uploads", run.transfers.uploads);
    count("downloads", run.transfers.downloads);
    count("host-copies", run.transfers.hostCopies);
    count("imports", run.transfers.imports);
    return stats;
}

} // namespace

ElementCore::ElementCore(GstElement *element, AddStats addStats)
    : element_(element), addStats_(std::move(addStats)), latch_(element)
{
    guardExitOnMainThread();
    g_object_set_data(G_OBJECT(element), kCoreKey, this);
}

ElementCore::~ElementCore()
{
    guardExitOnMainThread();
}

ElementCore &ElementCore::of(gpointer element)
{
    return *static_cast<ElementCore *>(g_object_get_data(G_OBJECT(element), kCoreKey));
}

void ElementCore::installProperties(GstElementClass *klass)
{
    const Properties<CommonSettings> properties(
        klass, [](GObject * element) -> auto & { return of(element).settings_; });
    properties.add(
        enumSpec("backend", "Backend", "Where frames are processed", Policy::Auto,
                 enumType("GstClVideoBackend",
                          {{Policy::Auto, "auto", "Whichever of the CPU and OpenCL is faster here"},
                           {Policy::Offload, "offload",
                            "OpenCL whenever it works and keeps up, to keep the CPU free"},
                           {Policy::OpenCl, "opencl", "OpenCL, or an error"},
                           {Policy::Cpu, "cpu", "The CPU, with no OpenCL call at all"}})),
        &CommonSettings::policy);
    properties.add(g_param_spec_string("device", "Device",
                                       "The OpenCL device: gpu, accelerator, cpu, PLATFORM:DEVICE "
                                       "or part of its name (empty = the pipeline's choice)",
                                       "", kUpToReady),
                   &CommonSettings::device);
    properties.addUint("n-threads", "Threads",
                       "The most threads that the CPU backend uses (0 = one per core)", 0,
                       G_MAXUINT, &CommonSettings::threads);
    // This is not latched, because other threads wait for the device too, when they map a frame.
    installProperty(
        klass,
        g_param_spec_uint("timeout", "Timeout",
                          "Milliseconds that the OpenCL device may go without finishing a command, "
                          "before it counts as hung (0 = no limit)",
                          0, G_MAXUINT, opencl::kDefaultTimeout.count(), kAnyState),
        [](GObject *element, GValue *value) {
            const ObjectLock lock(element);
            setValue(value, of(element).timeout_.count());
        },
        [](GObject *element, const GValue *value) {
            ElementCore &core = of(element);
            const ObjectLock lock(element);
            core.run_->timeout = core.timeout_ = opencl::Timeout(g_value_get_uint(value));
        });
    installProperty(
        klass,
        g_param_spec_boxed(
            "stats", "Statistics",
            "Which backend ran and why, and counts of frames and transfers. The field simd "
            "has Highway's name for the CPU's instruction set: AVX3 is AVX-512",
            GST_TYPE_STRUCTURE, paramFlags(G_PARAM_READABLE)),
        [](GObject *element, GValue *value) {
            g_value_take_boxed(value, of(element).stats().release());
        });
}

Ref<GstStructure> ElementCore::stats() const
{
    Ref<GstStructure> stats = [&] {
        const ObjectLock lock(element_);
        return statsOf(*run_);
    }();
    addStats_(stats.get());
    return stats;
}

void ElementCore::start()
{
    std::vector<std::string> warnings;
    {
        const ObjectLock lock(element_);
        run_ = std::make_shared<ElementRun>();
        run_->name = GST_OBJECT_NAME(element_);
        run_->timeout = timeout_;
        allocator_ = newAllocator(run_);
        warnings.swap(earlyWarnings_);
    }
    for (const std::string &text : warnings)
        postBadSetting(element_, text);
}

void ElementCore::stop()
{
    stream_.reset();
    stopRecycling(allocator_.get());
}

void ElementCore::warn(const std::string &text)
{
    {
        // A stopped pipeline has a bus, but may be flushing it.
        const ObjectLock lock(element_);
        if (GST_STATE(element_) == GST_STATE_NULL || !GST_ELEMENT_BUS(element_)) {
            earlyWarnings_.push_back(text);
            return;
        }
    }
    postBadSetting(element_, text);
}

Stream &ElementCore::stream()
{
    if (!stream_) {
        stream_ = std::make_unique<Stream>(
            element_, contexts_.chooseDevice(element_, settings_.latest().device), run_);
    }
    return *stream_;
}

} // namespace clvideo
