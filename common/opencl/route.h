// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>
#include <cstddef>

namespace clvideo {

// The ways by which an input frame can reach the backend.
enum class Route {
    None,
    Host,   // The CPU read it where it lay.
    Pool,   // The device used our own memory.
    Upload, // Someone else's memory was sent to a discrete device.
    Copy,   // Someone else's memory was copied for a device that shares RAM.
    // The device used someone else's memory in place. See imports.cpp.
    ExternalMemory,
    ArmImport,
    VivanteWrap,
    HostPointer,
};

inline const char *nameOf(Route route)
{
    constexpr std::array kNames = {"none",       "host",         "pool",
                                   "upload",     "copy",         "external-memory",
                                   "arm-import", "vivante-wrap", "host-pointer"};
    return kNames.at(static_cast<size_t>(route));
}

} // namespace clvideo
