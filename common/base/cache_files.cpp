// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/cache_files.h"

#include "base/cache.h"
#include "base/descriptor.h"

#include <fcntl.h>
#include <glib.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <memory>
#include <tuple>
#include <vector>

namespace clvideo {
namespace {

// Most entries have a few bytes, and each takes a whole block of the disk.
constexpr uint64_t kBlockBytes = 4096;

struct File {
    std::string key;
    uint64_t bytes;
    std::pair<time_t, long> lastUse;
};

std::string pathOf(const std::string &directory, const std::string &key)
{
    return directory + "/" + key;
}

bool isDigest(std::string_view text)
{
    return text.size() == kDigestLength && text.find_first_not_of("0123456789abcdef") == text.npos;
}

bool startsWithDigest(const std::string &path)
{
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    std::array<char, kDigestLength> start{};
    return file && read(file.get(), start.data(), start.size()) > 0 &&
           isDigest({start.data(), start.size()});
}

// Returns the files that may be entries, going by their names and sizes.
std::vector<File> listFiles(const std::string &directory)
{
    std::vector<File> files;
    const std::unique_ptr<GDir, void (*)(GDir *)> listing(g_dir_open(directory.c_str(), 0, nullptr),
                                                          g_dir_close);
    while (const gchar *name = listing ? g_dir_read_name(listing.get()) : nullptr) {
        struct stat status {};
        if (!isDigest(name) || lstat(pathOf(directory, name).c_str(), &status) != 0)
            continue;
        const uint64_t bytes = (status.st_size + kBlockBytes - 1) / kBlockBytes * kBlockBytes;
        if (S_ISREG(status.st_mode) && bytes <= kCacheByteLimit)
            files.push_back({name, bytes, {status.st_mtim.tv_sec, status.st_mtim.tv_nsec}});
    }
    return files;
}

uint64_t bytesOf(const std::vector<File> &files)
{
    uint64_t bytes = 0;
    for (const File &file : files)
        bytes += file.bytes;
    return bytes;
}

} // namespace

std::optional<std::string> readEntry(const std::string &directory, const std::string &key)
{
    const std::string path = pathOf(directory, key);
    gchar *bytes = nullptr;
    gsize size = 0;
    // Opening a FIFO would block for ever.
    if (g_file_test(path.c_str(), G_FILE_TEST_IS_REGULAR))
        g_file_get_contents(path.c_str(), &bytes, &size, nullptr);
    const std::unique_ptr<gchar, void (*)(gpointer)> owned(bytes, g_free);
    if (!bytes || size < kDigestLength)
        return std::nullopt;

    const std::string_view contents(bytes + kDigestLength, size - kDigestLength);
    if (digest({key, contents}) != std::string_view(bytes, kDigestLength))
        return std::nullopt;
    return std::string(contents);
}

bool writeEntry(const std::string &directory, const std::string &key, std::string_view contents)
{
    if (kDigestLength + contents.size() > kCacheByteLimit)
        return false;
    const std::string file = digest({key, contents}).append(contents);
    // The cached binaries are executed, so only this user may have access to the folder.
    return g_mkdir_with_parents(directory.c_str(), 0700) == 0 &&
           g_file_set_contents(pathOf(directory, key).c_str(), file.data(),
                               static_cast<gssize>(file.size()), nullptr);
}

// Many file systems do not keep the time of the last read, so this sets that of the last change.
void markEntryAsUsed(const std::string &directory, const std::string &key)
{
    utimensat(AT_FDCWD, pathOf(directory, key).c_str(), nullptr, 0);
}

// This needs no lock. Processes that trim at once remove the same files, and one that reads a file
// meanwhile gets all of it or nothing.
void trimEntries(const std::string &directory, uint64_t limit, const std::string &kept)
{
    std::vector<File> files = listFiles(directory);
    if (bytesOf(files) <= limit)
        return;
    // Other programs name files by their SHA-256 too, and those must not push our entries out.
    const auto foreign = [&](const File &file) {
        return !startsWithDigest(pathOf(directory, file.key));
    };
    files.erase(std::remove_if(files.begin(), files.end(), foreign), files.end());
    std::sort(files.begin(), files.end(), [](const File &a, const File &b) {
        return std::tie(a.lastUse, a.key) < std::tie(b.lastUse, b.key);
    });

    uint64_t bytes = bytesOf(files);
    for (auto file = files.begin(); file != files.end() && bytes > limit; ++file) {
        // On a board without a clock, the newest entry can have the oldest time.
        if (file->key == kept)
            continue;
        const bool stays = readEntry(directory, file->key) &&
                           unlink(pathOf(directory, file->key).c_str()) != 0 && errno != ENOENT;
        bytes -= stays ? 0 : file->bytes;
    }
}

} // namespace clvideo
