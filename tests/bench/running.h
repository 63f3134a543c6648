// SPDX-License-Identifier: LGPL-2.1-or-later
// Runs and times kernels whose data is already on the device.
#pragma once

#include "bench/tasks.h"
#include "cpu/row_bands.h"
#include "schedule/device_runner.h"
#include "schedule/kernel_tuner.h"
#include "schedule/lazy_context.h"
#include "schedule/times.h"

namespace clvideo::bench {

// A short kernel is timed over this many launches, which hides the overhead of a single launch.
constexpr int kBackToBack = 40;

// Kernels are timed by their profiling events only while a listener is registered.
class Deaf final : public trace::Listener {
    void frame(const trace::Label &, bool, const trace::Stages &, trace::Duration) override {}
    void fetch(const trace::Label &, bool, trace::Duration) override {}
};

inline LazyContext &device()
{
    static LazyContext &only = *new LazyContext({"", "/dev/null"});
    return only;
}

class Repeated final : public Launcher {
public:
    explicit Repeated(std::unique_ptr<Launcher> once) : once_(std::move(once)) {}

    void update(const Operation &operation) override { once_->update(operation); }
    void enqueue(opencl::Queue &queue, DeviceImages inputs, const opencl::DeviceImage &out) override
    {
        for (int launch = 0; launch < kBackToBack; launch++)
            once_->enqueue(queue, inputs, out);
    }

private:
    std::unique_ptr<Launcher> once_;
};

// This class runs a task on the device.
class Running {
public:
    explicit Running(Task work) : task(std::move(work)) {}

    // Returns the kernels that an element would choose after tuning.
    CompiledKernels chosen()
    {
        Trial trial(*task.operation, work_, task.inputs, {});
        for (const std::shared_ptr<Frame> &input : task.inputs)
            input->unmap();
        return checked(tuner_.tune(tuner_.makeFirst().value().shape, trial, 1e4).value());
    }
    CompiledKernels make(opencl::Shape shape) { return checked(tuner_.make(shape).value()); }

    FrameReport run(const CompiledKernels &compiled) const
    {
        task.out->recycle();
        return compiled.runner->run(*task.operation, task.inputs, task.out, *task.counters);
    }
    // Returns a contender that times the kernels by their profiling events.
    std::function<double()> kernels(const CompiledKernels &compiled) const
    {
        return [this, compiled] {
            trace::listen(std::make_shared<Deaf>());
            const trace::Duration time = run(compiled).stages.kernel;
            trace::listen(nullptr);
            return std::chrono::duration<double, std::milli>(time).count();
        };
    }
    std::function<double()> backToBack(CompiledKernels compiled) const
    {
        const auto context = device().open();
        opencl::Builder builder(*context, compiled.shape, {}, neverCancelled);
        compiled.runner = std::make_shared<DeviceRunner>(
            context, std::make_unique<Repeated>(task.operation->compile(builder)));
        return [all = whole(compiled)] { return all() / kBackToBack; };
    }
    std::function<double()> whole(const CompiledKernels &compiled) const
    {
        return [this, compiled] { return timeOf([&] { run(compiled); }); };
    }

    const Task task;

private:
    CompiledKernels checked(CompiledKernels compiled) const
    {
        ScratchFrame expected(task.out->geometry(), Access::Write, true, task.counters);
        const std::unique_ptr<Operation> snapshot = task.operation->snapshot();
        cpu::RowBands bands;
        std::vector<HostImage> images;
        for (const std::shared_ptr<Frame> &input : task.inputs)
            images.push_back(input->map());
        snapshot->runOnCpu(images, expected.map(), bands);
        run(compiled);
        if (!task.operation->agrees(task.out->map(), *snapshot, expected.map()))
            throw std::runtime_error(task.operation->kind() + " differs from the CPU as " +
                                     compiled.shape.name());
        return compiled;
    }

    const Workload work_{task.inputs, *task.out};
    KernelTuner tuner_{device().open(), device().cache(), *task.operation, work_, {}};
};

} // namespace clvideo::bench
