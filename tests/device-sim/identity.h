// SPDX-License-Identifier: LGPL-2.1-or-later
// The devices that the simulation can pass for. The facts come from their makers' documents.
#pragma once

#include "opencl/cl.h"

#include <vector>

namespace clvideo::test {

struct Identity {
    // What becomes of a buffer around the user's own memory.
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
    size_t kernelGroup; // The most work-items that a kernel allows.
    HostPointer hostPointer;
    std::vector<const char *> lacks; // Words that its compiler refuses.
    // 0 is no limit.
    int instructions = 0;
    size_t argumentBytes = 0;
    size_t globalSize = 0;
    bool distinctArguments = false;
    Imports imports = Imports::None;
};

// "vivante", "c66x", "mali", "integrated-gpu" or "discrete-gpu". Null gives null, and another name
// ends the process.
const Identity *identityNamed(const char *key);

} // namespace clvideo::test
