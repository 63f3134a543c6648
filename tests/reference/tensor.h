// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "formats/tensor.h"
#include "reference/pixels.h"

namespace clvideo::reference {

// Returns an empty string if each element of `tensor` is the right one for the byte at the same
// place in `codes`. The channels are in planes, or interleaved in one plane.
std::string tensorMismatch(const HostImage &tensor, const HostImage &codes, chain::TensorType type,
                           const chain::Normalization &normalization);

} // namespace clvideo::reference
