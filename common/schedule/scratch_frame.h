// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "schedule/frame.h"
#include "schedule/pool_memory.h"

#include <optional>

namespace clvideo {

// A frame for checks and trials, which no stream sees.
class ScratchFrame final : public Frame {
public:
    // A frame that is not `pooled` acts as memory that is not ours.
    ScratchFrame(const Geometry &geometry, Access access, bool pooled,
                 const std::shared_ptr<ElementRun> &owner);

    const Geometry &geometry() const override { return image_; }
    Residence residence(int plane) const override;
    const HostImage &map() override;
    void unmap() override;

    // Paints a slope with so many bits of noise on it. The same seed always gives the same bytes.
    void paint(int noiseBits, unsigned seed = 1);
    void copy(const HostImage &source);
    // Maps the frame for writing, as a source does when it fills a buffer.
    void touch();
    // Discards the contents, as a pool does when a buffer comes back.
    void recycle();

private:
    void mapFor(Access access);

    const Access access_;
    const bool pooled_;
    HostImage image_;
    std::array<size_t, kMaxPlanes> offsets_{};
    std::unique_ptr<PoolMemory> memory_;
    std::optional<Access> mapped_;
};

} // namespace clvideo
