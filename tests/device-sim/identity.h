// SPDX-License-Identifier: LGPL-2.1-or-later
// The simulator can imitate these devices. The facts come from their vendors' documents.
#pragma once

#include "opencl/cl.h"

#include <vector>

namespace clvideo::test {

struct Identity {
    // This says how the device treats a CL_MEM_USE_HOST_PTR buffer.
    enum class HostPointer { UsedIfAligned, Copied };
    enum class Imports { None, External, Arm, Uncached };

    const char *key;
    const char *name;
    const char *vendor;
    const char *profile;
    cl_device_type type;
    cl_uint computeUnits;
    bool sharesRam;
    size_t memory;
    size_t localMemory;
    size_t kernelGroup; // A kernel allows at most this many work-items in a group.
    HostPointer hostPointer;
    std::vector<const char *> lacks; // The device's compiler rejects these words.
    // For these limits, 0 means unlimited.
    int instructions = 0;
    size_t argumentBytes = 0;
    size_t globalSize = 0;
    bool distinctArguments = false;
    Imports imports = Imports::None;
    // Mesa's platform shows the device only if RUSTICL_ENABLE is set.
    bool rusticl = false;
};

// docs/testing.md lists the keys. A null key returns null, and any other name ends the process.
const Identity *identityNamed(const char *key);

} // namespace clvideo::test
