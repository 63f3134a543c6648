// SPDX-License-Identifier: LGPL-2.1-or-later
// Tells the user what a tuning lacks, and which of its file's parts are not applied.
#pragma once

#include "tuning/tuning.h"

namespace clvideo::tuning {

// Each of these is some sentences that begin with "It", or is empty.
struct Remarks {
    std::string risks;   // These may make the picture wrong.
    std::string details; // These have safe defaults.
};

Remarks remarksOn(const Tuning &tuning, bool userHasBlackLevel);

} // namespace clvideo::tuning
