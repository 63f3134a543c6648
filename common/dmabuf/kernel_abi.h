// SPDX-License-Identifier: LGPL-2.1-or-later
// This is a copy of Linux's stable dmabuf ABI, because old SDKs lack its headers.
#pragma once

#include <sys/ioctl.h>

#include <cstdint>

namespace clvideo::dmabuf::abi {

constexpr uint64_t kSyncRead = 1;
constexpr uint64_t kSyncWrite = 2;
constexpr uint64_t kSyncEnd = 4;
constexpr auto kSync = _IOW('b', 0, uint64_t);

struct HeapAllocation {
    uint64_t length;
    uint32_t descriptor;
    uint32_t descriptorFlags;
    uint64_t heapFlags;
};
constexpr auto kHeapAllocate = _IOWR('H', 0, HeapAllocation);

struct UdmabufCreation {
    uint32_t memfd;
    uint32_t flags;
    uint64_t offset;
    uint64_t size;
};
constexpr uint32_t kUdmabufCloseOnExec = 1;
constexpr auto kUdmabufCreate = _IOW('u', 0x42, UdmabufCreation);

} // namespace clvideo::dmabuf::abi
