// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests run the whole backend selection with real kernels. Sleeps simulate a slow CPU and a
// slow bus.
#include "convert/scaler.h"
#include "hog/extractor.h"
#include "schedule/scheduler.h"
#include "support/fixture.h"
#include "support/types.h"

#include <thread>

namespace clvideo::test {
namespace {

constexpr int kWidth = 64;
constexpr int kHeight = 32;
constexpr int kCpuMs = 45;

class Slowed final : public Operation {
public:
    explicit Slowed(std::unique_ptr<Operation> inner) : inner_(std::move(inner)) {}

    void runOnCpu(HostImages inputs, const HostImage &out, cpu::RowBands &bands) override
    {
        std::this_thread::sleep_for(std::chrono::milliseconds(kCpuMs));
        inner_->runOnCpu(inputs, out, bands);
    }
    std::unique_ptr<Operation> snapshot() const override
    {
        return std::make_unique<Slowed>(inner_->snapshot());
    }
    std::unique_ptr<Launcher> compile(opencl::Builder &builder) const override
    {
        return std::make_unique<InnerLauncher>(inner_->compile(builder));
    }
    std::vector<SelfCheck> selfChecks() const override { return inner_->selfChecks(); }
    std::string kind() const override { return inner_->kind(); }

private:
    // A launcher must be given the operation that made it. The self-check's are not wrapped.
    class InnerLauncher final : public Launcher {
    public:
        explicit InnerLauncher(std::unique_ptr<Launcher> launcher) : launcher_(std::move(launcher))
        {
        }

        void update(const Operation &operation) override
        {
            const auto *slowed = dynamic_cast<const Slowed *>(&operation);
            launcher_->update(slowed ? *slowed->inner_ : operation);
        }
        void enqueue(opencl::Queue &queue, DeviceImages inputs,
                     const opencl::DeviceImage &out) override
        {
            launcher_->enqueue(queue, inputs, out);
        }

    private:
        const std::unique_ptr<Launcher> launcher_;
    };

    const std::unique_ptr<Operation> inner_;
};

struct Stage {
    explicit Stage(std::unique_ptr<Operation> operation)
    {
        scheduler.setOperation(std::make_shared<Slowed>(std::move(operation)));
    }

    void run(const std::shared_ptr<ScratchFrame> &in)
    {
        out->recycle();
        EXPECT_EQ(scheduler.process({}, {in}, out), Scheduler::Outcome::Done);
        in->unmap();
        out->unmap();
    }

    // Reads the output as an application would.
    std::vector<uint8_t> read() const
    {
        PoolMemory &memory = *out->residence(0).memory;
        opencl::Storage &storage = memory.storage();
        memory.noteOutsideMap(Access::Read);
        const uint8_t *bytes = storage.map(Access::Read);
        std::vector<uint8_t> copy(bytes, bytes + storage.size());
        storage.unmap(Access::Read);
        return copy;
    }

    bool settledOn(Backend backend) const
    {
        return element->statistics.frames().settled &&
               element->statistics.frames().backend == backend;
    }

    std::shared_ptr<ElementRun> element = std::make_shared<ElementRun>();
    std::shared_ptr<ScratchFrame> out = std::make_shared<ScratchFrame>(
        tightGeometry(*findFormat("BGRx"), kWidth, kHeight), Access::Write, true, element);
    Scheduler scheduler{{namedDevice(), ""},
                        element,
                        [](const std::string &text) { ADD_FAILURE() << text; },
                        neverCancelled};
};

class Auto : public ElementTest {
protected:
    Auto() { in->paint(8); }

    static std::unique_ptr<Operation> converter()
    {
        return std::make_unique<convert::Scaler>(
            yuvToRgb(*findFormat("UYVY"), *findFormat("BGRx")));
    }

    const Variable memory{"GST_CLVIDEO_MEMORY", "discrete"};
    Stage first{converter()};
    const std::shared_ptr<ScratchFrame> in = std::make_shared<ScratchFrame>(
        tightGeometry(*findFormat("UYVY"), kWidth, kHeight), Access::Read, true, first.element);
};

TEST_F(Auto, TakesAFasterDeviceWithTheSamePixels)
{
    first.run(in);
    const std::vector<uint8_t> expected = first.read();
    until([&] {
        in->touch();
        first.run(in);
        EXPECT_TRUE(first.read() == expected);
        return first.settledOn(Backend::OpenCl);
    });
    EXPECT_GE(first.element->statistics.frames().cpuMs, kCpuMs);
    EXPECT_EQ(first.element->transfers.uploads, first.element->statistics.frames().onOpenCl);
}

// Two transfers cost more than one element saves, and less than two do.
TEST_F(Auto, TwoMoveToTheDeviceWhereNeitherWouldAlone)
{
    driver().transferMs = kCpuMs * 2 / 3;
    until([&] {
        in->touch();
        first.run(in);
        first.read();
        return first.element->statistics.frames().settled;
    });
    EXPECT_EQ(first.element->statistics.frames().onOpenCl, 0U);

    hog::Parameters parameters;
    parameters.output = hog::Output::Glyphs;
    parameters.glyphFormat = findFormat("BGRx");
    parameters.in = Channels::of(*parameters.glyphFormat);
    Stage second(std::make_unique<hog::Extractor>(parameters));
    std::vector<uint8_t> expected;
    until([&] {
        in->touch();
        first.run(in);
        second.run(first.out);
        const std::vector<uint8_t> glyphs = second.read();
        EXPECT_TRUE(expected.empty() || glyphs == expected);
        expected = glyphs;
        return first.settledOn(Backend::OpenCl) && second.settledOn(Backend::OpenCl);
    });
}

} // namespace
} // namespace clvideo::test
