// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/cache.h"
#include "base/cache_files.h"
#include "support/folder.h"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>
#include <fstream>
#include <future>

namespace clvideo::test {
namespace {

TEST(Cache, AnEntryIsGoodUnderItsOwnKeyAlone)
{
    const Folder folder;
    const std::string key = digest({"ab", "c"});
    const std::string other = digest({"a", "bc"});
    Cache(folder.path()).store(key, std::string("with\0zero", 9));
    EXPECT_EQ(Cache(folder.path()).load(key), std::string("with\0zero", 9));
    ASSERT_EQ(g_rename((folder / key).c_str(), (folder / other).c_str()), 0);
    EXPECT_EQ(Cache(folder.path()).load(other), std::nullopt);
}

TEST(Cache, AFullDiskLeavesTheOldEntryWhole)
{
    const Folder folder;
    const std::string key = digest({"key"});
    Cache cache(folder.path());
    cache.store(key, "old");

    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit full{100, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &full);
    cache.store(key, std::string(1000, 'x'));
    setrlimit(RLIMIT_FSIZE, &usual);
    static_cast<void>(std::signal(SIGXFSZ, handler));

    EXPECT_EQ(cache.load(key), std::string(1000, 'x'));
    EXPECT_EQ(Cache(folder.path()).load(key), "old");
    EXPECT_EQ(folder.files().size(), 1U);
}

std::string keyOf(int number)
{
    return digest({std::to_string(number)});
}

void setAge(const std::string &path, int hours)
{
    std::filesystem::last_write_time(path, std::filesystem::file_time_type::clock::now() -
                                               std::chrono::hours(hours));
}

uint64_t bytesIn(const Folder &folder)
{
    uint64_t bytes = 0;
    for (const std::string &path : folder.files())
        bytes += std::filesystem::file_size(path);
    return bytes;
}

TEST(Cache, KeepsTheLastUsed256MiB)
{
    const Folder folder;
    Cache cache(folder.path());
    // With its digest, each entry has 32 MiB.
    const std::string contents((32 << 20) - kDigestLength, 'x');
    for (int number = 0; number < 8; number++) {
        cache.store(keyOf(number), contents);
        setAge(folder / keyOf(number), 100 - number);
    }
    EXPECT_EQ(bytesIn(folder), 256U << 20);
    EXPECT_TRUE(cache.load(keyOf(0)));
    cache.store(keyOf(8), "small");

    EXPECT_LE(bytesIn(folder), 256U << 20);
    for (int number = 0; number <= 8; number++)
        EXPECT_EQ(std::filesystem::exists(folder / keyOf(number)), number != 1) << number;
}

TEST(Cache, TrimmingNeitherRemovesNorCountsTheUsersFiles)
{
    const Folder folder;
    const Folder elsewhere;
    Cache(elsewhere.path()).store(keyOf(0), "linked");
    std::filesystem::create_symlink(elsewhere / keyOf(0), folder / keyOf(0));
    std::filesystem::copy_file(elsewhere / keyOf(0), folder / "backup");
    std::filesystem::create_directory(folder / keyOf(1));
    std::ofstream(folder / keyOf(2)) << std::string(100'000, 'x');
    std::ofstream(folder / keyOf(3)) << keyOf(4) << " is a checksum";
    setAge(folder / keyOf(3), 10);
    const size_t theirs = folder.files().size();

    for (const int number : {5, 6, 7}) {
        Cache(folder.path()).store(keyOf(number), "ours");
        setAge(folder / keyOf(number), number);
    }
    trimEntries(folder.path(), 8192, keyOf(7));
    EXPECT_EQ(folder.files().size(), theirs + 2);
    EXPECT_FALSE(readEntry(folder.path(), keyOf(6)));
    trimEntries(folder.path(), 0, "");
    EXPECT_EQ(folder.files().size(), theirs);
}

TEST(Cache, WritersThatTrimAtOnceLeaveWholeEntriesWithinTheLimit)
{
    const Folder folder;
    constexpr uint64_t kLimit = 40960;
    const auto contentsOf = [](int number) {
        return std::string(4096 - kDigestLength, static_cast<char>(number));
    };
    const auto write = [&](int first) {
        for (int number = first; number < 200; number += 4) {
            EXPECT_TRUE(writeEntry(folder.path(), keyOf(number), contentsOf(number)));
            trimEntries(folder.path(), kLimit, keyOf(number));
            EXPECT_EQ(readEntry(folder.path(), keyOf(number - 1)).value_or(contentsOf(number - 1)),
                      contentsOf(number - 1));
        }
    };
    std::vector<std::future<void>> writers;
    for (const int first : {0, 1, 2, 3})
        writers.push_back(std::async(std::launch::async, write, first));
    writers.clear();
    EXPECT_LE(bytesIn(folder), kLimit);
    EXPECT_GT(bytesIn(folder), 0U);
}

} // namespace
} // namespace clvideo::test
