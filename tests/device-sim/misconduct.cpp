// SPDX-License-Identifier: LGPL-2.1-or-later
#include "device-sim/misconduct.h"

#include "device-sim/driver.h"

#include <glib.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

namespace clvideo::test {
namespace {

// CLVIDEO_SIM_FAULT is "STAGE:ACTION".
void act(const std::string &stage)
{
    const auto wanted = [&](const char *action) {
        return g_strcmp0(g_getenv("CLVIDEO_SIM_FAULT"), (stage + ":" + action).c_str()) == 0;
    };
    const auto leave = [] {
        g_printerr("simulated driver: cannot open its device\n");
        std::exit(3);
    };
    if (wanted("exit"))
        leave();
    if (wanted("exit-on-thread"))
        std::thread(leave).join();
    // A real fault recurs when a handler returns. LLVM's handler relies on that, and only removes
    // itself.
    while (wanted("crash"))
        static_cast<void>(std::raise(SIGSEGV));
    if (wanted("killed"))
        static_cast<void>(std::raise(SIGKILL));
    while (wanted("hang"))
        pause();
}

} // namespace

void misbehaveOnStart()
{
    static std::once_flag started;
    std::call_once(started, [] {
        if (const char *log = g_getenv("CLVIDEO_SIM_START_LOG"))
            std::ofstream(log, std::ios::app) << getpid() << "\n";
        // TI's driver installs libc's exit() itself, so the handler does not lie in the driver.
        const Identity *identity = driver().identity;
        if (identity && g_str_equal(identity->key, "c66x")) {
            for (const int number : {SIGINT, SIGTERM, SIGABRT})
                static_cast<void>(std::signal(number, std::exit));
        }
    });
    act("start");
}

void misbehaveOnBuild(const std::string &source, const std::string &options)
{
    act("build");
    if (source.find("__kernel void copy(") != std::string::npos)
        return;
    if (const char *log = g_getenv("CLVIDEO_SIM_BUILD_LOG"))
        std::ofstream(log, std::ios::app) << getpid() << "\n";
    const char *only = g_getenv("CLVIDEO_SIM_FAULT_OPTION");
    if (!only || options.find(only) != std::string::npos)
        act("later-build");
}

void misbehaveOnLaunch()
{
    act("launch");
}

} // namespace clvideo::test
