// SPDX-License-Identifier: LGPL-2.1-or-later
// What the fuzz targets share. A target aborts to report a finding.
#pragma once

#include <glib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <string>

// libFuzzer calls this with each input.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

namespace clvideo::fuzz {

[[noreturn]] inline void fail(const std::string &finding)
{
    g_printerr("%s\n", finding.c_str());
    std::abort();
}

// A regular file in memory, for the readers that take a path.
class InputFile {
public:
    InputFile(const uint8_t *data, size_t size) : descriptor_(memfd_create("input", 0))
    {
        g_assert_true(write(descriptor_, data, size) == static_cast<ssize_t>(size));
    }
    InputFile(const InputFile &) = delete;
    InputFile &operator=(const InputFile &) = delete;
    ~InputFile() { close(descriptor_); }

    std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

private:
    const int descriptor_;
};

// A reader may refuse any input, but it must give a cause that fits on a few lines.
inline void checkRefusal(const std::exception &error)
{
    const size_t length = std::strlen(error.what());
    if (length == 0 || length > 500)
        fail("A refusal has " + std::to_string(length) + " bytes: " + error.what());
}

} // namespace clvideo::fuzz
