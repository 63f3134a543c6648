// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/descriptor.h"
#include "support/fixture.h"

namespace clvideo::test {

// CLVIDEO_TEST_DMABUF selects the source: "heap" or "udmabuf". The default is a memfd, which only
// stands in for a dmabuf and needs no special kernel.
Descriptor newDmabuf(size_t size);

// Takes ownership of the descriptor.
Ref<GstMemory> dmabufMemory(Descriptor descriptor, size_t offset, size_t size);
// Returns a dmabuf buffer with the same bytes.
Ref<GstBuffer> dmabufCopy(const Ref<GstBuffer> &buffer);
bool isDmabuf(const Ref<GstBuffer> &buffer);
std::string withDmabufFeature(std::string caps);

// Returns a pool like that of a display or an encoder, with padding and its own allocator.
Ref<GstBufferPool> dmabufPool(const std::string &caps);

size_t openDescriptors();

// This counts the process's DMA_BUF_IOCTL_SYNC calls.
struct Syncs {
    std::atomic<int> begun{0};
    std::atomic<int> begunToWrite{0};
    std::atomic<int> ended{0};
};
Syncs &syncs();

// A Way describes how a dmabuf reaches a backend.
struct Way {
    const char *name;
    const char *device; // This names the simulated device, if there is one.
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

    // The timeout is off, because an emulated PoCL can take over a minute for its first launch.
    static std::string backend()
    {
        return GetParam().onDevice() ? " backend=opencl timeout=0" : " backend=cpu";
    }
    // Checks that the frames took this route. `external` of their buffers came from outside the
    // element, and used `memories` distinct memories.
    static void expectWay(const Stats &stats, guint64 frames, guint64 external, guint64 memories);

private:
    const Variable memory_{"GST_CLVIDEO_MEMORY", ""};
};

constexpr Way kOnCpu{"Cpu", nullptr, "host"};
constexpr Way kByHostPointer{"HostPointer", nullptr, "host-pointer"};
constexpr Way kByExternalMemory{"ExternalMemory", "integrated-gpu", "external-memory"};
constexpr Way kByArmImport{"ArmImport", "mali", "arm-import"};

} // namespace clvideo::test
