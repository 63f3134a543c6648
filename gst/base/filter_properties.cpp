// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/filter_state.h"
#include "base/property.h"
#include "base/stats.h"

namespace clvideo {
namespace {

enum Property : guint { kBackend = 1, kDevice, kThreads, kTimeout, kStats };

GType backendType()
{
    static constexpr GEnumValue kValues[] = {
        enumValue(Policy::Auto, "auto", "Whichever of the CPU and OpenCL is faster here"),
        enumValue(Policy::Offload, "offload",
                  "OpenCL whenever it works and keeps up, to keep the CPU free"),
        enumValue(Policy::OpenCl, "opencl", "OpenCL, or an error"),
        enumValue(Policy::Cpu, "cpu", "The CPU, with no OpenCL call at all"),
        {},
    };
    return enumType<Policy>("GstClVideoBackend", kValues);
}

void setProperty(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    FilterState &state = stateOf(object);
    if (id == kDevice) {
        guarded(object, [&] { setWhileStopped(object, state.device, value, spec); });
        return;
    }

    const ObjectLock lock(object);
    switch (id) {
    case kBackend:
        state.settings.policy = static_cast<Policy>(g_value_get_enum(value));
        break;
    case kThreads:
        state.settings.threads = g_value_get_uint(value);
        break;
    case kTimeout:
        state.run->timeout = state.timeout = opencl::Timeout(g_value_get_uint(value));
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
    }
}

void getProperty(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    guarded(object, [&] {
        const ObjectLock lock(object);
        const FilterState &state = stateOf(object);
        switch (id) {
        case kBackend:
            g_value_set_enum(value, static_cast<gint>(state.settings.policy));
            break;
        case kDevice:
            g_value_set_string(value, state.device.c_str());
            break;
        case kThreads:
            g_value_set_uint(value, state.settings.threads);
            break;
        case kTimeout:
            g_value_set_uint(value, static_cast<guint>(state.timeout.count()));
            break;
        case kStats: {
            Ref<GstStructure> stats = statsStructure(*state.run);
            if (classOf(object).add_stats)
                classOf(object).add_stats(filterOf(object), stats.get());
            g_value_take_boxed(value, stats.release());
            break;
        }
        default:
            G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
        }
    });
}

} // namespace

void installFilterProperties(GObjectClass *klass)
{
    klass->set_property = setProperty;
    klass->get_property = getProperty;
    g_object_class_install_property(klass, kBackend,
                                    g_param_spec_enum("backend", "Backend",
                                                      "Where frames are processed", backendType(),
                                                      static_cast<gint>(Policy::Auto), kAnyState));
    g_object_class_install_property(
        klass, kDevice,
        g_param_spec_string("device", "Device",
                            "The OpenCL device: gpu, accelerator, cpu, PLATFORM:DEVICE or part of "
                            "its name (empty = the pipeline's choice)",
                            "", kUpToReady));
    g_object_class_install_property(
        klass, kThreads,
        g_param_spec_uint("n-threads", "Threads",
                          "The most threads that the CPU backend uses (0 = one per core)", 0,
                          G_MAXUINT, 0, kAnyState));
    g_object_class_install_property(
        klass, kTimeout,
        g_param_spec_uint("timeout", "Timeout",
                          "Milliseconds that the OpenCL device may go without finishing a command, "
                          "before it counts as hung (0 = no limit)",
                          0, G_MAXUINT, opencl::kDefaultTimeout.count(), kAnyState));
    g_object_class_install_property(
        klass, kStats,
        g_param_spec_boxed(
            "stats", "Statistics",
            "Which backend ran and why, and counts of frames and transfers. The field simd "
            "has Highway's name for the CPU's instruction set: AVX3 is AVX-512",
            GST_TYPE_STRUCTURE, paramFlags(G_PARAM_READABLE)));
}

} // namespace clvideo
