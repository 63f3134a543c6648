// SPDX-License-Identifier: LGPL-2.1-or-later
#include "files/text_file.h"

#include <glib.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <stdexcept>

namespace clvideo::files {

size_t requireRegularFile(const std::string &path)
{
    struct stat status = {};
    if (stat(path.c_str(), &status) != 0)
        throw std::runtime_error(g_strerror(errno));
    if (S_ISDIR(status.st_mode))
        throw std::runtime_error(g_strerror(EISDIR));
    if (!S_ISREG(status.st_mode))
        throw std::runtime_error("it is not a regular file");
    return static_cast<size_t>(std::min<guint64>(status.st_size, SIZE_MAX));
}

std::string readText(const std::string &path)
{
    const size_t expected = requireRegularFile(path);
    // Files of the kernel, such as those in /proc, also have no size, and some of them never end.
    if (expected == 0)
        throw std::runtime_error("it is empty");
    if (expected > kMaxTextBytes)
        throw std::runtime_error("it is larger than the limit of " +
                                 std::to_string(kMaxTextBytes >> 20) + " MiB");

    gchar *contents = nullptr;
    gsize size = 0;
    GError *error = nullptr;
    if (!g_file_get_contents(path.c_str(), &contents, &size, &error)) {
        const std::unique_ptr<GError, decltype(&g_error_free)> owned(error, g_error_free);
        throw std::runtime_error(owned->message);
    }
    const std::unique_ptr<gchar, decltype(&g_free)> bytes(contents, g_free);
    return {bytes.get(), size};
}

} // namespace clvideo::files
