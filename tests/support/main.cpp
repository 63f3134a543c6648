// SPDX-License-Identifier: LGPL-2.1-or-later
#include <gst/gst.h>
#include <gtest/gtest.h>

int main(int argc, char **argv)
{
    testing::InitGoogleTest(&argc, argv);
    // A fork alone would inherit OpenCL without its threads.
    testing::FLAGS_gtest_death_test_style = "threadsafe";
    gst_init(nullptr, nullptr);
    return RUN_ALL_TESTS();
}
