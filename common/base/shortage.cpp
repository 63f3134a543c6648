// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/shortage.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace clvideo {
namespace {

// A GPU's driver opens dozens of files, and a compiler's libraries take a few hundred MiB.
constexpr int kAmpleDescriptors = 64;
constexpr size_t kAmpleBytes = size_t{512} << 20;

// Opening descriptors to count them would take the last ones from the application.
int countFreeDescriptors()
{
    int count = 0;
    for (int number = getdtablesize() - 1; number >= 0 && count < kAmpleDescriptors; number--)
        count += fcntl(number, F_GETFD) < 0 ? 1 : 0;
    return count;
}

bool hasAddressSpace()
{
    void *space = mmap(nullptr, kAmpleBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return space != MAP_FAILED && munmap(space, kAmpleBytes) == 0;
}

} // namespace

std::string describeShortage()
{
    if (const int count = countFreeDescriptors(); count < kAmpleDescriptors) {
        return "The process has only " + std::to_string(count) +
               " free file descriptors. Close some, or raise their limit (ulimit -n)";
    }
    if (!hasAddressSpace())
        return "The process has little memory left. Raise the limit of its address space (ulimit "
               "-v)";
    return "";
}

} // namespace clvideo
