// SPDX-License-Identifier: LGPL-2.1-or-later
// Runs `clvideo-doctor report` on a log.
#include "doctor/commands.h"
#include "fuzz/fuzz.h"

#include <iostream>
#include <sstream>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    using namespace clvideo;
    const fuzz::InputFile file(data, size);
    doctor::Options options;
    options.log = file.path();
    options.trace = "/dev/null";
    options.json = size % 2 == 0;

    const std::ostringstream output;
    std::streambuf *terminal = std::cout.rdbuf(output.rdbuf());
    try {
        doctor::report(options);
    } catch (const std::runtime_error &error) {
        fuzz::checkRefusal(error);
    }
    std::cout.rdbuf(terminal);
    g_assert_true(!options.json || g_utf8_validate(output.str().c_str(), -1, nullptr));
    return 0;
}
