// SPDX-License-Identifier: LGPL-2.1-or-later
// Every way that the product has to run an operation.
#pragma once

#include "schedule/operation.h"
#include "unit/test_frame.h"

#include <functional>

namespace clvideo::test {

struct Variant {
    std::string name;
    std::function<void(Operation &, const std::shared_ptr<Frame> &in,
                       const std::shared_ptr<Frame> &out)>
        run;
};

// One for each instruction set that this machine has, the plainest last.
std::vector<Variant> simdVariants();

// One for each kernel shape. They fail the test unless a kernel was launched, and throw if there
// is no device.
std::vector<Variant> kernelVariants();

std::vector<Variant> allVariants();

// Runs every variant, into frames with guard bands. All must leave the guards alone and give the
// same bytes, which are returned. Each gets its own strides.
std::shared_ptr<TestFrame> agreedOutput(const std::vector<Variant> &variants, Operation &operation,
                                        const std::shared_ptr<TestFrame> &in, Geometry out,
                                        Random &random);

} // namespace clvideo::test
