// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>
#include <string_view>

namespace clvideo::files {

// These count bytes. A sentence has room for a reader's own words, and for a piece of a value.
inline constexpr size_t kLongestQuote = 60;
inline constexpr size_t kLongestSentence = 240;

// Returns text that is short enough for an error message. The middle of a longer text becomes
// "...", so a sentence around a huge value keeps its start and its end.
std::string excerpt(std::string_view text, size_t limit = kLongestQuote);

} // namespace clvideo::files
