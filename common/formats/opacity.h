// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "formats/word_layout.h"

namespace clvideo::chain {

// Returns whether every word has all the bits of its alpha set.
bool allOpaque(const uint8_t *words, size_t bytes, const ComponentView &alpha);

} // namespace clvideo::chain
