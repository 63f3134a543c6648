// SPDX-License-Identifier: LGPL-2.1-or-later
// clvideo-doctor reports a machine's devices, whether they work, and where the time goes.
#include "base/ref.h"
#include "command_line.h"
#include "elements/features.h"
#include "gst-clvideo/helper.h"
#include "output.h"

#include <clocale>
#include <iostream>

using namespace clvideo;
using namespace clvideo::doctor;

namespace {

// The elements come from the library, so the doctor works even if GStreamer cannot find the plugin.
void startGStreamer(bool withOtherPlugins)
{
    if (!withOtherPlugins)
        g_setenv("GST_REGISTRY_DISABLE", "yes", TRUE);
    // Our tracer would load the installed plugin, whose types have the same names as ours.
    g_unsetenv("GST_TRACERS");
    gst_init(nullptr, nullptr);
    // So does a scan for plugins, if GStreamer cannot start its scanner.
    if (g_type_from_name("GstClContext") != 0)
        return;
    gst_plugin_register_static(GST_VERSION_MAJOR, GST_VERSION_MINOR, "clvideo", "The doctor's",
                               registerFeatures, CLVIDEO_VERSION, "LGPL", "gst-clvideo",
                               "gst-clvideo", "gst-clvideo");
}

// The doctor has the engine built in, and is its own helper. So it needs no other installed file.
void useSelfAsHelper()
{
    const char *named = g_getenv("GST_CLVIDEO_PROBE");
    const Ref<gchar> self(g_file_read_link("/proc/self/exe", nullptr));
    if (self && (!named || !*named))
        g_setenv("GST_CLVIDEO_PROBE", self.get(), TRUE);
}

bool run(int argc, char **argv, Options &options)
{
    const Command command = parseCommandLine(argc, argv, options);
    useSelfAsHelper();
    if (command != report && command != calibrate)
        startGStreamer(command == profile);
    const bool well = command(options);
    if (!std::cout.flush())
        throw std::runtime_error("Cannot write to standard output");
    return well;
}

} // namespace

int main(int argc, char **argv)
{
#if CLVIDEO_OPENCL
    if (opencl::calledAsHelper(argc, argv))
        return opencl::runHelper(argv);
#endif
    std::setlocale(LC_CTYPE, "");
    Options options;
    try {
        return run(argc, argv, options) ? 0 : 1;
    } catch (const std::exception &error) {
        const bool misuse = dynamic_cast<const Misuse *>(&error) != nullptr;
        if (options.json)
            std::cout << Json::object({{"error", error.what()}}).text() << "\n";
        std::cerr << "clvideo-doctor: " << error.what() << (misuse ? ". See --help\n" : "\n");
        return misuse ? 2 : 1;
    }
}
