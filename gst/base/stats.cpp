// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/stats.h"

#include "cpu/simd.h"

namespace clvideo {

Ref<GstStructure> statsStructure(const ElementRun &run)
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

} // namespace clvideo
