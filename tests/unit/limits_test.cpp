// SPDX-License-Identifier: LGPL-2.1-or-later
// The largest frames, whose sizes and offsets come closest to overflowing 32 bits.
#include "cpu/row_bands.h"
#include "debayer/demosaicer.h"
#include "hog/extractor.h"
#include "reference/pixels.h"
#include "unit/test_frame.h"
#include "yuv2rgb/converter.h"

#include <sys/mman.h>

namespace clvideo::test {
namespace {

constexpr int kRows = 16;

// The same frame, with its rows spread over a range of addresses that is mostly never touched.
class SpreadFrame {
public:
    SpreadFrame(const HostImage &source, uint64_t bytes)
        : image(source), size_(static_cast<size_t>(bytes)),
          start_(mmap(nullptr, size_, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))
    {
        if (start_ == MAP_FAILED)
            throw std::bad_alloc();
        const size_t step = (size_ - (1 << 20)) / (image.height - 1) / 64 * 64;
        for (int plane = 0; plane < image.planeCount; plane++) {
            image.planes[plane].stride = static_cast<int>(step);
            image.data[plane] = static_cast<uint8_t *>(start_) + (plane << 18);
            for (int y = 0; y < image.planes[plane].rows; y++)
                std::copy_n(source.row(plane, y), image.planes[plane].rowBytes,
                            image.row(plane, y));
        }
    }
    ~SpreadFrame() { munmap(start_, size_); }

    HostImage image;

private:
    size_t size_;
    void *start_;
};

class Limits : public testing::Test {
protected:
    // One side at a time, since 32 bits have no room for both.
    void check(Operation &operation, const Geometry &inGeometry, const Geometry &outGeometry)
    {
        SCOPED_TRACE(operation.kind());
        constexpr uint64_t kBytes = kFrameByteLimit - (1 << 20);
        TestFrame in(inGeometry, {}, random);
        TestFrame expected(outGeometry, {}, random);
        TestFrame out(outGeometry, {}, random);
        cpu::RowBands bands;
        operation.beginFrame(in, {});
        operation.runOnCpu(in.map(), expected.map(), bands);
        {
            const SpreadFrame spread(out.map(), kBytes);
            operation.runOnCpu(in.map(), spread.image, bands);
            EXPECT_EQ(reference::mismatch(spread.image, expected.map()), "");
        }
        operation.runOnCpu(SpreadFrame(in.map(), kBytes).image, out.map(), bands);
        EXPECT_EQ(reference::mismatch(out.map(), expected.map()), "");
    }

    Random random;
    const RgbFormat *const rgb = findRgbFormat("BGRx");
};

TEST_F(Limits, TheWidestRowsReachOverTwoGibibytes)
{
    const YuvFormat *yuv = findYuvFormat("I420");
    yuv2rgb::Converter converter({yuv, rgb, {}, yuv2rgb::Resampler::Linear, {}});
    check(converter, tightGeometry(*yuv, kMaxDimension, kRows),
          tightGeometry(*rgb, kMaxDimension, kRows));

    const debayer::RawFormat *raw = debayer::findRawFormat("12le");
    debayer::Demosaicer demosaicer({raw, {}, debayer::Method::Directional, &kArgb64, nullptr, {}},
                                   std::make_shared<debayer::Controls>());
    check(demosaicer, tightGeometry(raw->rowBytes(kMaxDimension), kMaxDimension, kRows),
          tightGeometry(kArgb64, kMaxDimension, kRows));

    hog::Extractor extractor({{}, Channels::of(*rgb), hog::Output::Gradient, nullptr});
    check(extractor, tightGeometry(*rgb, kMaxDimension, kRows),
          hog::gradientGeometry(kMaxDimension, kRows));
}

} // namespace
} // namespace clvideo::test
