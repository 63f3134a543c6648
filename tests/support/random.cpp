// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/random.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <fstream>

namespace clvideo::test {
namespace {

// Most fixtures have a Random, so only drawing from it counts as a use.
std::atomic<bool> seedIsUsed;

void noteUse()
{
    // A stronger order would hide races from ThreadSanitizer.
    seedIsUsed.store(true, std::memory_order_relaxed);
}

class RandomLog final : public testing::EmptyTestEventListener {
public:
    explicit RandomLog(const char *path) : path_(path) {}

    void OnTestEnd(const testing::TestInfo &test) override
    {
        if (seedIsUsed.exchange(false)) {
            std::ofstream(path_, std::ios::app) << test.test_suite_name() << "." << test.name()
                                                << " " << test.result()->elapsed_time() << "\n";
        }
    }

private:
    const std::string path_;
};

std::string seedText()
{
    const char *text = std::getenv("CLVIDEO_TEST_SEED");
    return text ? text : "1";
}

std::mt19937_64 seededEngine()
{
    const std::string key =
        seedText() + testing::UnitTest::GetInstance()->current_test_info()->name();
    std::seed_seq sequence(key.begin(), key.end());
    return std::mt19937_64(sequence);
}

} // namespace

std::string testSeed()
{
    noteUse();
    return seedText();
}

void logRandomTests()
{
    if (const char *path = std::getenv("CLVIDEO_TEST_RANDOM_LOG")) {
        testing::UnitTest::GetInstance()->listeners().Append(new RandomLog(path));
        // The processes that a test starts are not tests of their own.
        unsetenv("CLVIDEO_TEST_RANDOM_LOG");
    }
}

Random::Random()
    : engine_(seededEngine()), trace_(__FILE__, __LINE__, "CLVIDEO_TEST_SEED=" + seedText())
{
}

int Random::between(int low, int high)
{
    noteUse();
    return std::uniform_int_distribution(low, high)(engine_);
}

void Random::fill(uint8_t *bytes, size_t count)
{
    noteUse();
    for (size_t done = 0; done < count; done += sizeof(uint64_t)) {
        const uint64_t bits = engine_();
        std::memcpy(bytes + done, &bits, std::min(sizeof(bits), count - done));
    }
}

} // namespace clvideo::test
