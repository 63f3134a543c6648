// SPDX-License-Identifier: LGPL-2.1-or-later
// This file lists every way in which the product can run an operation.
#pragma once

#include "schedule/operation.h"
#include "unit/test_frame.h"

#include <functional>

namespace clvideo::test {

struct Variant {
    std::string name;
    // This returns the plan that the frame took.
    std::function<std::string(Operation &, FrameList inputs, const std::shared_ptr<Frame> &out)>
        runAll;

    std::string run(Operation &operation, const std::shared_ptr<Frame> &in,
                    const std::shared_ptr<Frame> &out) const
    {
        return runAll(operation, in, out);
    }
};

// Returns whether CLVIDEO_TEST_KERNELS has this value.
bool wantsKernels(const char *which);

// Returns a variant for each instruction set that this machine has. The simplest one is last.
std::vector<Variant> simdVariants();

// Returns a variant for each kernel shape. Each fails the test unless it launched a kernel, and
// throws if there is no device.
std::vector<Variant> kernelVariants();

// Returns those of them that are for GPUs, with both a small GPU's short kernels and its others.
std::vector<Variant> gpuVariants();

std::vector<Variant> allVariants();

// Each program takes a second or more to compile. So a test that is one of many alike, such as one
// for each format, uses these: they have only one kernel shape. Tests take the shapes in turn, and
// the seed says where that starts. CLVIDEO_TEST_KERNELS=all gives every test all shapes.
std::vector<Variant> kernelVariantsInTurn();
std::vector<Variant> allVariantsInTurn();

// Returns variants that each run a copy of the operation, which may keep tables for one instruction
// set.
std::vector<Variant> onCopies(std::vector<Variant> variants);

// Runs every variant, each with its own strides, into frames with guard bands. All variants must
// leave the guard bands unchanged and produce the same bytes, which are returned.
std::shared_ptr<TestFrame> agreedOutput(const std::vector<Variant> &variants, Operation &operation,
                                        const std::shared_ptr<TestFrame> &in, Geometry out,
                                        Random &random);

} // namespace clvideo::test
