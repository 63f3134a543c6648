// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "blend/drawing.h"
#include "chain/cpu_chain.h"

namespace clvideo::overlay {

// Turns pictures in BGRA and sRGB into sprites for frames of one type.
class SpriteMaker {
public:
    explicit SpriteMaker(const VideoType &frames);

    // The picture is stretched to `place`, and the sprite shows the `part` of the frame, which
    // starts on a chroma sample. The two must overlap.
    std::shared_ptr<const blend::Sprite> make(const HostImage &picture, const Rect &place,
                                              const Rect &part);

private:
    const chain::Request request_;
    chain::CpuChain chain_;
    cpu::RowBands bands_;
};

} // namespace clvideo::overlay
