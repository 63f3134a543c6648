// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/pixel_format.h"
#include "schedule/frame.h"
#include "schedule/pool_memory.h"
#include "support/random.h"

#include <vector>

namespace clvideo::test {

// A TestFrame holds random bytes. Each plane has its own allocation.
class TestFrame final : public Frame {
public:
    struct Placement {
        bool pooled = true;    // If this is false, the planes are on the heap.
        int guard = 0;         // This many guard bytes come before and after each plane.
        bool uncached = false; // The frame only claims this.
    };

    TestFrame(const Geometry &geometry, Placement placement, Random &random);
    ~TestFrame() override { unmap(); }

    const Geometry &geometry() const override { return image_; }
    Residence residence(int plane) const override;
    const HostImage &map() override;
    void unmap() override;

    // Returns true if the guard bytes and the padding between rows are unchanged.
    bool onlyRowsChanged();

private:
    struct Plane {
        size_t offset = 0;
        std::vector<uint8_t> original;
        std::vector<uint8_t> heap;
        std::unique_ptr<PoolMemory> memory;
    };

    HostImage image_;
    std::vector<Plane> planes_;
    bool mapped_ = false;
};

// Gives the planes padding, which is whole words if `aligned`, and turns some upside down.
void varyStrides(Geometry &geometry, bool aligned, Random &random);

} // namespace clvideo::test
