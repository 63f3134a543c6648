// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/random.h"

#include <algorithm>
#include <cstring>

namespace clvideo::test {

std::string testSeed()
{
    const char *text = std::getenv("CLVIDEO_TEST_SEED");
    return text ? text : "1";
}

namespace {

std::mt19937_64 seededEngine()
{
    const std::string key =
        testSeed() + testing::UnitTest::GetInstance()->current_test_info()->name();
    std::seed_seq sequence(key.begin(), key.end());
    return std::mt19937_64(sequence);
}

} // namespace

Random::Random()
    : engine_(seededEngine()), trace_(__FILE__, __LINE__, "CLVIDEO_TEST_SEED=" + testSeed())
{
}

void Random::fill(uint8_t *bytes, size_t count)
{
    for (size_t done = 0; done < count; done += sizeof(uint64_t)) {
        const uint64_t bits = engine_();
        std::memcpy(bytes + done, &bits, std::min(sizeof(bits), count - done));
    }
}

} // namespace clvideo::test
