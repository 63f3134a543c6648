// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/cache.h"
#include "support/folder.h"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>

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

} // namespace
} // namespace clvideo::test
