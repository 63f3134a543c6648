// SPDX-License-Identifier: LGPL-2.1-or-later
// Exports the symbol by which TI's OpenCL library is recognised.
#include <cstddef>

extern "C" void *__malloc_ddr(size_t /*size*/)
{
    return nullptr;
}
