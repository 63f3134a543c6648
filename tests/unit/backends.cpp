// SPDX-License-Identifier: LGPL-2.1-or-later
#include "unit/backends.h"

#include "cpu/row_bands.h"
#include "cpu/simd.h"
#include "device-sim/driver.h"
#include "opencl/builder.h"
#include "reference/pixels.h"
#include "schedule/device_runner.h"

#include <glib.h>
#include <hwy/targets.h>

namespace clvideo::test {

using opencl::DeviceClass;
using opencl::MemoryStrategy;
using FramePointer = std::shared_ptr<Frame>;

namespace {

// Highway does not report that a Cortex-A9 supports the only target that is built for it.
std::vector<int64_t> runnableTargets()
{
    constexpr int64_t kBuilt = HWY_TARGETS;
    return kBuilt == HWY_STATIC_TARGET ? std::vector{kBuilt} : hwy::SupportedAndGeneratedTargets();
}

// Returns a number that follows the seed, and rises by one with each test of a suite.
size_t turn()
{
    const testing::UnitTest &tests = *testing::UnitTest::GetInstance();
    size_t number = std::hash<std::string>()(testSeed());
    for (int index = 0; tests.current_test_suite()->GetTestInfo(index) != tests.current_test_info();
         index++)
        number++;
    return number;
}

Variant kernelVariant(DeviceClass deviceClass, MemoryStrategy memory, bool shortKernels = false)
{
    opencl::Device device = opencl::findDevice(opencl::DeviceSelector(""));
    device.memory = memory;
    device.shortKernels = shortKernels;
    const opencl::Shape shape{deviceClass};
    return {shape.name() + (shortKernels ? " short kernel" : " kernel"),
            [shape, context = opencl::Context::open(device)](Operation &operation, FrameList inputs,
                                                             const FramePointer &out) {
                const int before = driver().launches;
                opencl::Builder builder(*context, shape, {}, neverCancelled);
                ElementRun run;
                DeviceRunner runner(context, operation.compile(builder));
                runner.run(operation, inputs, out, run);
                EXPECT_GT(driver().launches, before);
                return std::string(runner.plan());
            }};
}

std::vector<Variant> withSimd(std::vector<Variant> (*kernels)())
{
    std::vector<Variant> variants = simdVariants();
    if (wantsKernels("no")) // An emulated compiler takes hours.
        return variants;
    for (Variant &variant : kernels())
        variants.push_back(std::move(variant));
    return variants;
}

} // namespace

bool wantsKernels(const char *which)
{
    return g_strcmp0(g_getenv("CLVIDEO_TEST_KERNELS"), which) == 0;
}

std::vector<Variant> simdVariants()
{
    std::vector<Variant> variants;
    for (const int64_t target : runnableTargets()) {
        variants.push_back(
            {hwy::TargetName(target),
             [target](Operation &operation, FrameList inputs, const FramePointer &out) {
                 hwy::SetSupportedTargetsForTest(target);
                 EXPECT_STREQ(cpu::simdTargetName(), hwy::TargetName(target));
                 cpu::RowBands bands;
                 bands.setThreadLimit(3);
                 std::vector<HostImage> images;
                 operation.runOnCpu(mapAll(inputs, images), out->map(), bands);
                 hwy::SetSupportedTargetsForTest(0);
                 return std::string(operation.plan());
             }});
    }
    return variants;
}

std::vector<Variant> gpuVariants()
{
    if (driver().identity)
        return kernelVariants();
    return {kernelVariant(DeviceClass::SmallGpu, MemoryStrategy::Shared, true),
            kernelVariant(DeviceClass::SmallGpu, MemoryStrategy::Shared, false),
            kernelVariant(DeviceClass::LargeGpu, MemoryStrategy::Discrete)};
}

std::vector<Variant> kernelVariants()
{
    // A simulated device rejects the kernel variants that are meant for other devices.
    if (driver().identity) {
        const opencl::Device device = opencl::findDevice(opencl::DeviceSelector(""));
        return {kernelVariant(device.profile->classes.front(), device.memory, device.shortKernels)};
    }
    std::vector variants = gpuVariants();
    // A small GPU's short kernels and its others mostly share their code, so they take turns.
    if (!wantsKernels("all"))
        variants.erase(variants.begin() + static_cast<ptrdiff_t>(turn() / 4 % 2));
    variants.insert(variants.begin(), kernelVariant(DeviceClass::RowLoop, MemoryStrategy::Shared));
    if (!wantsKernels("no-dsp"))
        variants.insert(variants.begin(),
                        kernelVariant(DeviceClass::Dsp, MemoryStrategy::DriverOwned));
    return variants;
}

std::vector<Variant> kernelVariantsInTurn()
{
    std::vector<Variant> variants = kernelVariants();
    if (wantsKernels("all"))
        return variants;
    return {variants[turn() % variants.size()]};
}

std::vector<Variant> allVariants()
{
    return withSimd(kernelVariants);
}

std::vector<Variant> allVariantsInTurn()
{
    return withSimd(kernelVariantsInTurn);
}

std::vector<Variant> onCopies(std::vector<Variant> variants)
{
    for (Variant &variant : variants) {
        variant.runAll = [run = variant.runAll](Operation &operation, FrameList inputs,
                                                const auto &out) {
            return run(*operation.snapshot(), inputs, out);
        };
    }
    return variants;
}

std::shared_ptr<TestFrame> agreedOutput(const std::vector<Variant> &variants, Operation &operation,
                                        const std::shared_ptr<TestFrame> &in, Geometry out,
                                        Random &random)
{
    std::shared_ptr<TestFrame> first;
    for (const Variant &variant : variants) {
        SCOPED_TRACE(variant.name);
        const bool usual = random.between(0, 3) != 0;
        varyStrides(out, usual, random);
        const TestFrame::Placement placement{usual || random.coin(),
                                             usual ? 256 : random.between(200, 263)};
        const auto frame = std::make_shared<TestFrame>(out, placement, random);

        in->unmap();
        variant.run(operation, in, frame);
        EXPECT_TRUE(frame->onlyRowsChanged());
        if (!first)
            first = frame;
        EXPECT_EQ(reference::mismatch(frame->map(), first->map()), "")
            << "against " << variants.front().name;
    }
    return first;
}

} // namespace clvideo::test
