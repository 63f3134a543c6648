// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests give the helper a compiler that misbehaves. Those that set a fault run in their own
// process, because a helper keeps the environment that it started with.
#include "base/cache.h"
#include "device-sim/driver.h"
#include "opencl/device.h"
#include "opencl/helper_builds.h"
#include "support/environment.h"
#include "support/folder.h"

#include <gtest/gtest.h>

namespace clvideo::test {
namespace {

class HelperBuilds : public testing::Test {
protected:
    opencl::HelperBuild job(const std::string &options) const
    {
        const opencl::Device device = opencl::findDevice(opencl::DeviceSelector(""));
        return {{"__kernel void first(__global int *out) { *out = VALUE; }", options,
                 digest({options})},
                device.name,
                device.identity,
                cache.path(),
                opencl::Timeout(1)};
    }

    static std::string failureOf(const opencl::HelperBuild &build)
    try {
        opencl::buildInHelper(build, neverCancelled);
        return "";
    } catch (const opencl::DeviceError &error) {
        return error.what();
    }

    // Only the programs with VALUE=1 meet the fault.
    void expectFailure(const char *action, const char *words, bool stored) const
    {
        const Variable fault("CLVIDEO_SIM_FAULT", std::string("later-build:") + action);
        const Variable only("CLVIDEO_SIM_FAULT_OPTION", "VALUE=1");
        opencl::HelperBuild bad = job("-DVALUE=1");
        if (g_str_equal(action, "hang"))
            bad.limit = std::chrono::seconds(1);
        for (int round = 0; round < 2; round++)
            EXPECT_NE(failureOf(bad).find(words), std::string::npos) << failureOf(bad);
        EXPECT_EQ(driver().compiled(), 1);
        EXPECT_EQ(cache.files().size(), stored ? 1U : 0U);

        if (g_str_equal(action, "hang")) {
            bad.timeout = std::chrono::seconds(2);
            EXPECT_NE(failureOf(bad).find("hung for 2 s"), std::string::npos);
        }

        const opencl::HelperBuild good = job("-DVALUE=2");
        const std::string binary = opencl::buildInHelper(good, neverCancelled);
        EXPECT_FALSE(binary.empty());
        EXPECT_EQ(Cache(cache.path()).load(good.recipe.key), binary);
        EXPECT_EQ(driver().builds, 0);
        std::_Exit(HasFailure() ? 1 : 0);
    }

    const Folder cache;
};

TEST_F(HelperBuilds, AHangIsRememberedAndCostsOnlyThatProgram)
{
    EXPECT_EXIT(expectFailure("hang", "hung for 1 s", true), testing::ExitedWithCode(0), "");
}

TEST_F(HelperBuilds, AKillFromOutsideIsForgottenWithTheProcess)
{
    EXPECT_EXIT(expectFailure("killed", "ended by a signal", false), testing::ExitedWithCode(0),
                "");
}

TEST_F(HelperBuilds, ADriverThatCrashesAsItStartsIsAnErrorThatPasses)
{
    const auto check = [&] {
        const opencl::HelperBuild build = job("-DVALUE=4");
        {
            const Variable fault("CLVIDEO_SIM_FAULT", "start:crash");
            EXPECT_NE(failureOf(build).find("while it listed the devices"), std::string::npos);
        }
        EXPECT_FALSE(opencl::buildInHelper(build, neverCancelled).empty());
        std::_Exit(HasFailure() ? 1 : 0);
    };
    EXPECT_EXIT(check(), testing::ExitedWithCode(0), "");
}

TEST_F(HelperBuilds, ACompilersErrorArrivesWholeAndIsNotStored)
{
    const std::string failure = failureOf(job("-DOTHER=1"));
    EXPECT_NE(failure.find("CL_BUILD_PROGRAM_FAILURE (-11)\n"), std::string::npos) << failure;
    EXPECT_NE(failure.find("VALUE"), std::string::npos) << failure;
    EXPECT_TRUE(cache.files().empty());
}

TEST_F(HelperBuilds, AnotherVersionOfTheDriverBuildsNothing)
{
    driver().resetCounts();
    opencl::HelperBuild build = job("-DVALUE=3");
    build.deviceIdentity += "newer";
    EXPECT_EQ(opencl::buildInHelper(build, neverCancelled), "");
    EXPECT_EQ(driver().compiled(), 0);
}

} // namespace
} // namespace clvideo::test
