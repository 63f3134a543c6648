// SPDX-License-Identifier: LGPL-2.1-or-later
#include "dmabuf/heap.h"

#include "dmabuf/kernel_abi.h"
#include "image/image.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <system_error>

namespace clvideo::dmabuf {
namespace {

// Contiguous heaps come first, because most boards' displays and encoders need contiguous memory.
constexpr std::array kHeaps = {"/dev/dma_heap/linux,cma", "/dev/dma_heap/default_cma_region",
                               "/dev/dma_heap/reserved", "/dev/dma_heap/system"};
constexpr const char *kUdmabuf = "/dev/udmabuf";

bool mayOpen(const char *path)
{
    return access(path, R_OK) == 0;
}

Descriptor fromHeap(const char *path, size_t size)
{
    const Descriptor heap(open(path, O_RDONLY | O_CLOEXEC));
    abi::HeapAllocation request{size, 0, O_RDWR | O_CLOEXEC, 0};
    const bool made = heap && ioctl(heap.get(), abi::kHeapAllocate, &request) == 0;
    return Descriptor(made ? static_cast<int>(request.descriptor) : -1);
}

Descriptor fromUdmabuf(size_t size)
{
    const Descriptor device(open(kUdmabuf, O_RDONLY | O_CLOEXEC));
    const Descriptor pages(memfd_create("clvideo", MFD_CLOEXEC | MFD_ALLOW_SEALING));
    if (!device || !pages || ftruncate(pages.get(), static_cast<off_t>(size)) != 0 ||
        fcntl(pages.get(), F_ADD_SEALS, F_SEAL_SHRINK) != 0)
        return Descriptor();
    abi::UdmabufCreation request{static_cast<uint32_t>(pages.get()), abi::kUdmabufCloseOnExec, 0,
                                 size};
    return Descriptor(ioctl(device.get(), abi::kUdmabufCreate, &request));
}

} // namespace

bool canAllocate()
{
    return std::any_of(kHeaps.begin(), kHeaps.end(), mayOpen) || mayOpen(kUdmabuf);
}

Descriptor allocate(size_t size)
{
    size = roundUp<size_t>(size, sysconf(_SC_PAGESIZE));
    int failure = ENODEV;
    for (const char *heap : kHeaps) {
        if (!mayOpen(heap))
            continue;
        if (Descriptor made = fromHeap(heap, size))
            return made;
        failure = errno;
    }
    if (mayOpen(kUdmabuf)) {
        if (Descriptor made = fromUdmabuf(size))
            return made;
        failure = errno;
    }
    throw std::system_error(failure, std::generic_category(),
                            "neither /dev/dma_heap nor /dev/udmabuf gives a dmabuf");
}

} // namespace clvideo::dmabuf
