// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/dmabuf.h"

#include <fcntl.h>
#include <gst/allocators/gstdmabuf.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include <cstdarg>

// The tests use the kernel's headers, so they also check the product's copy of the constants.
#include <linux/dma-buf.h>
#include <linux/dma-heap.h>
#include <linux/udmabuf.h>

using namespace clvideo;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int ioctl(int descriptor, unsigned long request, ...) noexcept
{
    va_list rest;
    va_start(rest, request);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    if (request == DMA_BUF_IOCTL_SYNC) {
        const auto flags = static_cast<dma_buf_sync *>(argument)->flags;
        (flags & DMA_BUF_SYNC_END ? test::syncs().ended : test::syncs().begun)++;
        test::syncs().begunToWrite += flags == DMA_BUF_SYNC_RW;
    }
    return static_cast<int>(syscall(SYS_ioctl, descriptor, request, argument));
}

struct TestAllocator {
    GstAllocator parent;
};

struct TestAllocatorClass {
    GstAllocatorClass parent;
};

G_DEFINE_TYPE(TestAllocator, test_allocator, GST_TYPE_ALLOCATOR)

static void test_allocator_class_init(TestAllocatorClass *klass)
{
    klass->parent.alloc = [](GstAllocator *, gsize size, GstAllocationParams *) {
        return test::dmabufMemory(test::newDmabuf(size), 0, size).release();
    };
}

static void test_allocator_init(TestAllocator * /*self*/) {}

namespace clvideo::test {

Syncs &syncs()
{
    static Syncs counts;
    return counts;
}

Descriptor newDmabuf(size_t size)
{
    size = roundUp<size_t>(size, 4096);
    const char *kind = g_getenv("CLVIDEO_TEST_DMABUF");
    Descriptor made;
    if (g_strcmp0(kind, "heap") == 0) {
        dma_heap_allocation_data request{size, 0, O_RDWR | O_CLOEXEC, 0};
        if (ioctl(Descriptor(open("/dev/dma_heap/system", O_RDONLY)).get(), DMA_HEAP_IOCTL_ALLOC,
                  &request) == 0)
            made = Descriptor(static_cast<int>(request.fd));
    } else {
        made = Descriptor(memfd_create("test", MFD_CLOEXEC | MFD_ALLOW_SEALING));
        EXPECT_EQ(ftruncate(made.get(), static_cast<off_t>(size)), 0);
    }
    if (g_strcmp0(kind, "udmabuf") == 0) {
        fcntl(made.get(), F_ADD_SEALS, F_SEAL_SHRINK);
        udmabuf_create request{static_cast<uint32_t>(made.get()), UDMABUF_FLAGS_CLOEXEC, 0, size};
        made = Descriptor(
            ioctl(Descriptor(open("/dev/udmabuf", O_RDWR)).get(), UDMABUF_CREATE, &request));
    }
    if (!made)
        throw std::runtime_error(std::string("no dmabuf: ") + g_strerror(errno));
    return made;
}

Ref<GstMemory> dmabufMemory(Descriptor descriptor, size_t offset, size_t size)
{
    const Ref<GstAllocator> allocator(gst_dmabuf_allocator_new());
    Ref<GstMemory> memory(
        gst_dmabuf_allocator_alloc(allocator.get(), descriptor.release(), offset + size));
    gst_memory_resize(memory.get(), static_cast<gssize>(offset), size);
    return memory;
}

Ref<GstBuffer> dmabufCopy(const Ref<GstBuffer> &buffer)
{
    const Mapping from(buffer.get());
    Ref<GstBuffer> copy(gst_buffer_new());
    gst_buffer_append_memory(copy.get(),
                             dmabufMemory(newDmabuf(from.size()), 0, from.size()).release());
    EXPECT_EQ(gst_buffer_fill(copy.get(), 0, from.data(), from.size()), from.size());
    return copy;
}

bool isDmabuf(const Ref<GstBuffer> &buffer)
{
    return gst_is_dmabuf_memory(gst_buffer_peek_memory(buffer.get(), 0));
}

std::string withDmabufFeature(std::string caps)
{
    return caps.insert(std::min(caps.find(','), caps.size()), "(memory:DMABuf)");
}

Ref<GstBufferPool> dmabufPool(const std::string &caps)
{
    Ref<GstBufferPool> pool = paddedPool(caps, 24, 6, false);
    GstStructure *config = gst_buffer_pool_get_config(pool.get());
    const Ref<GstAllocator> allocator(
        GST_ALLOCATOR(gst_object_ref_sink(g_object_new(test_allocator_get_type(), nullptr))));
    gst_buffer_pool_config_set_allocator(config, allocator.get(), nullptr);
    EXPECT_TRUE(gst_buffer_pool_set_config(pool.get(), config));
    return pool;
}

size_t openDescriptors()
{
    const std::filesystem::directory_iterator entries("/proc/self/fd");
    return std::count_if(begin(entries), end(entries), [](const auto &entry) {
        std::error_code gone;
        const std::string target = std::filesystem::read_symlink(entry.path(), gone);
        return target.find("dmabuf") != std::string::npos ||
               target.find("memfd") != std::string::npos;
    });
}

WayTest::WayTest()
{
    driver().identity = identityNamed(GetParam().device);
    syncs().begun = syncs().begunToWrite = syncs().ended = 0;
}

WayTest::~WayTest()
{
    driver().reset();
    EXPECT_TRUE(driver().awaitIdle());
    EXPECT_EQ(openDescriptors(), 0U);
    EXPECT_EQ(syncs().begun, syncs().ended);
}

void WayTest::expectWay(const Stats &stats, guint64 frames, guint64 external, guint64 memories)
{
    const Way &way = GetParam();
    EXPECT_EQ(stats[way.onDevice() ? "frames-opencl" : "frames-cpu"], frames);
    EXPECT_GE(static_cast<guint64>(driver().launches), way.onDevice() ? frames : 0);
    EXPECT_EQ(stats.text("import-route"), way.route);
    EXPECT_EQ(stats["imports"], way.imports() ? memories : 0);
    EXPECT_EQ(stats["host-copies"], way.route == std::string("copy") ? external : 0);
    EXPECT_EQ(stats["uploads"], way.uploads() ? frames : 0);
}

} // namespace clvideo::test
