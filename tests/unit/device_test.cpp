// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/device.h"
#include "opencl/error.h"

#include <gtest/gtest.h>

namespace clvideo::test {
namespace {

opencl::Device device(const char *index, const char *name, cl_device_type type)
{
    opencl::Device made;
    made.index = index;
    made.name = name;
    made.type = type;
    return made;
}

std::vector<opencl::Device> machine()
{
    constexpr cl_device_type kCustom = 1 << 4;
    return {device("0:0", "pthread-cortex-a15", CL_DEVICE_TYPE_CPU),
            device("1:0", "TI Multicore C66 DSP", CL_DEVICE_TYPE_ACCELERATOR | kCustom),
            device("2:0", "Vivante OpenCL Device", CL_DEVICE_TYPE_GPU),
            device("2:1", "Mali-T628", CL_DEVICE_TYPE_GPU)};
}

TEST(DeviceChoice, DefaultIsGpuThenAcceleratorThenCpu)
{
    std::vector<opencl::Device> devices = machine();
    EXPECT_EQ(opencl::selectDevice(devices, "").index, "2:0");
    devices.resize(2);
    EXPECT_EQ(opencl::selectDevice(devices, "").index, "1:0");
    devices.resize(1);
    EXPECT_EQ(opencl::selectDevice(devices, "").index, "0:0");
    EXPECT_THROW(opencl::selectDevice({}, ""), opencl::NoDevice);
}

TEST(DeviceChoice, SelectsByTypeIndexOrName)
{
    const std::vector<opencl::Device> devices = machine();
    for (const auto &[selector, index] : {std::pair{"cpu", "0:0"},
                                          {"accelerator", "1:0"},
                                          {"GPU", "2:0"},
                                          {"2:1", "2:1"},
                                          {"c66", "1:0"},
                                          {"Mali", "2:1"}})
        EXPECT_EQ(opencl::selectDevice(devices, selector).index, index) << selector;
}

TEST(DeviceChoice, AMissListsWhatThereIs)
{
    try {
        opencl::selectDevice(machine(), "7:0");
        FAIL();
    } catch (const opencl::DeviceError &error) {
        EXPECT_STREQ(error.what(), "No OpenCL device matches \"7:0\". This machine has 0:0 "
                                   "pthread-cortex-a15, 1:0 TI Multicore C66 DSP, 2:0 Vivante "
                                   "OpenCL Device, 2:1 Mali-T628");
    }
}

} // namespace
} // namespace clvideo::test
