// SPDX-License-Identifier: LGPL-2.1-or-later
#include "dmabuf/buffer.h"

#include "dmabuf/kernel_abi.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>

#include <fstream>
#include <system_error>

namespace clvideo::dmabuf {
namespace {

void synchronise(int descriptor, Access access, uint64_t phase)
{
    // A write may cover only part of a cache line, so it synchronises for reading too. Kernels
    // before 4.6 refuse the call, and do not need it.
    uint64_t flags = phase | abi::kSyncRead | (access != Access::Read ? abi::kSyncWrite : 0);
    while (ioctl(descriptor, abi::kSync, &flags) != 0 && (errno == EINTR || errno == EAGAIN))
        continue;
}

} // namespace

Buffer::Buffer(int descriptor, size_t claimedSize)
    : descriptor_(fcntl(descriptor, F_DUPFD_CLOEXEC, 0))
{
    if (!descriptor_)
        throw std::system_error(errno, std::generic_category(), "Its dmabuf cannot be opened");
    const off_t end = lseek(descriptor, 0, SEEK_END);
    size_ = end >= 0 ? static_cast<size_t>(end) : claimedSize;
    writable_ = (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDWR;
}

Buffer::~Buffer()
{
    if (bytes_)
        munmap(bytes_, size_);
}

Descriptor Buffer::duplicate() const
{
    return Descriptor(fcntl(descriptor(), F_DUPFD_CLOEXEC, 0));
}

bool Buffer::uncached() const
{
    // Capture drivers and codecs without an IOMMU use this exporter. Linux reports the exporter's
    // name from 5.3 on.
    std::ifstream facts("/proc/self/fdinfo/" + std::to_string(descriptor()));
    for (std::string line; std::getline(facts, line);) {
        if (line == "exp_name:\tvideobuf2_dma_contig")
            return true;
    }
    return false;
}

uint8_t *Buffer::bytes()
{
    std::call_once(mapped_, [&] {
        void *address = mmap(nullptr, size_, PROT_READ | (writable_ ? PROT_WRITE : 0), MAP_SHARED,
                             descriptor(), 0);
        bytes_ = address == MAP_FAILED ? nullptr : static_cast<uint8_t *>(address);
    });
    return bytes_;
}

void Buffer::beginCpuAccess(Access access) const
{
    synchronise(descriptor(), access, 0);
}

void Buffer::endCpuAccess(Access access) const
{
    synchronise(descriptor(), access, abi::kSyncEnd);
}

void Buffer::awaitFences(Access access) const
{
    pollfd request{descriptor(), static_cast<short>(access != Access::Read ? POLLOUT : POLLIN), 0};
    while (poll(&request, 1, -1) < 0 && errno == EINTR)
        continue;
}

} // namespace clvideo::dmabuf
