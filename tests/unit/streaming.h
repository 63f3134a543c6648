// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "cpu/simd.h"
#include "cpu/store_tuner.h"
#include "reference/pixels.h"
#include "unit/backends.h"

#include <hwy/base.h>

namespace clvideo::test {

// Runs a new operation until it has written a frame with streaming stores, and compares that frame
// with the first one, which is written through the cache. Only x86 has such stores.
template <typename StreamingOperation>
void expectStreamingChangesNoByte(const Variant &variant, StreamingOperation &operation,
                                  const std::shared_ptr<TestFrame> &in, const Geometry &geometry,
                                  Random &random)
{
    SCOPED_TRACE(variant.name + ", " + operation.kind());
    const auto newFrame = [&] {
        return std::make_shared<TestFrame>(geometry, TestFrame::Placement{true, 256}, random);
    };
    const auto cached = newFrame();
    for (int frame = 0; frame < cpu::StoreTuner::kTrialFrames; frame++)
        variant.run(operation, in, cached);
    ASSERT_EQ(operation.streamedFrames(), 0U);

    const auto streamed = newFrame();
    // A streaming store needs an aligned address. The callers' strides also give unaligned rows.
    ASSERT_EQ(reinterpret_cast<uintptr_t>(streamed->map().row(0, 0)) % kCacheLine, 0U);
    variant.run(operation, in, streamed);
    EXPECT_EQ(operation.streamedFrames(), HWY_ARCH_X86 ? 1U : 0U);
    EXPECT_EQ(reference::mismatch(streamed->map(), cached->map()), "");
    EXPECT_TRUE(streamed->onlyRowsChanged());
}

} // namespace clvideo::test
