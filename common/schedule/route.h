// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

namespace clvideo {

// How an input frame reached the backend.
enum class Route {
    None,
    Host,   // The CPU read it where it lay.
    Pool,   // The device used our own memory.
    Upload, // Someone else's memory was sent to a discrete device.
    Copy,   // Someone else's memory was copied for a device that shares RAM.
};

} // namespace clvideo
