// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "color/yuv_to_rgb.h"
#include "formats/float_planes.h"
#include "formats/tensor.h"

#include <optional>

namespace clvideo::chain {

// The last step of the chain, its sink. It writes any format, or a tensor, for one thread.
class FrameWriter {
public:
    // Starts a frame, and allocates what it needs. The tensor may be null. All arguments must
    // outlive the frame.
    void begin(const PixelFormat &format, const HostImage &image, const TensorEncoder *tensor);

    // Returns whether subsampled chroma is stored with the luma, so that writeRow() needs it too.
    bool rowsHoldChroma() const
    {
        return format_->isSubsampled(1) &&
               (format_->packing != Packing::Words || format_->planeCount == 1);
    }

    void writeRow(int y, const ConstRow &rows);
    // Writes a row of the planes that hold only subsampled chroma.
    void writeChromaRow(int y, const ConstRow &rows);

    // Returns whether writeAsRgb() can write such an output.
    static bool convertsWhileWriting(const PixelFormat &format, std::optional<TensorType> tensor)
    {
        return format.isPackedRgb() || (tensor == TensorType::Float32 && format.isRgb());
    }
    // Converts rows of Y, U and V while it writes them, from column `x` on. The format must have up
    // to 8 bits. The rest of the row gets the `border`, whose rows are constant.
    void writeAsRgb(int y, const YuvToRgb &matrix, const ConstRow &rows, int x, int width,
                    const ConstRow &border, bool streaming);

private:
    void writePlanes(int y, const ConstRow &rows, bool subsampled);
    void packPlane(int component, const ConstRow &rows, int count, uint8_t *out) const;
    void writePixelPairs(int y, const ConstRow &rows) const;
    void writeV210(int y, const ConstRow &rows) const;
    void writeExternal(int y, ConstRow rows) const;
    // A tensor's codes go to a scratch row first, and finish() then encodes them.
    uint8_t *target(int plane, int y) const;
    void finish(int plane, int y) const;

    const PixelFormat *format_ = nullptr;
    const HostImage *image_ = nullptr;
    const TensorEncoder *tensor_ = nullptr;
    std::vector<Sample> opaque_;
    RowSets repeatedChroma_;
    cpu::Scratch<uint16_t> words_;
};

} // namespace clvideo::chain
