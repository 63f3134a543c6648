// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/probe_run.h"

#include "base/cache.h"
#include "base/libraries.h"
#include "base/log.h"
#include "opencl/probe_protocol.h"

#include <cstdlib>
#include <cstring>
#include <memory>

namespace clvideo::opencl {
namespace {

using probe::takeWord;

constexpr std::chrono::seconds kStartLimit(15);
// PoCL compiles again in a first launch.
constexpr std::chrono::seconds kLaunchLimit(30);

// The application may change its working folder later. This is never freed, because the probe's
// thread may run during exit.
const char *const kFolderAtLoad = g_get_current_dir();

using Strings = std::unique_ptr<gchar *, decltype(&g_strfreev)>;

// Makes a path mean what it meant when this library was loaded.
std::string anchored(const std::string &path)
{
    return g_path_is_absolute(path.c_str()) ? path : kFolderAtLoad + ("/" + path);
}

// The helper lies at the same place beside the library in a build folder and in any prefix. The
// path is empty in a program that has the engine built in, unless that program names a helper.
std::string helperPath()
{
    if (const char *named = secure_getenv("GST_CLVIDEO_PROBE"); named && *named)
        return anchored(named);
    const std::string library = libraryAt(reinterpret_cast<const void *>(&helperPath));
    if (library.empty())
        return "";
    return anchored(library.substr(0, library.rfind('/') + 1) + "gst-clvideo/clvideo-probe");
}

// The helper must find the libraries that this library found.
Strings helperEnvironment()
{
    const char *paths = g_getenv("LD_LIBRARY_PATH");
    if (!paths || !*paths)
        return {g_get_environ(), g_strfreev};
    std::string absolute;
    const Strings folders(g_strsplit(paths, ":", 0), g_strfreev);
    for (gchar **folder = folders.get(); *folder; folder++) {
        // The loader itself expands a name such as $ORIGIN.
        absolute += (absolute.empty() ? "" : ":") + (**folder == '$' ? *folder : anchored(*folder));
    }
    return {g_environ_setenv(g_get_environ(), "LD_LIBRARY_PATH", absolute.c_str(), TRUE),
            g_strfreev};
}

} // namespace

ProbeRun::ProbeRun(const std::string &cacheDirectory)
    : helper_({helperPath(), CLVIDEO_VERSION, cacheDirectory}, helperEnvironment().get())
{
}

std::string ProbeRun::describeFailedStart(int error)
{
    return std::string("The helper process that tries the OpenCL driver cannot be started: ") +
           g_strerror(error) +
           (error == EMFILE ? ". Close some file descriptors, or raise their limit (ulimit -n)"
                            : "");
}

void ProbeRun::beginStage(std::string activity, std::chrono::seconds limit)
{
    using Clock = std::chrono::steady_clock;
    activity_ = std::move(activity);
    limit_ = std::max(limit, std::chrono::ceil<std::chrono::seconds>(timeout_));
    deadline_ = timeout_ == Timeout::zero() ? Clock::time_point::max() : Clock::now() + limit_;
}

std::optional<ProbeRun::Message> ProbeRun::tryReceive()
{
    while (std::optional<std::string> line = helper_.readLine(deadline_)) {
        if (line->empty())
            continue;
        const bool ours = g_str_has_prefix(line->c_str(), probe::kPrefix);
        std::string rest = line->substr(ours ? std::strlen(probe::kPrefix) : 0);
        std::string keyword = ours ? takeWord(rest) : "";
        if (keyword != probe::kPart)
            CLVIDEO_LOG(Backend, "the probe wrote: %s", line->c_str());
        if (ours)
            return Message{std::move(keyword), std::move(rest)};
        driversLastLine_ = std::move(rest);
    }
    return std::nullopt;
}

ProbeRun::Message ProbeRun::receive()
{
    const std::optional<Message> message = tryReceive();
    if (message && message->keyword != probe::kFailed)
        return *message;

    std::string text = "The OpenCL driver was tried in a helper process, which ";
    if (message)
        throw DeviceError(text + "failed while it " + activity_ + ": " + message->rest);
    const bool hung = std::chrono::steady_clock::now() >= deadline_;
    text += hung ? "hung for " + std::to_string(limit_.count()) + " s" : helper_.stop();
    text += " while it " + activity_;
    if (!driversLastLine_.empty())
        text += ". The driver's last message was: " + driversLastLine_;
    throw HelperLost(text, hung || helper_.endedByItself());
}

bool ProbeRun::start()
{
    CLVIDEO_LOG(Backend, "starting the probe \"%s\"", helperPath().c_str());
    beginStage("listed the devices", kStartLimit);
    const std::optional<Message> greeting = tryReceive();
    if (!greeting && std::chrono::steady_clock::now() >= deadline_)
        throw HelperLost("The OpenCL driver was tried in a helper process, which hung as it loaded",
                         true);
    if (!greeting)
        CLVIDEO_LOG(Backend, "the probe cannot be started");
    return greeting && greeting->keyword == probe::kStarted;
}

std::vector<Traits> ProbeRun::listDevices(std::string &advice)
{
    std::vector<Traits> devices;
    Message message = receive();
    for (; message.keyword == probe::kDevice; message = receive()) {
        Traits &device = devices.emplace_back();
        device.type = g_ascii_strtoull(takeWord(message.rest).c_str(), nullptr, 10);
        device.index = takeWord(message.rest);
        device.name = message.rest;
    }
    advice = message.rest;
    return devices;
}

std::set<std::string> ProbeRun::test(const Traits &device)
{
    beginStage("built a kernel for " + device.name, kBuildLimit);
    helper_.writeLine(probe::kTest + (" " + device.index));
    receive();

    beginStage("ran a kernel on " + device.name, kLaunchLimit);
    std::set<std::string> libraries;
    for (Message message = receive(); message.keyword == probe::kLibrary; message = receive())
        libraries.insert(message.rest);
    return libraries;
}

void ProbeRun::beginBuild(const std::string &identity, const char *source,
                          const std::string &options)
{
    beginStage("opened the device", kStartLimit);
    driversLastLine_.clear();
    helper_.writeLine(probe::kBuild + (" " + probe::encode(identity)) + " " +
                      probe::encode(options) + " " + probe::encode(source));
    receive();
}

std::string ProbeRun::awaitBinary(const std::string &deviceName, std::chrono::seconds limit)
{
    beginStage("built a kernel for " + deviceName, limit);
    std::string bytes;
    Message message = receive();
    for (; message.keyword == probe::kPart; message = receive())
        bytes += probe::decode(message.rest);
    // The driver's threads share the helper's output.
    if (message.rest != digest({bytes}))
        throw DeviceError("A program was damaged on its way from the helper process");
    if (message.keyword == probe::kRefused)
        throw DeviceError(bytes);
    return bytes;
}

} // namespace clvideo::opencl
