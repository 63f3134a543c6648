// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests take an operation with any number of inputs through the real scheduler.
#include "image/pixel_format.h"
#include "opencl/builder.h"
#include "opencl/external_memory.h"
#include "opencl/host_block.h"
#include "schedule/scheduler.h"
#include "support/fixture.h"

#include <thread>

namespace clvideo::test {
namespace {

using Frames = std::vector<std::shared_ptr<Frame>>;

constexpr const char *kSource = R"(
kernel void clear(global uchar *out, int4 to)
{
    if (get_global_id(0) < (size_t)to.z && get_global_id(1) < (size_t)to.w)
        out[to.x + (int)get_global_id(1) * to.y + (int)get_global_id(0)] = 7;
}

kernel void add(global const uchar *in, global uchar *out, int4 from, int4 to, int weight)
{
    const int x = (int)get_global_id(0);
    const int y = (int)get_global_id(1);
    if (x < min(from.z, to.z) && y < min(from.w, to.w))
        out[to.x + y * to.y + x] += (uchar)(weight * in[from.x + y * from.y + x]);
}
)";

// Each input has its own weight, so that their order shows in the result.
int weightOf(size_t index)
{
    return 2 * static_cast<int>(index) + 1;
}

Geometry grey(int width, int height)
{
    return tightGeometry(width, width, height);
}

class MixLauncher final : public Launcher {
public:
    MixLauncher(opencl::Builder &builder, bool backwards)
        : clear_(builder.kernel(kSource, {}, "clear", {8, 1})),
          add_(builder.kernel(kSource, {}, "add", {8, 1})), backwards_(backwards)
    {
    }

    void enqueue(opencl::Queue &queue, DeviceImages inputs, const opencl::DeviceImage &out) override
    {
        const auto shapeOf = [](const opencl::DeviceImage &image) {
            return cl_int4{{image.offsets[0], image.planes[0].stride, image.width, image.height}};
        };
        const opencl::Extent items{static_cast<size_t>(out.width), static_cast<size_t>(out.height)};
        clear_.setArguments(out.buffers[0], shapeOf(out));
        queue.launch(clear_, items);
        for (size_t index = 0; index < inputs.size(); index++) {
            const opencl::DeviceImage &in = inputs[backwards_ ? inputs.size() - 1 - index : index];
            add_.setArguments(in.buffers[0], out.buffers[0], shapeOf(in), shapeOf(out),
                              cl_int{weightOf(index)});
            queue.launch(add_, items);
        }
        plan_ = std::to_string(inputs.size()) + " kernels";
    }
    std::string_view plan() const override { return plan_; }

private:
    opencl::Kernel clear_;
    opencl::Kernel add_;
    const bool backwards_;
    std::string plan_;
};

// Adds grey frames onto a background, each from the top left corner.
struct Mixer final : Operation {
    void runOnCpu(HostImages inputs, const HostImage &out, cpu::RowBands & /*bands*/) override
    {
        std::this_thread::sleep_for(std::chrono::milliseconds(cpuMs));
        for (int y = 0; y < out.height; y++)
            std::fill_n(out.row(0, y), out.width, 7);
        for (size_t index = 0; index < inputs.size(); index++) {
            const HostImage &in = inputs[index];
            for (int y = 0; y < std::min(in.height, out.height); y++) {
                for (int x = 0; x < std::min(in.width, out.width); x++)
                    out.row(0, y)[x] += weightOf(index) * in.row(0, y)[x];
            }
        }
        loops = std::to_string(inputs.size()) + " loops";
    }
    std::string_view plan() const override { return loops; }
    std::unique_ptr<Operation> snapshot() const override { return std::make_unique<Mixer>(*this); }
    bool timeDependsOnPixels() const override { return copiesPixels; }
    std::unique_ptr<Launcher> compile(opencl::Builder &builder) const override
    {
        return std::make_unique<MixLauncher>(builder, kernelsGoBackwards);
    }
    std::vector<SelfCheck> selfChecks() const override
    {
        return {{std::make_shared<Mixer>(), {}, grey(9, 5)},
                {std::make_shared<Mixer>(), {grey(9, 5), grey(9, 5)}, grey(9, 5)}};
    }
    std::string kind() const override { return "mixer"; }

    int cpuMs = 0;
    bool copiesPixels = false;
    bool kernelsGoBackwards = false;
    std::string loops;
};

// This is a second frame in the same memory, as a tee gives to two pads.
class Twin final : public Frame {
public:
    explicit Twin(std::shared_ptr<Frame> first) : first_(std::move(first)) {}

    const Geometry &geometry() const override { return first_->geometry(); }
    Residence residence(int plane) const override { return first_->residence(plane); }
    opencl::ExternalMemory *external(int plane) override { return first_->external(plane); }
    const HostImage &map() override { return first_->map(); }
    void unmap() override { first_->unmap(); }

private:
    const std::shared_ptr<Frame> first_;
};

// This frame's memory is not ours, but a device that shares RAM can use it in place.
class Importable final : public Frame {
public:
    explicit Importable(Random &random) : image_{grey(32, 16)}
    {
        image_.data[0] = block_.data();
        random.fill(block_.data(), block_.size());
    }

    const Geometry &geometry() const override { return image_; }
    Residence residence(int /*plane*/) const override { return {}; }
    opencl::ExternalMemory *external(int /*plane*/) override { return &memory_; }
    const HostImage &map() override { return image_; }
    void unmap() override {}

private:
    HostImage image_;
    opencl::HostBlock block_{opencl::HostBlock::kAlignment};
    opencl::ExternalMemory memory_{{nullptr, block_.data(), block_.size()}};
};

void expectMix(const Frames &inputs, Frame &result)
{
    const HostImage &out = result.map();
    int wrong = 0;
    for (int y = 0; y < out.height; y++) {
        for (int x = 0; x < out.width; x++) {
            int sum = 7;
            for (size_t index = 0; index < inputs.size(); index++) {
                const HostImage &in = inputs[index]->map();
                sum += x < in.width && y < in.height ? weightOf(index) * in.row(0, y)[x] : 0;
            }
            wrong += out.row(0, y)[x] != sum % 256;
        }
    }
    EXPECT_EQ(wrong, 0) << "with " << inputs.size() << " inputs";
}

struct Element {
    Element() { scheduler.setOperation(mixer); }

    std::shared_ptr<ScratchFrame> output(bool pooled = true) const
    {
        return std::make_shared<ScratchFrame>(grey(40, 12), pooled ? Access::Read : Access::Write,
                                              pooled, run);
    }
    Scheduler::Outcome mix(Policy policy, const Frames &inputs,
                           const std::shared_ptr<ScratchFrame> &out)
    {
        const Scheduler::Outcome outcome = scheduler.process({policy}, inputs, out);
        for (const std::shared_ptr<Frame> &in : inputs)
            in->unmap();
        out->unmap();
        return outcome;
    }
    Statistics::Frames stats() const { return run->statistics.frames(); }
    bool settledOnDevice() const { return stats().settled && stats().backend == Backend::OpenCl; }

    std::shared_ptr<Mixer> mixer = std::make_shared<Mixer>();
    std::shared_ptr<ElementRun> run = std::make_shared<ElementRun>();
    std::vector<std::string> warnings;
    Scheduler scheduler{{namedDevice(), ""},
                        run,
                        [this](const std::string &text) { warnings.push_back(text); },
                        neverCancelled};
};

class SeveralInputs : public PathTest {
protected:
    std::shared_ptr<ScratchFrame> input(bool pooled)
    {
        auto frame = std::make_shared<ScratchFrame>(
            grey(random.between(1, 60), random.between(1, 20)), Access::Read, pooled, element.run);
        frame->paint(8, random.between(1, 1 << 30));
        return frame;
    }

    Element element;
};

ON_EVERY_PATH(SeveralInputs);

TEST_P(SeveralInputs, TheirNumberSizesAndMemoriesChangeWithEveryFrame)
{
    constexpr unsigned kFrames = 40;
    uint64_t ours = 0;
    uint64_t foreign = 0;
    for (unsigned frame = 0; frame < kFrames; frame++) {
        Frames inputs;
        const uint64_t foreignBefore = foreign;
        for (unsigned count = frame < 5 ? frame : random.between(0, 4); count > 0; count--) {
            const bool pooled = random.coin();
            (pooled ? ours : foreign)++;
            inputs.push_back(input(pooled));
            if (random.between(0, 3) == 0)
                inputs.insert(inputs.begin(), Frames::value_type(inputs.back()));
            if (pooled && random.between(0, 3) == 0)
                inputs.push_back(std::make_shared<Twin>(inputs.back()));
        }
        const auto out = element.output(random.coin());
        ASSERT_EQ(element.mix(onDevice() ? Policy::OpenCl : Policy::Cpu, inputs, out),
                  Scheduler::Outcome::Done);
        expectMix(inputs, *out);

        const Route copied = discrete() ? Route::Upload : Route::Copy;
        EXPECT_EQ(element.stats().route, !onDevice()               ? Route::Host
                                         : foreign > foreignBefore ? copied
                                         : inputs.empty()          ? Route::None
                                                                   : Route::Pool);
        EXPECT_EQ(element.stats().plan,
                  std::to_string(inputs.size()) + (onDevice() ? " kernels" : " loops"));
        for (const std::shared_ptr<Frame> &in : inputs)
            in->unmap();
    }
    EXPECT_EQ(element.stats().onOpenCl, onDevice() ? kFrames : 0);
    EXPECT_EQ(driver().launches > 0, onDevice());
    // Each memory goes to the device once, however often it is listed.
    EXPECT_EQ(element.run->transfers.uploads, discrete() ? ours + foreign : 0);
}

class SeveralInputsOnADevice : public SeveralInputs {};
INSTANTIATE_TEST_SUITE_P(On, SeveralInputsOnADevice, testing::Values(Path::Shared, Path::Discrete),
                         pathName);

TEST_P(SeveralInputsOnADevice, EachForeignMemoryIsImportedOnceOrCopiedForEachFrame)
{
    constexpr unsigned kFrames = 3;
    const auto first = std::make_shared<Importable>(random);
    const Frames inputs = {input(true), first, std::make_shared<Importable>(random),
                           std::make_shared<Twin>(first), first};
    for (unsigned frame = 0; frame < kFrames; frame++) {
        const auto out = element.output();
        element.mix(Policy::OpenCl, inputs, out);
        expectMix(inputs, *out);
    }
    EXPECT_EQ(element.stats().onOpenCl, kFrames);
    // A graphics card cannot work on the host's memory, whatever the strategy.
    const bool imports = !discrete() && opencl::findDevice(opencl::DeviceSelector("")).sharesRam;
    const Route copying = discrete() ? Route::Upload : Route::Copy;
    EXPECT_EQ(element.stats().route, imports ? Route::HostPointer : copying);
    EXPECT_EQ(element.run->transfers.imports, imports ? 2U : 0U);
    EXPECT_EQ(element.run->transfers.uploads, discrete() ? 1 + 3 * kFrames : 0);
    EXPECT_EQ(element.run->transfers.hostCopies, imports || discrete() ? 0 : 3 * kFrames);
}

TEST_P(SeveralInputsOnADevice, AFailedLaunchReturnsEveryFrameAndAHungOneKeepsThem)
{
    for (const Fault fault : {Fault::Fail, Fault::Hang}) {
        Element faulty;
        const auto twice = input(true);
        const Frames inputs = {twice, input(false), twice, input(true)};
        faulty.mix(Policy::OpenCl, inputs, faulty.output());
        const long holders = twice.use_count();

        faulty.run->timeout = opencl::Timeout(fault == Fault::Hang ? 100 : 0);
        driver().onLaunch = fault;
        const auto spoilt = faulty.output();
        EXPECT_EQ(faulty.scheduler.process({Policy::Offload}, inputs, spoilt),
                  Scheduler::Outcome::NeedsNewOutput);
        const auto heldByTheLaunch = [&] {
            return twice.use_count() - holders + inputs[1].use_count() + inputs[3].use_count() +
                   spoilt.use_count() - 3;
        };
        EXPECT_EQ(heldByTheLaunch(), fault == Fault::Hang ? 4 : 0);

        const auto out = faulty.output();
        EXPECT_EQ(faulty.mix(Policy::Offload, inputs, out), Scheduler::Outcome::Done);
        expectMix(inputs, *out);
        EXPECT_EQ(faulty.stats().plan, "4 loops");
        EXPECT_TRUE(oneMessage(faulty.warnings, {"OpenCL failed"}));

        driver().release(driver().onLaunch);
        until([&] { return heldByTheLaunch() == 0; });
    }
}

TEST_P(SeveralInputsOnADevice, KernelsThatConfuseTwoInputsFailTheSelfCheck)
{
    element.mixer->kernelsGoBackwards = true;
    EXPECT_THROW(element.mix(Policy::OpenCl, {input(true)}, element.output()), opencl::DeviceError);
    EXPECT_TRUE(oneMessage({element.stats().reason}, {"self-check"}));
}

TEST_P(SeveralInputsOnADevice, AutoTimesAMixerAndItsProducersAndKeepsTheirFramesOnTheDevice)
{
    constexpr int kCpuMs = 20;
    // The first camera has no input, and the second one's trials copy its real frames.
    std::array<Element, 2> cameras;
    cameras[1].mixer->copiesPixels = true;
    const auto twice = input(true);
    const std::array<Frames, 2> scenes = {Frames(), {twice, input(false), twice}};
    const std::array pictures = {cameras[0].output(), cameras[1].output()};
    const Frames inputs = {pictures[0], pictures[1], std::make_shared<Twin>(pictures[0])};
    const auto out = element.output();
    for (Element *each : {&cameras[0], &cameras[1], &element})
        each->mixer->cpuMs = kCpuMs;

    const auto frame = [&] {
        for (size_t index = 0; index < cameras.size(); index++) {
            pictures[index]->recycle();
            cameras[index].mix(Policy::Auto, scenes[index], pictures[index]);
        }
        out->recycle();
        element.mix(Policy::Auto, inputs, out);
        return cameras[0].settledOnDevice() && cameras[1].settledOnDevice() &&
               element.settledOnDevice();
    };
    until(frame);
    EXPECT_GE(element.stats().cpuMs, kCpuMs);

    const auto transfers = [&] {
        return cameras[0].run->transfers.uploads + cameras[0].run->transfers.downloads +
               cameras[1].run->transfers.downloads;
    };
    const uint64_t before = transfers();
    frame();
    EXPECT_EQ(transfers(), before);
    expectMix(inputs, *out);
    expectMix(scenes[1], *pictures[1]);
}

} // namespace
} // namespace clvideo::test
