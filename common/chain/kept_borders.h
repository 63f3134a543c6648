// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "chain/request.h"

#include <vector>

namespace clvideo::chain {

// Remembers which outputs still have their rows of border. A pool's buffers come back unchanged
// unless somebody has written to them, and a letterbox is nearly half border.
class KeptBorders {
public:
    // Returns the rows that must be written. `picture` is where the settings put the picture.
    RowRange rowsToWrite(const HostImage &out, const Settings &settings, const Rect &picture);
    // Says that all those rows have been written.
    void noteWritten(const HostImage &out);

private:
    // The frames below have these borders.
    RowRange rows_{};
    uint32_t background_ = 0;
    Normalization normalization_;
    std::vector<HostImage> frames_;
};

} // namespace clvideo::chain
