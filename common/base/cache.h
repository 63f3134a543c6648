// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstring>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace clvideo {

// Returns the SHA-256 of the parts, as kDigestLength hexadecimal digits.
std::string digest(std::initializer_list<std::string_view> parts);
constexpr size_t kDigestLength = 64;

// A folder of files that only save time, and may be deleted or damaged at any moment. Any number of
// threads and processes may use it at once. Keys come from digest(). Storing an entry removes
// the least recently used ones that no longer fit: see base/cache_files.h.
class Cache {
public:
    // An empty name means GST_CLVIDEO_CACHE_DIR, or else a folder in the user's cache.
    explicit Cache(const std::string &directory);

    const std::string &directory() const { return directory_; }

    // Returns nothing if the entry is missing or damaged.
    std::optional<std::string> load(const std::string &key) const;
    // An entry that cannot be written stays in memory for as long as this object lives.
    void store(const std::string &key, std::string_view contents);

    template <typename Record>
    std::optional<Record> loadRecord(const std::string &key) const
    {
        const std::optional<std::string> bytes = load(key);
        if (!bytes || bytes->size() != sizeof(Record))
            return std::nullopt;
        Record record;
        std::memcpy(&record, bytes->data(), sizeof record);
        return record;
    }

    template <typename Record>
    void storeRecord(const std::string &key, const Record &record)
    {
        static_assert(std::is_trivially_copyable_v<Record>);
        store(key, {reinterpret_cast<const char *>(&record), sizeof record});
    }

private:
    const std::string directory_;
    mutable std::mutex mutex_;
    std::map<std::string, std::string> unwritten_;
};

} // namespace clvideo
