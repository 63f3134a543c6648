// SPDX-License-Identifier: LGPL-2.1-or-later
// Builds kernels for the first GPU, so that its compiler prints their statistics. Each line of the
// input has a file, a kernel's name and the build options. The answer ends with "done" or "failed".
#define CL_TARGET_OPENCL_VERSION 110
#include <CL/cl.h>
#include <fcntl.h>

#include <array>
#include <fstream>
#include <iostream>

namespace {

bool build(cl_context context, cl_device_id device, const std::string &path,
           const std::string &name, const std::string &options)
{
    std::ifstream file(path);
    const std::string source(std::istreambuf_iterator<char>(file), {});
    const char *text = source.c_str();
    cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    cl_kernel kernel = nullptr;
    if (clBuildProgram(program, 1, &device, options.c_str(), nullptr, nullptr) == CL_SUCCESS) {
        kernel = clCreateKernel(program, name.c_str(), nullptr);
    } else {
        std::array<char, 1 << 16> log{};
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, log.size() - 1, log.data(),
                              nullptr);
        std::cerr << log.data() << "\n";
    }
    const bool built = kernel && clReleaseKernel(kernel) == CL_SUCCESS;
    clReleaseProgram(program);
    return built;
}

} // namespace

// Rusticl uploads a kernel's constant data, and waits for a fence. The drm-shim cannot export one,
// and Rusticl would abort. So this replaces libdrm's function, with a file that is always ready.
extern "C" int drmSyncobjExportSyncFile(int /*device*/, unsigned /*handle*/, int *file)
{
    *file = open("/dev/null", O_RDONLY | O_CLOEXEC);
    return 0;
}

int main()
{
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    if (clGetPlatformIDs(1, &platform, nullptr) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, nullptr) != CL_SUCCESS) {
        std::cerr << "There is no GPU\n";
        return 1;
    }
    std::array<char, 256> deviceName{};
    clGetDeviceInfo(device, CL_DEVICE_NAME, deviceName.size() - 1, deviceName.data(), nullptr);
    std::cerr << deviceName.data() << "\ndone\n";

    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    std::string path;
    std::string name;
    for (std::string options; std::getline(std::cin >> path >> name, options);) {
        const bool built = build(context, device, path, name, options);
        std::cout.flush();
        std::cerr << (built ? "\ndone\n" : "\nfailed\n");
    }
}
