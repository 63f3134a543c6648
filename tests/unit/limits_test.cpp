// SPDX-License-Identifier: LGPL-2.1-or-later
// Tests the largest frames, whose sizes and offsets come closest to overflowing 32 bits.
#include "convert/scaler.h"
#include "cpu/row_bands.h"
#include "debayer/demosaicer.h"
#include "hog/extractor.h"
#include "match/matcher.h"
#include "reference/match.h"
#include "support/types.h"
#include "unit/test_frame.h"

#include <sys/mman.h>

namespace clvideo::test {
namespace {

constexpr int kRows = 16;

constexpr auto kBytes = static_cast<size_t>(kFrameByteLimit - (1 << 20));

// Most of this range is never touched. It is reserved before the tests fragment a 32-bit address
// space.
void *const range = mmap(nullptr, kBytes, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

// Returns a copy of the frame, with its rows spread over that range.
HostImage spreadOut(const HostImage &source)
{
    if (range == MAP_FAILED)
        throw std::bad_alloc();
    HostImage image = source;
    const size_t step = (kBytes - (1 << 20)) / (image.height - 1) / 64 * 64;
    for (int plane = 0; plane < image.planeCount; plane++) {
        image.planes[plane].stride = static_cast<int>(step);
        image.data[plane] = static_cast<uint8_t *>(range) + (plane << 18);
        for (int y = 0; y < image.planes[plane].rows; y++)
            std::copy_n(source.row(plane, y), image.planes[plane].rowBytes, image.row(plane, y));
    }
    return image;
}

class Limits : public testing::Test {
protected:
    // The input and the output are spread out in turn, because 32 bits have no room for both.
    void check(Operation &operation, const Geometry &inGeometry, const Geometry &outGeometry)
    {
        SCOPED_TRACE(operation.kind());
        const auto in = std::make_shared<TestFrame>(inGeometry, TestFrame::Placement(), random);
        TestFrame expected(outGeometry, {}, random);
        TestFrame out(outGeometry, {}, random);
        cpu::RowBands bands;
        operation.beginFrame({in}, {});
        operation.runOnCpu(in->map(), expected.map(), bands);
        const HostImage spread = spreadOut(out.map());
        operation.runOnCpu(in->map(), spread, bands);
        EXPECT_EQ(reference::mismatch(spread, expected.map()), "");
        operation.runOnCpu(spreadOut(in->map()), out.map(), bands);
        EXPECT_EQ(reference::mismatch(out.map(), expected.map()), "");
    }

    Random random;
    const PixelFormat *const rgb = findFormat("BGRx");
};

TEST_F(Limits, TheWidestRowsReachOverTwoGibibytes)
{
    const PixelFormat *yuv = findFormat("I420");
    convert::Scaler converter(yuvToRgb(*yuv, *rgb, chain::ChromaResampler::Linear));
    check(converter, tightGeometry(*yuv, kMaxDimension, kRows),
          tightGeometry(*rgb, kMaxDimension, kRows));

    const debayer::RawFormat *raw = debayer::findRawFormat("12le");
    debayer::Demosaicer demosaicer({raw, {}, debayer::Method::Directional, typeOf(kArgb64)},
                                   std::make_shared<debayer::Controls>());
    check(demosaicer, tightGeometry(raw->rowBytes(kMaxDimension), kMaxDimension, kRows),
          tightGeometry(kArgb64, kMaxDimension, kRows));

    hog::Extractor extractor({{}, Channels::of(*rgb), hog::Output::Gradient, nullptr});
    check(extractor, tightGeometry(*rgb, kMaxDimension, kRows),
          hog::gradientGeometry(kMaxDimension, kRows));
}

TEST_F(Limits, TheMatcherReachesTheFarthestCorner)
{
    constexpr Rect kCorner{kMaxDimension - 8, kRows - 8, 8, 8};
    const auto in = std::make_shared<TestFrame>(tightGeometry(*rgb, kMaxDimension, kRows),
                                                TestFrame::Placement(), random);
    const auto controls = std::make_shared<match::Controls>();
    controls->edit([&](match::ControlValues &values) {
        values.templates = std::make_shared<match::Templates>(
            match::Templates{reference::cutOut(in->map(), "BGRx", {}, kCorner)});
    });

    for (const match::Method method : {match::Method::Sqdiff, match::Method::Mismatch}) {
        match::Parameters parameters;
        parameters.in = Channels::of(*rgb);
        parameters.method = method;
        match::Matcher matcher(parameters, controls);
        cpu::RowBands bands;
        ASSERT_TRUE(matcher.beginFrame({in}, {}));
        matcher.runOnCpu(spreadOut(in->map()), {}, bands);
        ASSERT_FALSE(matcher.findings().hits.empty());
        const match::Hit &best = matcher.findings().hits.front();
        EXPECT_EQ(best.box.x, kCorner.x);
        EXPECT_EQ(best.box.y, kCorner.y);
        EXPECT_EQ(best.result, 0);
    }
}

} // namespace
} // namespace clvideo::test
