// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/ref.h"
#include "dmabuf/buffer.h"
#include "memory/buffer_format.h"
#include "schedule/frame.h"

namespace clvideo {

// A GstBuffer as the engine sees it. It is reused from frame to frame.
class BufferFrame final : public Frame {
public:
    explicit BufferFrame(Access access) : access_(access) {}
    BufferFrame(const BufferFrame &) = delete;
    BufferFrame &operator=(const BufferFrame &) = delete;
    ~BufferFrame() override { release(); }

    // Takes the buffer, unless a plane lies outside it. Then it returns the defect, in words for
    // the user. Throws LostFrame.
    [[nodiscard]] std::string tryAssign(Ref<GstBuffer> buffer, const BufferLayout &layout);
    // This is tryAssign() for callers to whom a defect is an error. Throws std::invalid_argument.
    void assign(Ref<GstBuffer> buffer, const BufferLayout &layout);
    // Unmaps the buffer, and gives it back.
    Ref<GstBuffer> release();

    Access access() const { return access_; }
    GstBuffer *buffer() const { return buffer_.get(); }
    // Returns whether a plane straddles memories, so that the frame is a joined copy of them.
    bool joined() const { return joined_ != nullptr; }

    const Geometry &geometry() const override { return image_; }
    Residence residence(int plane) const override;
    opencl::ExternalMemory *external(int plane) override;
    bool isShared() const override;
    uint64_t timestamp() const override { return GST_BUFFER_PTS(buffer_.get()); }
    const HostImage &map() override;
    void unmap() override;

private:
    struct Location {
        GstMemory *memory = nullptr;
        gsize offset = 0; // The plane's first row starts at this byte of the memory.
        dmabuf::Buffer *dmabuf = nullptr;
        // At most one of these is set: planes in one dmabuf share its access.
        GstMapInfo mapping{};
        bool accessBegun = false;
    };

    bool locate(const BufferLayout &layout);
    std::string findDmabufs();
    uint8_t *mapMemory(int plane);
    uint64_t revision() const;

    const Access access_;
    Ref<GstBuffer> buffer_;
    Ref<GstMemory> joined_;
    std::array<Location, kMaxPlanes> locations_;
    int mappedPlanes_ = 0;
    HostImage image_;
};

} // namespace clvideo
