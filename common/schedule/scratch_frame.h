// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/storage.h"
#include "schedule/frame.h"

#include <optional>

namespace clvideo {

// A frame for checks and trials, which no stream sees.
class ScratchFrame final : public Frame {
public:
    // One that is not `pooled` passes for someone else's memory.
    ScratchFrame(const Geometry &geometry, Access access, bool pooled,
                 const std::shared_ptr<opencl::ElementCounters> &owner);

    const Geometry &geometry() const override { return image_; }
    Residence residence(int plane) const override;
    const HostImage &map() override;
    void unmap() override;

    // The same bytes on every run: a slope, with so many bits of noise on it.
    void paint(int noiseBits);
    void copy(const HostImage &source);
    // As a source does with a buffer that it fills.
    void touch();
    // As a pool does with one that comes back.
    void recycle();

private:
    void mapFor(Access access);

    const Access access_;
    const bool pooled_;
    HostImage image_;
    std::array<size_t, kMaxPlanes> offsets_{};
    std::unique_ptr<opencl::Storage> storage_;
    std::optional<Access> mapped_;
};

} // namespace clvideo
