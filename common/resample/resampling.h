// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "resample/taps.h"

namespace clvideo::chain {

// Takes the components of the input that share a grid of samples onto one grid of the output.
struct Resampling {
    int components = 0; // These are bits. With none, there is nothing to do.
    // These follow the output's x and y, which are the input's y and x in a quarter turn.
    TapTable across;
    TapTable down;
    // This is chosen for the whole picture, even if the tables have only a part of it.
    bool acrossFirst = false;
};

} // namespace clvideo::chain
