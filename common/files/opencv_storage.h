// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "files/document.h"

namespace clvideo::files {

// Parses the XML, YAML or JSON that OpenCV's FileStorage writes, and also plain YAML and JSON. The
// text is in UTF-8, or in UTF-16 with a byte order mark. The result's children are the stored
// objects, of all the files if several were joined. Throws std::runtime_error with the cause.
Node parseOpenCvStorage(std::string_view text);

} // namespace clvideo::files
