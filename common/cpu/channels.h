// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/channels.h"

namespace clvideo::cpu {

// Copies each channel of `count` pixels into a row of its own. The rows are `pitch` bytes apart.
void splitChannels(const Channels &channels, const uint8_t *pixels, int count, uint8_t *rows,
                   ptrdiff_t pitch);

} // namespace clvideo::cpu
