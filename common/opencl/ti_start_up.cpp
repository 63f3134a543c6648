// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/ti_start_up.h"

#include "base/libraries.h"

#include <dlfcn.h>
#include <glib.h>
#include <unistd.h>

#include <fstream>
#include <memory>

namespace clvideo::opencl {
namespace {

std::string contentsOf(const std::string &path)
{
    std::ifstream file(path);
    return {std::istreambuf_iterator<char>(file), {}};
}

bool runs(const std::string &program, const std::string &processes)
{
    const std::unique_ptr<GDir, void (*)(GDir *)> listing(g_dir_open(processes.c_str(), 0, nullptr),
                                                          g_dir_close);
    while (const gchar *entry = listing ? g_dir_read_name(listing.get()) : nullptr) {
        std::string name;
        if (std::getline(std::ifstream(processes + entry + "/comm"), name) && name == program)
            return true;
    }
    return false;
}

// On AM57x, the driver reads the chip's type from /dev/mem to find its EVE coprocessors.
bool needsPhysicalMemory(const std::string &root)
{
    const std::string chip = contentsOf(root + "/proc/device-tree/compatible");
    const std::string settings = contentsOf(root + "/etc/ti-mctd/ti_mctd_config.json");
    return chip.find("ti,dra7") != std::string::npos &&
           !g_regex_match_simple(R"("eve-devices-disable"\s*:\s*"?[1-9])", settings.c_str(), {},
                                 {});
}

} // namespace

std::string tiLibrary()
{
    return libraryAt(dlsym(RTLD_DEFAULT, "__malloc_ddr"));
}

std::string tiObstacle(const std::string &root)
{
    if (tiLibrary().empty())
        return "";
    if (access((root + "/dev/cmem").c_str(), R_OK | W_OK) != 0)
        return "TI's OpenCL needs CMEM. Load the cmemk module, and give this user /dev/cmem";
    if (!runs("ti-mctd", root + "/proc/"))
        return "TI's OpenCL needs its daemon. Start ti-mctd";
    // Opening /dev/mem also needs a capability, which access() does not check.
    if (needsPhysicalMemory(root) && !std::ifstream(root + "/dev/mem")) {
        return "TI's OpenCL needs to read /dev/mem on AM57x. Run as root, or set "
               "eve-devices-disable in /etc/ti-mctd/ti_mctd_config.json";
    }
    return "";
}

} // namespace clvideo::opencl
