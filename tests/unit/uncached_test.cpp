// SPDX-License-Identifier: LGPL-2.1-or-later
// Tests the CPU path on memory that may be uncached.
#include "convert/scaler.h"
#include "cpu/row_bands.h"
#include "debayer/demosaicer.h"
#include "hog/extractor.h"
#include "match/matcher.h"
#include "reference/pixels.h"
#include "support/types.h"
#include "unit/test_frame.h"

#include <sys/mman.h>
#include <unistd.h>

#include <csignal>

namespace clvideo::test {
namespace {

// A WatchedFrame is a copy of a frame with a page for each row. Only one row at a time can be read,
// so each move to another row causes a page fault, which is recorded.
class WatchedFrame {
public:
    explicit WatchedFrame(const HostImage &source) : image(source)
    {
        image.uncached = true;
        for (int plane = 0; plane < image.planeCount; plane++) {
            image.planes[plane].stride = static_cast<int>(page_);
            image.data[plane] = start_ + plane * kMaxRows * page_;
            for (int y = 0; y < image.planes[plane].rows; y++)
                std::copy_n(source.row(plane, y), image.planes[plane].rowBytes,
                            image.row(plane, y));
        }
    }
    ~WatchedFrame()
    {
        if (watched == this)
            sigaction(SIGSEGV, &usual_, nullptr);
        watched = nullptr;
        munmap(start_, size());
    }

    void watch()
    {
        struct sigaction action {};
        action.sa_flags = SA_SIGINFO;
        action.sa_sigaction = [](int, siginfo_t *info, void *) { watched->visit(info->si_addr); };
        watched = this;
        sigaction(SIGSEGV, &action, &usual_);
        mprotect(start_, size(), PROT_NONE);
    }

    HostImage image;
    int visits = 0;
    bool wentBack = false;

private:
    static constexpr size_t kMaxRows = 256;
    static inline WatchedFrame *watched = nullptr;

    size_t size() const { return kMaxPlanes * kMaxRows * page_; }

    void visit(void *address)
    {
        const size_t page = (static_cast<uint8_t *>(address) - start_) / page_;
        size_t &next = next_.at(page / kMaxRows);
        wentBack |= page < next;
        next = page + 1;
        visits++;
        mprotect(start_, size(), PROT_NONE);
        mprotect(start_ + page * page_, page_, PROT_READ);
    }

    const size_t page_ = sysconf(_SC_PAGESIZE);
    uint8_t *const start_ = static_cast<uint8_t *>(
        mmap(nullptr, size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    std::array<size_t, kMaxPlanes> next_{};
    struct sigaction usual_ {};
};

class Uncached : public testing::Test {
protected:
    Uncached() : width(random.between(900, 1000)), height(random.between(150, 255)) {}

    Geometry cropped(Geometry geometry)
    {
        const int top = random.coin() ? 0 : random.between(1, 9);
        geometry.picture.y = top;
        geometry.picture.height -= top + (top == 0 ? 0 : random.between(0, 9));
        return geometry;
    }

    void check(Operation &operation, const Geometry &inGeometry, const Geometry &outGeometry)
    {
        SCOPED_TRACE(operation.kind());
        const auto in = std::make_shared<TestFrame>(inGeometry, TestFrame::Placement(), random);
        TestFrame expected(outGeometry, {}, random);
        cpu::RowBands bands;
        operation.beginFrame({in}, {});
        const std::unique_ptr<Operation> copy = operation.snapshot();
        copy->runOnCpu(in->map(), expected.map(), bands);

        for (const unsigned threads : {3, 1}) {
            TestFrame out(outGeometry, {}, random);
            WatchedFrame watched(in->map());
            if (threads == 1)
                watched.watch();
            bands.setThreadLimit(threads);
            operation.runOnCpu(watched.image, out.map(), bands);
            EXPECT_EQ(reference::mismatch(out.map(), expected.map()), "");
            EXPECT_TRUE(operation.agrees(out.map(), *copy, expected.map()));
            EXPECT_FALSE(watched.wentBack);
            EXPECT_GE(watched.visits, threads == 1 ? inGeometry.picture.height - 32 : 0);
        }
    }

    Random random;
    const int width;
    const int height;
    const PixelFormat *const rgb = findFormat("BGRx");
};

TEST_F(Uncached, YuvRowsAreReadOnceAndInOrder)
{
    for (const PixelFormat &format : yuvFormats()) {
        Geometry in = cropped(tightGeometry(format, width, height));
        in.interlaced = random.coin();
        const auto resampler =
            random.coin() ? chain::ChromaResampler::Linear : chain::ChromaResampler::Nearest;
        convert::Scaler converter(yuvToRgb(format, *rgb, resampler));
        check(converter, in, tightGeometry(*rgb, width, in.picture.height));
    }
}

TEST_F(Uncached, BayerRowsAreReadOnceAndInOrder)
{
    using debayer::Method;
    for (const Method method : {Method::Bilinear, Method::Malvar, Method::Directional}) {
        for (const char *suffix : {"", "10m"}) {
            const PixelFormat *out = *suffix ? findFormat("NV12") : rgb;
            const debayer::RawFormat *raw = debayer::findRawFormat(suffix);
            debayer::Demosaicer demosaicer({raw, {}, method, typeOf(*out)},
                                           std::make_shared<debayer::Controls>());
            const Geometry in = cropped(tightGeometry(raw->rowBytes(width), width, height));
            check(demosaicer, in, tightGeometry(*out, width, in.picture.height));
            check(demosaicer, in, tightGeometry(*out, width * 2 / 3, height * 2 / 3));
        }
    }
}

TEST_F(Uncached, HogRowsAreReadOnceAndInOrder)
{
    using hog::Output;
    for (const Output output : {Output::Gradient, Output::Blocks, Output::Glyphs}) {
        hog::Settings settings;
        settings.cellSize = random.between(4, 10);
        hog::Extractor extractor({settings, Channels::of(*rgb), output, rgb});
        const Geometry in = cropped(tightGeometry(*rgb, width, height));
        const int rows = in.picture.height;
        check(extractor, in,
              output == Output::Gradient ? hog::gradientGeometry(width, rows)
              : output == Output::Glyphs
                  ? tightGeometry(*rgb, width, rows)
                  : hog::blockGeometry(settings.blocksIn(width), settings.blocksIn(rows),
                                       settings.bins));
    }
}

TEST_F(Uncached, RowsToSearchAreReadOnceAndInOrder)
{
    const SelfCheck small = match::Matcher({Channels::of(*rgb), {}, match::Method::Sqdiff}, nullptr)
                                .selfChecks()
                                .front();
    check(*small.operation, cropped(tightGeometry(*rgb, width, height)), {});
}

} // namespace
} // namespace clvideo::test
