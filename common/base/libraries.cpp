// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/libraries.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>

namespace clvideo {

std::string libraryAt(const void *address)
{
    Dl_info found{};
    Dl_info program{};
    dladdr(reinterpret_cast<const void *>(getauxval(AT_PHDR)), &program);
    const bool inLibrary = dladdr(address, &found) != 0 && found.dli_fbase != program.dli_fbase;
    return inLibrary ? found.dli_fname : "";
}

std::set<std::string> loadedLibraries()
{
    using Paths = std::set<std::string>;
    Paths paths;
    dl_iterate_phdr(
        [](dl_phdr_info *library, size_t, void *data) {
            try {
                if (*library->dlpi_name != '\0')
                    static_cast<Paths *>(data)->insert(library->dlpi_name);
                return 0;
            } catch (const std::bad_alloc &) {
                return 1;
            }
        },
        &paths);
    return paths;
}

} // namespace clvideo
