// SPDX-License-Identifier: LGPL-2.1-or-later
// The shared libraries that are loaded into this process.
#pragma once

#include <set>
#include <string>

namespace clvideo {

// Returns the path of the library that holds the address. It is empty for the main program, and for
// an address in no library.
std::string libraryAt(const void *address);

// Returns the paths of all loaded libraries, in the same spelling.
std::set<std::string> loadedLibraries();

} // namespace clvideo
