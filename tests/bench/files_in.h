// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/ref.h"

#include <set>
#include <stdexcept>
#include <string>

namespace clvideo::bench {

// Returns the names in a folder. Throws if it cannot be read.
inline std::set<std::string> filesIn(const std::string &folder)
{
    GError *error = nullptr;
    const std::unique_ptr<GDir, decltype(&g_dir_close)> directory(
        g_dir_open(folder.c_str(), 0, &error), g_dir_close);
    if (!directory)
        throw std::runtime_error(Ref<GError>(error)->message);
    std::set<std::string> names;
    while (const gchar *name = g_dir_read_name(directory.get()))
        names.insert(name);
    return names;
}

} // namespace clvideo::bench
