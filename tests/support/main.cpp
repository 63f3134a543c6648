// SPDX-License-Identifier: LGPL-2.1-or-later
#include "device-sim/driver.h"
#include "support/folder.h"

#include <gst/gst.h>
#include <gtest/gtest.h>

int main(int argc, char **argv)
{
    using clvideo::test::driver;
    testing::InitGoogleTest(&argc, argv);
    // A fork alone would inherit OpenCL without its threads.
    testing::FLAGS_gtest_death_test_style = "threadsafe";
    // The processes that tests start cannot remove their own temporary files.
    const clvideo::test::Folder leftovers;
    g_setenv("TMPDIR", leftovers.path().c_str(), TRUE);
    gst_init(nullptr, nullptr);
    driver().strict = true;
    const int status = RUN_ALL_TESTS();
    if (driver().mostInstructions != 0)
        std::cout << "The largest kernel is estimated at " << driver().mostInstructions
                  << " instructions\n";
    return status;
}
