// SPDX-License-Identifier: LGPL-2.1-or-later
// The doctor takes its measurements at different moments, so they can disagree on a busy machine.
#include "doctor/verdict.h"

#include <gtest/gtest.h>

namespace clvideo::test {
namespace {

using doctor::Timing;
using doctor::Verdict;

// Times are in milliseconds.
Verdict judge(double cpuFrame, const Timing &device, double copy)
{
    constexpr size_t kBytes = 1000000;
    return doctor::judge({0, 0, 0, cpuFrame}, device, {"device", 0.01, 1000 * kBytes / copy},
                         kBytes);
}

Timing kernelsOnly(double time)
{
    return {0, time, 0, time};
}

TEST(Verdict, ComparesTheKernelsWithACopy)
{
    EXPECT_EQ(
        judge(6, kernelsOnly(3), 1).text,
        "Use OpenCL: it is 2.0 times as fast as the CPU. On the device, arithmetic is the "
        "limit: the kernels take 3.00 ms, and just copying the same bytes would take 1.00 ms.");
    EXPECT_STREQ(judge(6, kernelsOnly(3), 2).limit, "memory");
}

TEST(Verdict, ACopyIsNeverSaidToBeSlowerThanTheKernels)
{
    EXPECT_EQ(judge(2.1, kernelsOnly(1.05), 1.54).text,
              "Use OpenCL: it is 2.0 times as fast as the CPU. On the device, memory is the limit: "
              "the kernels take 1.05 ms, which is as fast as just copying the same bytes.");
}

TEST(Verdict, MemoryIsTooSlowOnlyWhereTheCpuWins)
{
    for (const auto &[kernel, backend] : {std::pair{1.0, "opencl"}, {2.0, "auto"}, {6.0, "cpu"}}) {
        const Verdict verdict = judge(2, kernelsOnly(kernel), 5);
        EXPECT_STREQ(verdict.backend, backend);
        EXPECT_EQ(verdict.text.find("too slow") != std::string::npos, kernel == 6) << verdict.text;
    }
}

TEST(Verdict, APartIsNeverMoreThanTheWholeFrame)
{
    const Verdict verdict = judge(1, {2, 1, 2, 3.5}, 0.1);
    EXPECT_STREQ(verdict.limit, "transfers");
    EXPECT_NE(verdict.text.find(" 80% "), std::string::npos) << verdict.text;
}

} // namespace
} // namespace clvideo::test
