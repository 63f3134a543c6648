// SPDX-License-Identifier: LGPL-2.1-or-later
// The files in a Cache's folder. Each is named by its key. It holds the digest of its key and
// contents, and then the contents. The folder may also hold any files of the user's.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clvideo {

constexpr uint64_t kCacheByteLimit = uint64_t{256} << 20;

// Returns nothing if the entry is missing or damaged.
std::optional<std::string> readEntry(const std::string &directory, const std::string &key);
// Returns false if the entry cannot be written, or is larger than a whole cache may be.
bool writeEntry(const std::string &directory, const std::string &key, std::string_view contents);
void markEntryAsUsed(const std::string &directory, const std::string &key);

// Removes the entries that were used longest ago, until the others fit into `limit` bytes of the
// disk. It never removes the entry `kept`, or a file whose digest does not prove it to be an entry.
void trimEntries(const std::string &directory, uint64_t limit, const std::string &kept);

} // namespace clvideo
