// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/cache.h"

#include <glib.h>

#include <memory>

namespace clvideo {
namespace {

std::string directoryFor(const std::string &named)
{
    if (!named.empty())
        return named;
    const char *variable = g_getenv("GST_CLVIDEO_CACHE_DIR");
    return variable && *variable ? variable : g_get_user_cache_dir() + std::string("/gst-clvideo");
}

} // namespace

std::string digest(std::initializer_list<std::string_view> parts)
{
    const std::unique_ptr<GChecksum, void (*)(GChecksum *)> sum(g_checksum_new(G_CHECKSUM_SHA256),
                                                                g_checksum_free);
    for (const std::string_view part : parts) {
        const std::string length = std::to_string(part.size()) + ":";
        for (const std::string_view bytes : {std::string_view(length), part}) {
            g_checksum_update(sum.get(), reinterpret_cast<const guchar *>(bytes.data()),
                              static_cast<gssize>(bytes.size()));
        }
    }
    return g_checksum_get_string(sum.get());
}

Cache::Cache(const std::string &directory) : directory_(directoryFor(directory)) {}

// A file holds the digest of its key and contents, and then the contents.
std::optional<std::string> Cache::load(const std::string &key) const
{
    {
        const std::lock_guard lock(mutex_);
        if (const auto found = unwritten_.find(key); found != unwritten_.end())
            return found->second;
    }
    gchar *bytes = nullptr;
    gsize size = 0;
    // Opening a FIFO would block for ever.
    if (g_file_test(pathOf(key).c_str(), G_FILE_TEST_IS_REGULAR))
        g_file_get_contents(pathOf(key).c_str(), &bytes, &size, nullptr);
    const std::unique_ptr<gchar, void (*)(gpointer)> owned(bytes, g_free);
    if (!bytes || size < kDigestLength)
        return std::nullopt;

    const std::string_view contents(bytes + kDigestLength, size - kDigestLength);
    if (digest({key, contents}) != std::string_view(bytes, kDigestLength))
        return std::nullopt;
    return std::string(contents);
}

void Cache::store(const std::string &key, std::string_view contents)
{
    const std::string file = digest({key, contents}).append(contents);
    // The cached binaries are executed, so only this user may have access to the folder.
    const bool written = g_mkdir_with_parents(directory_.c_str(), 0700) == 0 &&
                         g_file_set_contents(pathOf(key).c_str(), file.data(),
                                             static_cast<gssize>(file.size()), nullptr);
    const std::lock_guard lock(mutex_);
    if (written)
        unwritten_.erase(key);
    else
        unwritten_[key] = contents;
}

} // namespace clvideo
