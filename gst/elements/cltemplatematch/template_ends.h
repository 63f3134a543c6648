// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <istream>

namespace clvideo {

// Returns whether a picture's file ends before its own structure says it does. This knows only the
// formats in which gdk-pixbuf does not notice that, and makes up the missing pixels.
bool isCutShort(std::istream &file);

} // namespace clvideo
