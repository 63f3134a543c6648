// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/log.h"

#include <atomic>

namespace clvideo::log {
namespace {

std::atomic<const Sink *> currentSink{nullptr};

} // namespace

void setSink(const Sink *sink)
{
    currentSink = sink;
}

bool enabled(Category category)
{
    const Sink *sink = currentSink;
    return sink && sink->enabled(category);
}

void write(Category category, const char *file, const char *function, int line, const char *format,
           ...)
{
    va_list arguments;
    va_start(arguments, format);
    currentSink.load()->write(category, file, function, line, format, arguments);
    va_end(arguments);
}

} // namespace clvideo::log
