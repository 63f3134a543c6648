// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests cover small parts that the operations' own tests do not.
#include "debayer/demosaicer.h"
#include "debayer/kernel_passes.h"
#include "device-sim/driver.h"
#include "reference/pixels.h"
#include "schedule/device_runner.h"
#include "support/types.h"
#include "unit/test_frame.h"

namespace clvideo::test {
namespace {

// Each pass is listed as its steps, its margin and its part.
std::vector<std::array<int, 3>> passesOf(debayer::Splitting splitting)
{
    const std::vector<debayer::Step> steps = {{1}, {2, 1, 2, true}, {4, 2, 2}, {8}};
    std::vector<std::array<int, 3>> list;
    for (const debayer::Pass &pass : debayer::splitIntoPasses(steps, splitting))
        list.push_back({pass.steps, pass.margin, pass.part});
    return list;
}

TEST(Passes, AreAsFewAsTheDeviceAllows)
{
    using List = std::vector<std::array<int, 3>>;
    using debayer::Splitting;
    EXPECT_EQ(passesOf(Splitting::Fewest), (List{{1 | 2, 2, -1}, {4 | 8, 0, -1}}));
    EXPECT_EQ(passesOf(Splitting::StoredParts),
              (List{{1 | 2, 2, 0}, {1 | 2, 2, 1}, {4 | 8, 0, -1}}));
    EXPECT_EQ(passesOf(Splitting::AllParts),
              (List{{1, 3, -1}, {2, 2, 0}, {2, 2, 1}, {4, 0, 0}, {4, 0, 1}, {8, 0, -1}}));
}

TEST(ConstantBuffer, IsUploadedOnlyWhenASettingChanges)
{
    Random random;
    const PixelFormat *format = findFormat("BGRx");
    const auto controls = std::make_shared<debayer::Controls>();
    debayer::Demosaicer demosaicer({debayer::findRawFormat("10le"), {}, {}, typeOf(*format)},
                                   controls);
    const auto frameOf = [&](const Geometry &geometry) {
        return std::make_shared<TestFrame>(geometry, TestFrame::Placement{}, random);
    };
    const auto in = frameOf(tightGeometry(128, 64, 8));
    const auto out = frameOf(tightGeometry(*format, 64, 8));
    const auto expected = frameOf(out->geometry());

    // With shared memory no frame is written to the device, so every write uploads settings.
    opencl::Device device = opencl::findDevice(opencl::DeviceSelector(""));
    if (device.memory == opencl::MemoryStrategy::Discrete)
        device.memory = opencl::MemoryStrategy::Shared;
    const auto context = opencl::Context::open(device);
    opencl::Builder builder(*context, {device.profile->classes.front()}, {}, neverCancelled);
    DeviceRunner runner(context, demosaicer.compile(builder));
    ElementRun run;
    cpu::RowBands bands;

    for (const auto &[gain, writes] : {std::pair{1.5, 1}, {1.5, 0}, {0.5, 1}, {0.5, 0}}) {
        controls->edit([red = gain](debayer::Settings &settings) { settings.gains[0] = red; });
        demosaicer.beginFrame({in}, {});
        demosaicer.runOnCpu(in->map(), expected->map(), bands);
        in->unmap();
        out->unmap();
        const int before = driver().writes;
        runner.run(demosaicer, {in}, out, run);
        EXPECT_EQ(driver().writes - before, writes);
        EXPECT_EQ(reference::mismatch(out->map(), expected->map()), "");
    }
}

} // namespace
} // namespace clvideo::test
