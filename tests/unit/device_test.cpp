// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/device.h"
#include "opencl/error.h"
#include "opencl/ti_start_up.h"
#include "support/folder.h"

#include <dlfcn.h>
#include <glib.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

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
    EXPECT_THROW(opencl::selectDevice(std::vector<opencl::Device>(), ""), opencl::NoDevice);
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

TEST(DeviceChoice, EachFamilyHasItsProfile)
{
    constexpr cl_device_type kGpu = CL_DEVICE_TYPE_GPU;
    for (const auto &[traits, profile] : std::vector<std::pair<opencl::Traits, std::string>>{
             {{"Vivante OpenCL Device", "Vivante Corporation", kGpu, false, true, 4}, "vivante"},
             {{"Vivante OpenCL Device GC7000UL.6204.0000", "Vivante Corporation", kGpu},
              "vivante-gc7000"},
             {{"Mali-G610 MC4 (Panfrost)", "Arm", kGpu, true, true, 4, "rusticl"}, "rusticl"},
             {{"V3D 7.1.7.0", "Broadcom", kGpu, false, true, 1, "rusticl"}, "rusticl"},
             {{"FD630", "Qualcomm", kGpu, true, true, 2, "rusticl"}, "rusticl"},
             {{"AMD Radeon 780M", "AMD", kGpu, true, true, 24, "rusticl"}, "integrated-gpu"},
             {{"TI Multicore C66 DSP", "Texas Instruments", CL_DEVICE_TYPE_ACCELERATOR}, "c66x"},
             {{"Mali-G78", "ARM", kGpu, true, true, 24}, "mali"},
             {{"NVIDIA H100", "NVIDIA Corporation", kGpu, true, false, 132}, "discrete-gpu"},
             {{"Iris Xe", "Intel", kGpu, true, true, 96}, "integrated-gpu"},
             {{"Adreno", "Qualcomm", kGpu, true, true, 2}, "small-gpu"},
             {{"pthread", "AMD", CL_DEVICE_TYPE_CPU}, "cores"}})
        EXPECT_EQ(opencl::profileFor(traits).name, profile);
}

TEST(DeviceChoice, AutoLeavesTheHostsCpuAloneUnlessItIsNamed)
{
    const std::vector<opencl::Device> devices = machine();
    EXPECT_TRUE(opencl::unavailableToAuto(devices[0], ""));
    EXPECT_FALSE(opencl::unavailableToAuto(devices[0], "cpu"));
    EXPECT_FALSE(opencl::unavailableToAuto(devices[1], ""));
    EXPECT_TRUE(opencl::unavailableToAuto(device("0:0", "llvmpipe", CL_DEVICE_TYPE_GPU), ""));
}

void checkTi()
{
    const Folder board;
    const auto write = [&](const std::string &folder, const char *file, const char *text) {
        std::filesystem::create_directories(board.path() + folder);
        std::ofstream(board.path() + folder + file) << text << "\n";
    };
    const auto names = [&](const char *cause) {
        return opencl::tiObstacle(board.path()).find(cause) != std::string::npos;
    };
    EXPECT_EQ(opencl::tiObstacle(board.path()), "");
    dlopen(g_getenv("CLVIDEO_TEST_TI_LIBRARY"), RTLD_NOW | RTLD_GLOBAL);

    EXPECT_TRUE(names("CMEM"));
    write("/dev/", "cmem", "");
    write("/proc/1/", "comm", "init");
    EXPECT_TRUE(names("ti-mctd"));
    write("/proc/7/", "comm", "ti-mctd");
    EXPECT_EQ(opencl::tiObstacle(board.path()), "");

    write("/proc/device-tree/", "compatible", "ti,am5728 ti,dra742 ti,dra7");
    write("/etc/ti-mctd/", "ti_mctd_config.json", R"({"eve-devices-disable" : "0"})");
    EXPECT_TRUE(names("/dev/mem"));
    write("/etc/ti-mctd/", "ti_mctd_config.json", R"({"eve-devices-disable" : "1"})");
    EXPECT_EQ(opencl::tiObstacle(board.path()), "");
    write("/etc/ti-mctd/", "ti_mctd_config.json", "{}");
    write("/dev/", "mem", "");
    EXPECT_EQ(opencl::tiObstacle(board.path()), "");
}

// This runs in its own process, because the library stays loaded.
TEST(TiStartUp, NeedsItsModuleItsDaemonAndPhysicalMemory)
{
    EXPECT_EXIT((checkTi(), std::_Exit(HasFailure() ? 1 : 0)), testing::ExitedWithCode(0), "");
}

} // namespace
} // namespace clvideo::test
