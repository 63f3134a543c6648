// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/cache.h"

#include "base/cache_files.h"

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

std::optional<std::string> Cache::load(const std::string &key) const
{
    {
        const std::lock_guard lock(mutex_);
        if (const auto found = unwritten_.find(key); found != unwritten_.end())
            return found->second;
    }
    std::optional<std::string> contents = readEntry(directory_, key);
    if (contents)
        markEntryAsUsed(directory_, key);
    return contents;
}

void Cache::store(const std::string &key, std::string_view contents)
{
    const bool written = writeEntry(directory_, key, contents);
    // This comes second, so that the last of several writers sees all the new entries.
    if (written)
        trimEntries(directory_, kCacheByteLimit, key);
    const std::lock_guard lock(mutex_);
    if (written)
        unwritten_.erase(key);
    else
        unwritten_[key] = contents;
}

} // namespace clvideo
