// SPDX-License-Identifier: LGPL-2.1-or-later
// What the library and its helper program, clvideo-probe, say to each other.
//
// The helper's arguments are our version and the cache's folder. It writes lines that start with
// kPrefix, followed by a keyword. Any other output is the driver's own. After kListed it reads
// requests, one in each line. The library kills it when it has heard enough.
#pragma once

#include <glib.h>

#include <memory>
#include <string>
#include <string_view>

namespace clvideo::opencl::probe {

constexpr const char *kPrefix = "clvideo-probe: ";

constexpr const char *kStarted = "started";
constexpr const char *kDevice = "device"; // The type as a number, the index and the name follow.
constexpr const char *kListed = "listed"; // adviceOnHiddenGpus() follows.
constexpr const char *kFailed = "failed"; // A text for the user follows, and the helper ends.

// This request has the index of a device. The answers are kBuilt, any kLibrary, and kPassed.
constexpr const char *kTest = "test";
constexpr const char *kBuilt = "built";
constexpr const char *kLibrary = "library"; // The path of a library that the driver loaded follows.
constexpr const char *kPassed = "passed";

// This request has a device's identity, the build options and the source, each encoded. The answers
// are kBuilding and any kPart. Then comes kBuilt if the parts are the binary, or kRefused if they
// are the compiler's error. The parts' digest follows either.
constexpr const char *kBuild = "build";
constexpr const char *kBuilding = "building";
constexpr const char *kPart = "part"; // Up to kPartBytes bytes follow, encoded.
constexpr const char *kRefused = "refused";
constexpr size_t kPartBytes = 3000;

inline std::string encode(std::string_view bytes)
{
    const auto *data = reinterpret_cast<const guchar *>(bytes.data());
    return std::unique_ptr<gchar, decltype(&g_free)>(g_base64_encode(data, bytes.size()), g_free)
        .get();
}

inline std::string decode(const std::string &text)
{
    gsize size = 0;
    const std::unique_ptr<guchar, decltype(&g_free)> bytes(g_base64_decode(text.c_str(), &size),
                                                           g_free);
    return {reinterpret_cast<const char *>(bytes.get()), size};
}

// Returns the first word of the text, and removes it.
inline std::string takeWord(std::string &text)
{
    std::string word = text.substr(0, text.find(' '));
    text.erase(0, word.size() + 1);
    return word;
}

} // namespace clvideo::opencl::probe
