// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/kernel_tuner.h"

#include "cpu/row_bands.h"
#include "opencl/error.h"
#include "opencl/first_launch.h"
#include "schedule/device_runner.h"

namespace clvideo {
namespace {

using opencl::Shape;

struct Winner {
    Shape shape;
    std::array<char, kDigestLength> fingerprint;
};

} // namespace

KernelTuner::KernelTuner(LazyContext &site, const Operation &operation, const Workload &work,
                         opencl::Timeout timeout, const CancelCheck &checkpoint)
    : operation_(operation), work_(work), timeout_(timeout), checkpoint_(checkpoint),
      cache_(site.cache), context_(site.open(checkpoint))
{
}

std::string KernelTuner::key(const char *topic, const std::string &subject) const
{
    return digest({topic, CLVIDEO_VERSION, device().identity,
                   std::to_string(static_cast<int>(device().memory)), operation_.kind(), subject});
}

std::string KernelTuner::shapeKey() const
{
    return key("shape", std::to_string(work_.in.picture.width) + "x" +
                            std::to_string(work_.in.picture.height));
}

bool KernelTuner::passesProbes(Runner &runner) const
{
    const auto counters = std::make_shared<opencl::ElementCounters>();
    counters->trial = true;
    counters->timeoutMs = static_cast<unsigned>(timeout_.count());
    cpu::RowBands bands;
    bands.setThreadLimit(1);
    for (const Probe &probe : operation_.probes()) {
        checkpoint_();
        // Each probe may be the first to launch some kernel.
        const opencl::FirstLaunch compiling(device().firstLaunchAllowance);
        const auto in = std::make_shared<ScratchFrame>(probe.in, Access::Read, true, counters);
        const auto out = std::make_shared<ScratchFrame>(probe.out, Access::Read, true, counters);
        ScratchFrame expected(probe.out, Access::Write, true, counters);
        in->paint(8);
        probe.operation->beginFrame(*in, [](const std::string &) {});
        const std::unique_ptr<Operation> twin = probe.operation->snapshot();
        twin->runOnCpu(in->map(), expected.map(), bands);
        in->unmap();

        runner.run(*probe.operation, in, out, *counters, {});
        if (!probe.operation->agrees(out->map(), *twin, expected.map()))
            return false;
    }
    return true;
}

void KernelTuner::check(const CompiledKernels &compiled)
{
    const std::string entry = key("check", compiled.fingerprint);
    const std::optional<bool> known = cache_.loadRecord<bool>(entry);
    // A driver that compiles in a first launch must not get to do so on a real frame.
    const bool warm = device().firstLaunchAllowance.count() == 0;
    const bool passed = known && (warm || !*known) ? *known : passesProbes(*compiled.runner);
    if (known != passed)
        cache_.storeRecord(entry, passed);
    if (!passed) {
        throw opencl::DeviceError("Its " + compiled.shape.name() +
                                  " kernels failed their self-check: the result differs from the "
                                  "CPU's. Try another version of the driver");
    }
}

CompiledKernels KernelTuner::make(Shape shape)
{
    opencl::Builder builder(*context_, shape, &cache_, checkpoint_);
    std::unique_ptr<Launcher> launcher = operation_.compile(builder);
    CompiledKernels compiled{shape, builder.fingerprint(),
                             std::make_shared<DeviceRunner>(context_, std::move(launcher))};
    check(compiled);
    return compiled;
}

CompiledKernels KernelTuner::firstVariant()
{
    const std::optional<Winner> winner = cache_.loadRecord<Winner>(shapeKey());
    std::vector<Shape> shapes;
    if (winner)
        shapes.push_back(winner->shape);
    for (const opencl::DeviceClass deviceClass : device().profile->classes)
        shapes.push_back({deviceClass});

    std::exception_ptr firstFailure;
    for (const Shape shape : shapes) {
        try {
            CompiledKernels compiled = make(shape);
            compiled.tuned =
                winner && compiled.fingerprint.compare(0, kDigestLength, winner->fingerprint.data(),
                                                       kDigestLength) == 0;
            return compiled;
        } catch (const opencl::DeviceTimeout &) {
            throw;
        } catch (const opencl::DeviceError &) {
            if (!firstFailure)
                firstFailure = std::current_exception();
        }
    }
    std::rethrow_exception(firstFailure);
}

CompiledKernels KernelTuner::tune(Shape first, Trial &trial, double budget)
{
    CompiledKernels best = make(first);
    const auto remember = [&] {
        Winner winner{best.shape, {}};
        best.fingerprint.copy(winner.fingerprint.data(), kDigestLength);
        cache_.storeRecord(shapeKey(), winner);
    };
    const auto challenge = [&](Shape shape) {
        try {
            CompiledKernels compiled = make(shape);
            // The kernel's own limit can make two work-groups the same.
            if (compiled.fingerprint != best.fingerprint &&
                trial.beats(*compiled.runner, *best.runner, budget, checkpoint_))
                best = std::move(compiled);
        } catch (const opencl::DeviceTimeout &) {
            remember(); // So that no later run meets that shape again.
            throw;
        } catch (const opencl::DeviceError &) {
            // The device cannot hold this shape, or gets it wrong.
        }
    };
    for (const opencl::DeviceClass deviceClass : device().profile->classes)
        challenge({deviceClass});
    for (const auto group : {Shape::Group::Half, Shape::Group::Double, Shape::Group::Flat}) {
        if (!best.shape.loops())
            challenge({best.shape.deviceClass, group});
    }
    remember();
    best.tuned = true;
    return best;
}

} // namespace clvideo
