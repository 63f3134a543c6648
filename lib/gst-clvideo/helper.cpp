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

void sayInParts(const char *keyword, std::string_view bytes)
{
    for (size_t at = 0; at < bytes.size(); at += probe::kPartBytes)
        say(probe::kPart, probe::encode(bytes.substr(at, probe::kPartBytes)));
    say(keyword, digest({bytes}));
}

class Drivers {
public:
    Drivers()
    {
        for (const Device &device : devices_)
            say(probe::kDevice,
                std::to_string(device.type) + " " + device.index + " " + device.name);
        say(probe::kListed, adviceOnHiddenGpus());
    }

    void test(const std::string &index, const std::string &cacheDirectory)
    {
        context_ = Context::open(selectDevice(devices_, index));
        Cache cache(cacheDirectory);
        TestKernel kernel(*context_, cache);
        say(probe::kBuilt);
        kernel.run();

        for (const std::string &path : loadedLibraries()) {
            if (ownLibraries_.count(path) == 0)
                say(probe::kLibrary, path);
        }
        say(probe::kPassed);
    }

    void build(std::string request)
    {
        const std::string identity = probe::decode(probe::takeWord(request));
        const std::string options = probe::decode(probe::takeWord(request));
        const std::string source = probe::decode(request);
        // The driver on the disk may be newer than the one that the application has loaded.
        const auto device = std::find_if(devices_.begin(), devices_.end(), [&](const Device &each) {
            return each.identity == identity;
        });
        if (device == devices_.end())
            throw DeviceError("It has no such device");
        context_ = Context::open(*device);
        // TI's driver turns these into exit(), which would look like the program's fault.
        for (const int number : {SIGINT, SIGTERM})
            static_cast<void>(std::signal(number, SIG_DFL));

        say(probe::kBuilding);
        try {
            sayInParts(probe::kBuilt, context_->programs().rehearse({source.c_str(), options, ""}));
        } catch (const DeviceError &error) {
            sayInParts(probe::kRefused, error.what());
        }
    }

private:
    const std::set<std::string> ownLibraries_ = loadedLibraries();
    const std::vector<Device> devices_ = listDevices();
    std::shared_ptr<Context> context_;
};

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
    Drivers drivers;
    for (std::string request; std::getline(std::cin, request);) {
        if (probe::takeWord(request) == probe::kTest)
            drivers.test(request, argv[2]);
        else
            drivers.build(request);
    }
    return 0;
} catch (const std::exception &error) {
    say(probe::kFailed, error.what());
    return 1;
}

} // namespace clvideo::opencl
