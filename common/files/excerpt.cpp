// SPDX-License-Identifier: LGPL-2.1-or-later
#include "files/excerpt.h"

#include <glib.h>

namespace clvideo::files {

std::string excerpt(std::string_view text, size_t limit)
{
    if (text.size() <= limit)
        return std::string(text);
    // Neither cut may split a character of UTF-8.
    const char *begin = text.data();
    const char *end = begin + text.size();
    const char *headEnd = g_utf8_find_prev_char(begin, begin + limit / 3);
    const char *tail = g_utf8_find_next_char(end - limit / 2, end);
    return std::string(begin, headEnd ? headEnd : begin) + "..." +
           std::string(tail ? tail : end, end);
}

} // namespace clvideo::files
