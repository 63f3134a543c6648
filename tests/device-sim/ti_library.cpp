// SPDX-License-Identifier: LGPL-2.1-or-later
// Passes for TI's OpenCL library, as far as its start-up goes.
#include <csignal>
#include <cstddef>

extern "C" {

void *__malloc_ddr(size_t /*size*/)
{
    return nullptr;
}

void clvideo_take_signal(int number)
{
    static_cast<void>(std::signal(number, [](int) {}));
}
}
