// SPDX-License-Identifier: LGPL-2.1-or-later
#include "device-sim/driver.h"
#include "support/filter.h"
#include "support/folder.h"
#include "support/random.h"

#include <gst/gst.h>
#include <gtest/gtest.h>

namespace {

// A rig's filter goes stale when a test is renamed, and GoogleTest would not say so.
bool filterIsSound()
{
    const testing::UnitTest &tests = *testing::UnitTest::GetInstance();
    std::vector<std::string> names;
    for (int at = 0; at < tests.total_test_suite_count(); at++) {
        const testing::TestSuite &suite = *tests.GetTestSuite(at);
        for (int index = 0; index < suite.total_test_count(); index++)
            names.push_back(std::string(suite.name()) + "." + suite.GetTestInfo(index)->name());
    }
    const auto idle = clvideo::test::idlePatterns(testing::FLAGS_gtest_filter, names);
    for (const std::string &pattern : idle)
        std::cerr << "The filter's pattern \"" << pattern << "\" selects no test\n";
    return idle.empty();
}

} // namespace

int main(int argc, char **argv)
{
    using clvideo::test::driver;
    testing::InitGoogleTest(&argc, argv);
    if (!filterIsSound())
        return EXIT_FAILURE;
    clvideo::test::logRandomTests();
    // A fork alone would inherit OpenCL without its threads.
    testing::FLAGS_gtest_death_test_style = "threadsafe";
    // The processes that tests start cannot remove their own temporary files.
    const clvideo::test::Folder leftovers;
    g_setenv("TMPDIR", leftovers.path().c_str(), TRUE);
    gst_init(nullptr, nullptr);
    g_setenv("CLVIDEO_SIM_STRICT", "1", TRUE);
    g_setenv("CLVIDEO_SIM_BUILD_LOG", (leftovers / "builds").c_str(), TRUE);
    driver().strict = true;
    const int status = RUN_ALL_TESTS();
    if (driver().mostInstructions != 0)
        std::cout << "The largest kernel is estimated at " << driver().mostInstructions
                  << " instructions\n";
    return status;
}
