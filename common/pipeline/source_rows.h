// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "cpu/scratch.h"
#include "pipeline/samples.h"

namespace clvideo::pipeline {

// Says how an operation reads its input.
struct SourceAccess {
    Rect area; // Only these pixels of the stored frame are read.
    // The rows are the stored frame's columns.
    bool transposed = false;
    // Those rows run from the bottom of the stored frame. See mirrorExtent().
    bool mirrored = false;
    // The readers of a plane are never more than this many rows apart.
    int rowsInUse = 1;
};

// Says where a component lies in the rows of a SourceRows.
struct ComponentView {
    ComponentView(const PixelFormat &format, int component, bool transposed);

    int rowOf(int sampleRow) const { return sampleRow * rowStep + rowOffset; }

    int plane;
    WordLayout layout;
    int channel;
    // When packed 4:2:2 is transposed, U and V lie in alternate rows.
    int rowStep = 1;
    int rowOffset = 0;
};

// In a mirrored row, stored row y of a component is at this number - 1 - y. Luma is padded to whole
// chroma samples, so that both still start together.
int mirrorExtent(const PixelFormat &format, int component, int height);

// Gives one thread the rows of a frame, as words in cached memory. Where the frame does not store
// them in that way, they are copied, expanded or transposed when they are first asked for.
class SourceRows {
public:
    // Starts a frame, and allocates what it needs. The image must stay valid until the last read.
    void begin(const PixelFormat &format, const HostImage &image, const SourceAccess &access);

    // Returns the start of a row, in which only the area is valid. The row stays valid while rows
    // near it are read.
    const uint8_t *row(int plane, int y)
    {
        return access_.transposed ? turnedRow(plane, y) : storedRow(plane, y);
    }

    // Returns the distance between rows that lie in the frame itself, and otherwise 0.
    ptrdiff_t strideInFrame(int plane) const
    {
        return inPlace_ && !access_.transposed ? image_->planes[plane].stride : 0;
    }

private:
    // Holds some chunks of consecutive rows. Both numbers are powers of two, to avoid divisions.
    class Cache {
    public:
        void begin(int rowBytes, int chunkRows, int rowsInUse);
        // Calls fill(first row, address) unless the row's chunk is there.
        template <typename Fill>
        const uint8_t *row(int y, const Fill &fill);
        ptrdiff_t pitch() const { return pitch_; }

    private:
        cpu::Scratch<uint8_t> bytes_;
        std::vector<int> chunks_;
        ptrdiff_t pitch_ = 0;
        int chunkShift_ = 0;
    };

    struct Plane {
        PlaneShape shape; // This is of the expanded rows.
        Rect area;        // Its x and width count bytes.
        int elementBytes = 0;
        int extent = 0;
        Cache stored;
        Cache turned;
    };

    void beginPlane(int component);
    int chunkRowsOf(int plane) const;
    const uint8_t *storedRow(int index, int y);
    const uint8_t *turnedRow(int plane, int y);
    void unpackExternal(int plane, int y, uint8_t *out);
    void transposeStrip(int index, int firstColumn, uint8_t *out);

    const PixelFormat *format_ = nullptr;
    const HostImage *image_ = nullptr;
    SourceAccess access_;
    bool inPlace_ = false;
    std::array<Plane, kMaxPlanes> planes_;
    cpu::Scratch<uint8_t> staging_;
};

} // namespace clvideo::pipeline
