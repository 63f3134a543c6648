// SPDX-License-Identifier: LGPL-2.1-or-later
// The intercepted calls share these helpers.
#pragma once

#include "device-sim/driver.h"

#include <dlfcn.h>

#include <thread>

// REAL gives the ICD loader's function of this name.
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

// Counts the reference to a command's event, and adds `extra` to the duration that it reports.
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

// Returns true if a kernel may use the buffer now. Counts the copies that the device would make.
bool admitToKernel(cl_mem buffer);

} // namespace clvideo::test
