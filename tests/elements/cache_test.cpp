// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests check that the disk cache saves time and never corrupts a picture.
#include "support/fixture.h"

#include <sys/stat.h>

#include <filesystem>
#include <fstream>
#include <future>

namespace clvideo::test {
namespace {

class DiskCache : public ElementTest {
protected:
    // Runs the element as a new process would. Returns how many programs were built from source.
    int run(const std::string &before = "", const std::string &more = "")
    {
        driver().resetCounts();
        {
            const std::string caps = videoCaps("UYVY", 128, 48);
            Harness harness(before + "clyuv2rgb name=it backend=opencl " + more, caps,
                            "video/x-raw");
            const Ref<GstBuffer> in = noise(caps);
            const Ref<GstBuffer> out = harness.process(again(in));
            EXPECT_EQ(conversionError(in, caps, out, harness.outputCaps()), "");
            EXPECT_TRUE(harness.warnings().empty());
        }
        EXPECT_TRUE(driver().awaitIdle());
        return driver().compiled();
    }
};

TEST_F(DiskCache, AWarmStartCompilesNothing)
{
    for (const int compiled : {1, 0}) {
        EXPECT_EQ(run(), compiled);
        // Either way, this process only loads a binary.
        EXPECT_EQ(driver().builds, 1);
        EXPECT_EQ(driver().binaries, 1);
    }
}

TEST_F(DiskCache, ANewDriverGetsNoOldBinary)
{
    run();
    driver().driverRelease = 2;
    EXPECT_EQ(run(), 1);
    EXPECT_EQ(driver().binaries, 0);
}

TEST_F(DiskCache, NoDamagedFileReachesTheDriver)
{
    run();
    const std::vector<std::function<void(std::string &)>> damages = {
        [](std::string &bytes) { bytes.clear(); }, [](std::string &bytes) { bytes.pop_back(); },
        [](std::string &bytes) { bytes.resize(bytes.size() / 2); },
        [](std::string &bytes) { bytes.back() ^= 1; },
        [&](std::string &bytes) { bytes[random.between(0, bytes.size() - 1)] ^= 8; }};
    for (const auto &damage : damages) {
        for (const std::string &path : cache.files()) {
            std::ifstream file(path);
            std::string bytes(std::istreambuf_iterator<char>(file), {});
            damage(bytes);
            std::ofstream(path) << bytes;
        }
        EXPECT_EQ(run(), 1);
        EXPECT_EQ(driver().binaries, 1);
        EXPECT_EQ(driver().unknownBinaries, 0);
    }
    EXPECT_EQ(run(), 0);
}

TEST_F(DiskCache, AFifoInPlaceOfAnEntryIsReplaced)
{
    run();
    for (const std::string &path : cache.files()) {
        std::filesystem::remove(path);
        ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
    }
    EXPECT_EQ(run(), 1);
    EXPECT_EQ(run(), 0);
}

TEST_F(DiskCache, ClcontextNamesTheFolder)
{
    for (const char *more : {"", "device=0:0"}) {
        const Folder other;
        run("clcontext cache-dir=" + other.path() + " ! ", more);
        EXPECT_FALSE(other.files().empty());
        EXPECT_TRUE(cache.files().empty());
    }
}

TEST_F(DiskCache, AFolderThatCannotBeWrittenCostsOnlyTime)
{
    std::ofstream(cache / "file") << "in the way";
    const Variable cacheVariable("GST_CLVIDEO_CACHE_DIR", cache / "file/folder");
    for (int round = 0; round < 2; round++) {
        EXPECT_EQ(run(), 1);
        EXPECT_EQ(driver().binaries, driver().builds);
    }
}

// This runs in its own process, because GLib reads these variables only once.
TEST_F(DiskCache, WorksWithNoHome)
{
    const Variable home("HOME", "");
    const Variable userCache("XDG_CACHE_HOME", "/dev/null/nowhere");
    const Variable driversCache("POCL_CACHE_DIR", cache.path());
    g_unsetenv("HOME");
    const auto homeless = [&] {
        g_unsetenv("GST_CLVIDEO_CACHE_DIR");
        return run() == 1 && !HasFailure();
    };
    EXPECT_EXIT(std::_Exit(homeless() ? 0 : 1), testing::ExitedWithCode(0), "");
}

TEST_F(DiskCache, FourProcessesFillItAtOnce)
{
    if (const char *folder = g_getenv("CLVIDEO_TEST_SHARED_CACHE")) {
        const Variable cacheVariable("GST_CLVIDEO_CACHE_DIR", folder);
        EXPECT_LE(run(), 1);
        return;
    }
    const Variable folder("CLVIDEO_TEST_SHARED_CACHE", cache.path());
    // A child has only this test, which must not fall to another shard.
    const Variable shards("GTEST_TOTAL_SHARDS", "1");
    const Variable shard("GTEST_SHARD_INDEX", "0");
    const std::string self = std::filesystem::read_symlink("/proc/self/exe");
    const auto child = [&] {
        std::array<const char *, 3> words = {self.c_str(), "--gtest_filter=*FourProcesses*"};
        gint status = -1;
        g_spawn_sync(nullptr, const_cast<gchar **>(words.data()), nullptr,
                     G_SPAWN_STDOUT_TO_DEV_NULL, nullptr, nullptr, nullptr, nullptr, &status,
                     nullptr);
        return status;
    };
    std::array<std::future<gint>, 4> children;
    for (std::future<gint> &each : children)
        each = std::async(std::launch::async, child);
    for (std::future<gint> &each : children)
        EXPECT_EQ(each.get(), 0);
    EXPECT_EQ(run(), 0);
    EXPECT_EQ(cache.files().size(),
              3U); // They are a program, its verdict, and the probe's program.
}

} // namespace
} // namespace clvideo::test
