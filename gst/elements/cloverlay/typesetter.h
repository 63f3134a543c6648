// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/size.h"

#include <memory>
#include <string>
#include <vector>

namespace clvideo {

// Draws single lines of plain text in one font. In a build without Pango, they are all empty.
class Typesetter {
public:
    // It has a byte for each pixel, which says how much of it the ink covers.
    struct Line {
        Size size;
        std::vector<uint8_t> ink;
    };

    // Says why a font cannot be used. The text is empty if it can.
    static std::string faultOf(const std::string &font);

    explicit Typesetter(const std::string &font);
    Typesetter(const Typesetter &) = delete;
    Typesetter &operator=(const Typesetter &) = delete;
    ~Typesetter();

    // The line has a margin at each side, and its size is whole chroma samples of any format.
    Line draw(const std::string &text);

private:
    struct Pango;
    std::unique_ptr<Pango> pango_;
};

} // namespace clvideo
