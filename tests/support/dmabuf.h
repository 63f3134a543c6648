// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/descriptor.h"
#include "support/fixture.h"

namespace clvideo::test {

// From where CLVIDEO_TEST_DMABUF says: "heap", "udmabuf", or by default a memfd, which needs no
// special kernel and is only called a dmabuf.
Descriptor newDmabuf(size_t size);

// Takes the descriptor over.
Ref<GstMemory> dmabufMemory(Descriptor descriptor, size_t offset, size_t size);
// With the same bytes.
Ref<GstBuffer> dmabufCopy(const Ref<GstBuffer> &buffer);
bool isDmabuf(const Ref<GstBuffer> &buffer);
std::string withDmabufFeature(std::string caps);

// A display's or an encoder's: with padding, and an allocator of its own.
Ref<GstBufferPool> dmabufPool(const std::string &caps);

size_t openDescriptors();

// The process's DMA_BUF_IOCTL_SYNC calls.
struct Syncs {
    std::atomic<int> begun{0};
    std::atomic<int> begunToWrite{0};
    std::atomic<int> ended{0};
};
Syncs &syncs();

// A way for a dmabuf to reach a backend.
struct Way {
    const char *name;
    const char *device; // The simulated one, if any.
    const char *route;

    bool onDevice() const { return route != std::string("host"); }
    bool imports() const { return onDevice() && route != std::string("copy") && !uploads(); }
    bool uploads() const { return route == std::string("upload"); }
};

inline std::ostream &operator<<(std::ostream &stream, const Way &way)
{
    return stream << way.name;
}

class WayTest : public ElementTest, public testing::WithParamInterface<Way> {
protected:
    WayTest();
    ~WayTest() override;

    // No timeout, since an emulated PoCL can take over a minute in a first launch.
    static std::string backend()
    {
        return GetParam().onDevice() ? " backend=opencl timeout=0" : " backend=cpu";
    }
    // The frames went this way, and `foreign` of their buffers were someone else's `memories`.
    static void expectWay(const Stats &stats, guint64 frames, guint64 foreign, guint64 memories);

private:
    const Variable memory_{"GST_CLVIDEO_MEMORY", ""};
};

constexpr Way kOnCpu{"Cpu", nullptr, "host"};
constexpr Way kByHostPointer{"HostPointer", nullptr, "host-pointer"};
constexpr Way kByExternalMemory{"ExternalMemory", "integrated-gpu", "external-memory"};
constexpr Way kByArmImport{"ArmImport", "mali", "arm-import"};

} // namespace clvideo::test
