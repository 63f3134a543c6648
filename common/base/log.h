// SPDX-License-Identifier: LGPL-2.1-or-later
// The debug log. The engine does not know GStreamer, so the plugin connects this to GST_DEBUG.
#pragma once

#include <glib.h>

namespace clvideo::log {

enum class Category { Negotiation, Allocation, Imports, Kernels, Backend };

struct Sink {
    bool (*enabled)(Category category);
    void (*write)(Category category, const char *file, const char *function, int line,
                  const char *format, va_list arguments);
};

// The sink must have static storage. Without one, nothing is logged.
void setSink(const Sink *sink);

bool enabled(Category category);
void write(Category category, const char *file, const char *function, int line, const char *format,
           ...) G_GNUC_PRINTF(5, 6);

} // namespace clvideo::log

// Logs one decision, as printf would. The arguments are not evaluated while the category is off.
#define CLVIDEO_LOG(category, ...)                                                                 \
    do {                                                                                           \
        if (::clvideo::log::enabled(::clvideo::log::Category::category))                           \
            ::clvideo::log::write(::clvideo::log::Category::category, __FILE__, __func__,          \
                                  __LINE__, __VA_ARGS__);                                          \
    } while (false)
