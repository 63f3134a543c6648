// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "debayer/loops.h"
#include "formats/frame_source.h"

namespace clvideo::debayer {

// The chain's source for raw frames. It gives the finished picture, after the crop and the binning,
// in the type of rowTypeFor(). Rows are made a few at a time when they are first asked for, so the
// next step finds them in the cache.
class BayerSource final : public chain::Source {
public:
    // The parameters must outlive the source.
    explicit BayerSource(const Parameters &parameters);

    // Both arguments must stay valid until the last read.
    void setFrame(const HostImage &raw, const Coefficients &coefficients);
    const char *loopName() const { return loop_->name; }

    const Geometry &geometry() const override { return picture_; }
    size_t pixelCost() const override;
    chain::RowReader &open(int thread, const chain::SourceAccess &access) override;

private:
    class Reader final : public chain::RowReader {
    public:
        void begin(const BayerSource &source, int rowsInUse);
        void write(RowRange rows, const HostImage &out, bool streaming) override;

    private:
        const uint8_t *make(int plane, int y) override;

        const BayerSource *source_ = nullptr;
        chain::FrameReader raw_;
        RowScratch scratch_;
        int nextRow_ = 0;
        // A "row" of this cache is a chunk of the picture's rows, with all their planes.
        chain::RowCache chunks_;
        HostImage chunk_;
        std::array<int, kMaxPlanes> offsets_{};
    };

    const Parameters &parameters_;
    const VideoType type_;
    const YuvWeights weights_;
    const HostImage *raw_ = nullptr;
    Geometry picture_;
    std::optional<FrameTask> task_;
    const Loop *loop_ = nullptr;
    std::deque<Reader> readers_;
};

// Returns the geometry of the finished picture.
Geometry pictureOf(const Geometry &raw, int binning, const PixelFormat &format);

} // namespace clvideo::debayer
