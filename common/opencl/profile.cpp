// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/profile.h"

namespace clvideo::opencl {
namespace {

using Class = DeviceClass;
using Memory = MemoryStrategy;

// Integrated GPUs with fewer compute units than this are those of phones and boards.
constexpr unsigned kLargeGpuComputeUnits = 17;

struct Profiles {
    Profiles()
    {
        vivante.shortKernels = true;
        vivante.wrapsUncached = gc7000.wrapsUncached = true;
        vivante.machineCode = gc7000.machineCode = c66x.machineCode = mali.machineCode = true;
        c66x.distinctArguments = true;
        rusticl.pinsMemory = false;
        // A graphics card moves a frame in the time that a few thread wake-ups take.
        discrete.pollTime = std::chrono::microseconds(400);
    }

    // The CPU reads these drivers' own buffers slowly.
    Profile vivante{"vivante", Memory::Shared, {Class::SmallGpu}};
    Profile gc7000{"vivante-gc7000", Memory::Shared, {Class::SmallGpu, Class::LargeGpu}};
    // These two copy memory that they did not allocate, at every launch.
    Profile c66x{"c66x", Memory::DriverOwned, {Class::Dsp, Class::RowLoop}};
    Profile mali{"mali", Memory::DriverOwned, {Class::SmallGpu, Class::LargeGpu}};
    // On a board, each of Mesa's maps copies the whole buffer, so one transfer each way is the
    // least.
    Profile rusticl{"rusticl", Memory::Discrete, {Class::SmallGpu}};
    Profile discrete{"discrete-gpu", Memory::Discrete, {Class::LargeGpu, Class::SmallGpu}};
    Profile largeGpu{"integrated-gpu", Memory::Shared, {Class::LargeGpu, Class::SmallGpu}};
    Profile smallGpu{"small-gpu", Memory::Shared, {Class::SmallGpu, Class::LargeGpu}};
    Profile cores{"cores", Memory::Shared, {Class::RowLoop, Class::LargeGpu}};
    Profile card{"card", Memory::Discrete, {Class::RowLoop, Class::LargeGpu}};
};

} // namespace

bool Traits::isHostCpu() const
{
    // Mesa's and Intel's emulators run on the CPU, and may claim another type.
    return (type & CL_DEVICE_TYPE_CPU) != 0 || name.find("llvmpipe") != std::string::npos ||
           name.find("FPGA Emulation") != std::string::npos;
}

const Profile &profileFor(const Traits &device)
{
    // They are never destroyed, because other threads may still run during exit.
    static const Profiles &profiles = *new Profiles();
    const auto says = [&](const char *word) {
        return (device.vendor + " " + device.name).find(word) != std::string::npos;
    };
    if (device.platform == kRusticl && (says("Mali") || says("V3D") || says("Qualcomm")))
        return profiles.rusticl;
    if (says("Vivante"))
        return says("GC7000") ? profiles.gc7000 : profiles.vivante;
    if (says("C66"))
        return profiles.c66x;
    if (says("Mali"))
        return profiles.mali;
    if (!(device.type & CL_DEVICE_TYPE_GPU))
        return device.sharesRam ? profiles.cores : profiles.card;
    if (!device.sharesRam)
        return profiles.discrete;
    const bool large = device.fullProfile && device.computeUnits >= kLargeGpuComputeUnits;
    return large ? profiles.largeGpu : profiles.smallGpu;
}

} // namespace clvideo::opencl
