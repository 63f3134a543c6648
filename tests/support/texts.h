// SPDX-License-Identifier: LGPL-2.1-or-later
// These make the texts that the tests of file readers need.
#pragma once

#include <string>

namespace clvideo::test {

inline std::string replaced(std::string text, const std::string &from, const std::string &to)
{
    for (size_t at = 0; (at = text.find(from, at)) != text.npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

inline std::string repeated(const std::string &piece, size_t count)
{
    std::string text;
    while (count-- > 0)
        text += piece;
    return text;
}

// The text must be ASCII.
inline std::string asUtf16(const std::string &text, bool bigEndian = false)
{
    std::string wide = bigEndian ? "\xfe\xff" : "\xff\xfe";
    for (const char letter : text)
        wide += bigEndian ? std::string{'\0', letter} : std::string{letter, '\0'};
    return wide;
}

} // namespace clvideo::test
