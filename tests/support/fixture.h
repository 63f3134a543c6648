// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "device-sim/driver.h"
#include "reference/yuv2rgb.h"
#include "support/environment.h"
#include "support/folder.h"
#include "support/harness.h"
#include "support/pipeline.h"
#include "support/random.h"

namespace clvideo::test {

// Each test starts with a working driver and an empty cache, and must release every OpenCL object.
class ElementTest : public testing::Test {
protected:
    ElementTest() { driver().reset(); }
    ~ElementTest() override;

    Ref<GstBuffer> noise(size_t size);
    // Returns noise in system memory, with the size that the video caps require.
    Ref<GstBuffer> noise(const std::string &caps) { return noise(videoInfo(caps).size); }

    Random random;
    const Folder cache;

private:
    Variable cacheVariable_{"GST_CLVIDEO_CACHE_DIR", cache.path()};
};

enum class Path { Cpu, Shared, Discrete };

// These tests run on the CPU, and on OpenCL with each memory strategy.
class PathTest : public ElementTest, public testing::WithParamInterface<Path> {
protected:
    static bool onDevice() { return GetParam() != Path::Cpu; }
    static bool discrete() { return GetParam() == Path::Discrete; }

    // Returns the element's description, with the backend set.
    static std::string on(const std::string &element);
    // Both the element and the driver must report that only this path ran, for this many frames.
    static void expectFrames(const Harness &harness, guint64 frames);

private:
    Variable memory_{"GST_CLVIDEO_MEMORY", discrete() ? "discrete" : "shared"};
};

std::string pathName(const testing::TestParamInfo<Path> &info);

#define ON_EVERY_PATH(suite)                                                                       \
    INSTANTIATE_TEST_SUITE_P(On, suite, testing::Values(Path::Cpu, Path::Shared, Path::Discrete),  \
                             pathName)

inline Ref<GstBuffer> again(const Ref<GstBuffer> &buffer)
{
    return Ref<GstBuffer>(gst_buffer_ref(buffer.get()));
}

// Returns the tests' device as a user would name it. backend=auto only uses PoCL if it is named.
std::string namedDevice();

// Returns a buffer from the element's pool, with the same bytes.
Ref<GstBuffer> pooledCopy(Harness &harness, const Ref<GstBuffer> &buffer);

void addCropMeta(const Ref<GstBuffer> &buffer, Rect area);

bool links(const std::string &element, const std::string &inCaps, const std::string &outCaps);

// Returns a stock video pool, configured as a display sink or an encoder would offer it.
Ref<GstBufferPool> paddedPool(const std::string &caps, guint right, guint bottom,
                              bool namesAllocator);
Harness::AnswerAllocation offerPool(GstBufferPool *pool);

// Returns an empty string if `out` is the correct clyuv2rgb output for `in`. The format in the
// settings is taken from the caps.
std::string conversionError(const Ref<GstBuffer> &in, const std::string &inCaps,
                            const Ref<GstBuffer> &out, const std::string &outCaps,
                            reference::YuvSettings settings = {});

// Repeats the step, with pauses, until it returns true. Throws if it does not within minutes.
void until(const std::function<bool()> &step);

// Succeeds if there is exactly one message and it contains every part. Use it with EXPECT_TRUE.
testing::AssertionResult oneMessage(const std::vector<std::string> &messages,
                                    const std::vector<std::string> &parts);

} // namespace clvideo::test
