// SPDX-License-Identifier: LGPL-2.1-or-later
#include "device-sim/identity.h"

#include <glib.h>

namespace clvideo::test {

const Identity *identityNamed(const char *key)
{
    using Pointer = Identity::HostPointer;
    constexpr size_t kMiB = 1 << 20;
    constexpr cl_device_type kCustom = 1 << 4;
    static const auto &identities = *new std::vector<Identity>{
        {"vivante",
         "Simulated Vivante OpenCL Device",
         "Vivante Corporation",
         "EMBEDDED_PROFILE",
         CL_DEVICE_TYPE_GPU,
         4,
         true,
         96 * kMiB,
         1024,
         176,
         Pointer::UsedIfAligned,
         {"long", "ulong", "double", "half", "atomic_\\w+", "atom_\\w+", "inline", "__attribute__"},
         512,
         256,
         65535,
         false,
         Identity::Imports::Uncached},
        {"c66x",
         "Simulated TI Multicore C66 DSP",
         "Texas Instruments, Inc.",
         "FULL_PROFILE",
         CL_DEVICE_TYPE_ACCELERATOR | kCustom,
         2,
         true,
         160 * kMiB,
         128 << 10,
         1,
         Pointer::Copied,
         {"barrier", "image2d_t"},
         0,
         0,
         0,
         true},
        {"mali",
         "Simulated Mali-T628",
         "ARM",
         "FULL_PROFILE",
         CL_DEVICE_TYPE_GPU,
         4,
         true,
         1024 * kMiB,
         32 << 10,
         64,
         Pointer::Copied,
         {},
         0,
         0,
         0,
         false,
         Identity::Imports::Arm},
        {"integrated-gpu",
         "Simulated integrated GPU",
         "Nobody",
         "FULL_PROFILE",
         CL_DEVICE_TYPE_GPU,
         24,
         true,
         2048 * kMiB,
         64 << 10,
         256,
         Pointer::UsedIfAligned,
         {},
         0,
         0,
         0,
         false,
         Identity::Imports::External},
        {"discrete-gpu",
         "Simulated graphics card",
         "Nobody",
         "FULL_PROFILE",
         CL_DEVICE_TYPE_GPU,
         32,
         false,
         2048 * kMiB,
         48 << 10,
         256,
         Pointer::Copied,
         {}},
    };
    if (!key)
        return nullptr;
    for (const Identity &identity : identities) {
        if (g_str_equal(key, identity.key))
            return &identity;
    }
    g_error("no simulated device is called \"%s\"", key);
}

} // namespace clvideo::test
