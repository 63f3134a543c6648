// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/ti_start_up.h"

#include "opencl/error.h"

#include <dlfcn.h>
#include <glib.h>
#include <unistd.h>

#include <fstream>
#include <memory>

namespace clvideo::opencl {
namespace {

const void *libraryOf(const void *address)
{
    Dl_info info{};
    return address && dladdr(address, &info) ? info.dli_fbase : nullptr;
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

} // namespace

std::string tiObstacle(const std::string &root)
{
    if (access((root + "/dev/cmem").c_str(), R_OK | W_OK) != 0)
        return "TI's OpenCL needs CMEM. Load the cmemk module, and give this user /dev/cmem";
    if (!runs("ti-mctd", root + "/proc/"))
        return "TI's OpenCL needs its daemon. Start ti-mctd";
    return "";
}

TiStartUp::TiStartUp(const std::string &root)
    : library_(libraryOf(dlsym(RTLD_DEFAULT, "__malloc_ddr")))
{
    if (!library_)
        return;
    if (const std::string obstacle = tiObstacle(root); !obstacle.empty())
        throw DeviceError(obstacle);
    for (size_t index = 0; index < kSignals.size(); index++)
        sigaction(kSignals[index], nullptr, &handlers_[index]);
}

TiStartUp::~TiStartUp()
{
    for (size_t index = 0; library_ && index < kSignals.size(); index++) {
        // The application runs meanwhile, and may have set a handler of its own.
        struct sigaction now {};
        sigaction(kSignals[index], nullptr, &now);
        if (libraryOf(reinterpret_cast<const void *>(now.sa_handler)) == library_)
            sigaction(kSignals[index], &handlers_[index], nullptr);
    }
}

} // namespace clvideo::opencl
