// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cloverlay/typesetter.h"

namespace clvideo {

struct Typesetter::Pango {};

std::string Typesetter::faultOf(const std::string & /*font*/)
{
    return {};
}

Typesetter::Typesetter(const std::string & /*font*/) {}

Typesetter::~Typesetter() = default;

Typesetter::Line Typesetter::draw(const std::string & /*text*/)
{
    return {};
}

} // namespace clvideo
