// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstring>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace clvideo {

// The SHA-256 of the parts, as kDigestLength hexadecimal digits.
std::string digest(std::initializer_list<std::string_view> parts);
constexpr size_t kDigestLength = 64;

// Files that save time, and that may vanish or rot. Any thread or process may use them at once.
// Keys are digests.
class Cache {
public:
    // Empty is GST_CLVIDEO_CACHE_DIR, else a folder in the user's cache.
    explicit Cache(const std::string &directory);

    const std::string &directory() const { return directory_; }

    // Empty unless the entry is there, and whole.
    std::optional<std::string> load(const std::string &key) const;
    // What cannot be written lasts as long as this object.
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
    std::string pathOf(const std::string &key) const { return directory_ + "/" + key; }

    const std::string directory_;
    mutable std::mutex mutex_;
    std::map<std::string, std::string> unwritten_;
};

} // namespace clvideo
