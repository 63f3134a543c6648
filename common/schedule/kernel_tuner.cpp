// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/kernel_tuner.h"

#include "base/log.h"
#include "cpu/row_bands.h"
#include "opencl/driver_guard.h"
#include "opencl/error.h"
#include "opencl/first_launch.h"
#include "schedule/device_runner.h"

namespace clvideo {
namespace {

using opencl::Shape;

// This is a record in the cache.
struct Fastest {
    Shape shape;
    std::array<char, kDigestLength> fingerprint;
};

void logFailure(const Operation &operation, Shape shape, const opencl::DeviceError &error)
{
    CLVIDEO_LOG(Kernels, "%s: the shape %s is not usable: %s", operation.kind().c_str(),
                shape.name().c_str(), error.what());
}

} // namespace

KernelTuner::KernelTuner(std::shared_ptr<opencl::Context> context, Cache &cache,
                         const Operation &operation, const Workload &work, opencl::Timeout timeout,
                         CancelCheck cancelled)
    : context_(std::move(context)), cache_(cache), operation_(operation), work_(work),
      timeout_(timeout), cancelled_(std::move(cancelled))
{
}

std::string KernelTuner::key(const char *topic, const std::string &detail) const
{
    return digest({topic, CLVIDEO_VERSION, device().identity,
                   std::to_string(static_cast<int>(device().memory)), operation_.kind(), detail});
}

std::string KernelTuner::shapeKey() const
{
    const auto size = [](int width, int height) {
        return std::to_string(width) + "x" + std::to_string(height) + " ";
    };
    std::string sizes = size(work_.out.geometry.width, work_.out.geometry.height);
    for (const Workload::Input &input : work_.inputs)
        sizes += size(input.geometry.picture.width, input.geometry.picture.height);
    return key("shape", sizes);
}

bool KernelTuner::agreesWithCpu(Runner &runner) const
{
    const auto guard = opencl::DriverGuard::forBinaries(device());
    const std::shared_ptr<ElementRun> run = ElementRun::forTrial(timeout_);
    cpu::RowBands bands;
    bands.setThreadLimit(1);
    for (const SelfCheck &check : operation_.selfChecks()) {
        if (cancelled_())
            return false;
        // Each check may be the first to launch some kernel.
        const opencl::FirstLaunch compiling(device().firstLaunchAllowance);
        std::vector<std::shared_ptr<Frame>> inputs;
        for (const Geometry &geometry : check.inputs) {
            const auto in = std::make_shared<ScratchFrame>(geometry, Access::Read, true, run);
            inputs.push_back(in);
            // Each input has its own noise, so that a kernel cannot pass with the wrong one.
            in->paint(8, static_cast<unsigned>(inputs.size()));
        }
        const auto out = std::make_shared<ScratchFrame>(check.out, Access::Read, true, run);
        ScratchFrame expected(check.out, Access::Write, true, run);
        check.operation->beginFrame(inputs, [](const std::string &) {});
        const std::unique_ptr<Operation> onCpu = check.operation->snapshot();
        std::vector<HostImage> images;
        onCpu->runOnCpu(mapAll(inputs, images), expected.map(), bands);

        runner.run(*check.operation, inputs, out, *run);
        if (!check.operation->agrees(out->map(), *onCpu, expected.map()))
            return false;
    }
    return true;
}

void KernelTuner::selfCheck(const CompiledKernels &compiled)
{
    const std::string entry = key("check", compiled.fingerprint);
    const std::optional<bool> known = cache_.loadRecord<bool>(entry);
    // A driver that compiles in a first launch must not get to do so on a real frame.
    const bool warm = device().firstLaunchAllowance.count() == 0;
    const bool passed = known && (warm || !*known) ? *known : agreesWithCpu(*compiled.runner);
    if (cancelled_())
        return;
    if (known != passed)
        cache_.storeRecord(entry, passed);
    if (!passed) {
        throw opencl::DeviceError("Its " + compiled.shape.name() +
                                  " kernels failed their self-check: the result differs from the "
                                  "CPU's. Try another version of the driver");
    }
}

std::optional<CompiledKernels> KernelTuner::make(Shape shape)
{
    opencl::Builder builder(*context_, shape, {&cache_, timeout_}, cancelled_);
    std::unique_ptr<Launcher> launcher = operation_.compile(builder);
    if (cancelled_())
        return std::nullopt;
    CompiledKernels compiled{shape, builder.fingerprint(),
                             std::make_shared<DeviceRunner>(context_, std::move(launcher))};
    selfCheck(compiled);
    if (cancelled_())
        return std::nullopt;
    CLVIDEO_LOG(Kernels, "%s: the %s kernels are ready", operation_.kind().c_str(),
                shape.name().c_str());
    return compiled;
}

std::optional<CompiledKernels> KernelTuner::makeFirst()
{
    const std::optional<Fastest> fastest = cache_.loadRecord<Fastest>(shapeKey());
    std::vector<Shape> shapes;
    if (fastest)
        shapes.push_back(fastest->shape);
    for (const opencl::DeviceClass deviceClass : device().profile->classes)
        shapes.push_back({deviceClass});

    std::exception_ptr firstFailure;
    for (const Shape shape : shapes) {
        try {
            std::optional<CompiledKernels> compiled = make(shape);
            if (compiled && fastest) {
                compiled->tuned = compiled->fingerprint ==
                                  std::string_view(fastest->fingerprint.data(), kDigestLength);
            }
            return compiled;
        } catch (const opencl::DeviceTimeout &) {
            throw;
        } catch (const opencl::DeviceError &error) {
            logFailure(operation_, shape, error);
            if (!firstFailure)
                firstFailure = std::current_exception();
        }
    }
    std::rethrow_exception(firstFailure);
}

std::optional<CompiledKernels> KernelTuner::tune(Shape first, Trial &trial, double budget)
{
    std::optional<CompiledKernels> made = make(first);
    if (!made)
        return std::nullopt;
    CompiledKernels best = std::move(*made);
    const auto remember = [&] {
        Fastest fastest{best.shape, {}};
        best.fingerprint.copy(fastest.fingerprint.data(), kDigestLength);
        cache_.storeRecord(shapeKey(), fastest);
    };
    const auto benchmark = [&](Shape shape) {
        try {
            std::optional<CompiledKernels> candidate = make(shape);
            const auto guard = opencl::DriverGuard::forBinaries(device());
            // The kernel's own limit can make two work-group sizes the same.
            if (candidate && candidate->fingerprint != best.fingerprint &&
                trial.beats(*candidate->runner, *best.runner, budget, cancelled_))
                best = std::move(*candidate);
        } catch (const opencl::DeviceTimeout &) {
            remember(); // No later run should try that shape again.
            throw;
        } catch (const opencl::DeviceError &error) {
            logFailure(operation_, shape, error);
        }
    };
    for (const opencl::DeviceClass deviceClass : device().profile->classes)
        benchmark({deviceClass});
    for (const auto group : {Shape::Group::Half, Shape::Group::Double, Shape::Group::Flat}) {
        if (!best.shape.loops())
            benchmark({best.shape.deviceClass, group});
    }
    if (cancelled_())
        return std::nullopt;
    CLVIDEO_LOG(Kernels, "%s: the fastest shape is %s", operation_.kind().c_str(),
                best.shape.name().c_str());
    remember();
    best.tuned = true;
    return best;
}

} // namespace clvideo
