// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/gst.h>

#include <exception>

namespace clvideo {

// Runs the body of a C function. If the body throws, this sets `error` and returns zero or null.
template <typename Body>
auto orError(GError **error, const Body &body) noexcept -> decltype(body())
{
    try {
        return body();
    } catch (const std::exception &failure) {
        g_set_error_literal(error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED, failure.what());
        return {};
    }
}

} // namespace clvideo
