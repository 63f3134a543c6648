// SPDX-License-Identifier: LGPL-2.1-or-later
#include "helper.h"

#include "base/libraries.h"
#include "opencl/probe_protocol.h"
#include "opencl/test_kernel.h"

#include <glib.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <iostream>

namespace clvideo::opencl {
namespace {

void say(const char *keyword, std::string rest = "")
{
    std::replace(rest.begin(), rest.end(), '\n', ' ');
    // The driver may have left a line of its own unfinished.
    std::cout << "\n" + (probe::kPrefix + (keyword + (" " + rest))) + "\n" << std::flush;
}

// The application's cameras and sockets must close when the application closes them.
void closeInheritedFiles()
{
    std::vector<int> descriptors;
    if (GDir *folder = g_dir_open("/proc/self/fd", 0, nullptr)) {
        while (const gchar *name = g_dir_read_name(folder))
            descriptors.push_back(std::stoi(name));
        g_dir_close(folder);
    }
    for (const int descriptor : descriptors) {
        if (descriptor > STDERR_FILENO)
            close(descriptor);
    }
}

void probeDrivers(const std::string &cacheDirectory)
{
    const std::set<std::string> ownLibraries = loadedLibraries();
    const std::vector<Device> devices = listDevices();
    for (const Device &device : devices)
        say(probe::kDevice, std::to_string(device.type) + " " + device.index + " " + device.name);
    say(probe::kListed);

    std::string index;
    if (!std::getline(std::cin, index))
        return;
    const std::shared_ptr<Context> context = Context::open(selectDevice(devices, index));
    Cache cache(cacheDirectory);
    TestKernel kernel(*context, cache);
    say(probe::kBuilt);
    kernel.run();

    for (const std::string &path : loadedLibraries()) {
        if (ownLibraries.count(path) == 0)
            say(probe::kLibrary, path);
    }
    say(probe::kPassed);
}

} // namespace

bool calledAsHelper(int argc, char **argv)
{
    return argc == 3 && g_str_equal(argv[1], CLVIDEO_VERSION);
}

int runHelper(char **argv)
try {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // A driver's crash is an expected result here, and must not leave a core file.
    const rlimit none{0, 0};
    setrlimit(RLIMIT_CORE, &none);
    closeInheritedFiles();

    say(probe::kStarted);
    probeDrivers(argv[2]);
    return 0;
} catch (const std::exception &error) {
    say(probe::kFailed, error.what());
    return 1;
}

} // namespace clvideo::opencl
