// SPDX-License-Identifier: LGPL-2.1-or-later
// What the layer's calls share.
#pragma once

#include "device-sim/driver.h"

#include <dlfcn.h>

#include <thread>

// The loader's own function of this name.
#define REAL(function)                                                                             \
    ([] {                                                                                          \
        static const auto real =                                                                   \
            reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function));                  \
        return real;                                                                               \
    }())

namespace clvideo::test {

// Counts the reference to a new object.
template <typename Handle>
Handle held(Handle made)
{
    driver().references += made != nullptr;
    return made;
}

// Counts the reference to a command's event, whose times will show it to have taken `extra` more.
cl_int enqueued(cl_int result, const cl_event *event, std::chrono::nanoseconds extra = {});

template <typename Handle>
Handle refuse(cl_int code, cl_int *error)
{
    if (error)
        *error = code;
    return nullptr;
}

inline cl_int failureOr(cl_int code)
{
    return driver().lost ? CL_DEVICE_NOT_AVAILABLE : code;
}

inline void dawdle(int milliseconds)
{
    std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
}

// Whether a kernel may have the buffer now. Counts the copies that the device would make for it.
bool admitToKernel(cl_mem buffer);

} // namespace clvideo::test
