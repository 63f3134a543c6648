// SPDX-License-Identifier: LGPL-2.1-or-later
// GPUs have separate kernels for rows of whole, aligned runs, which random sizes seldom give.
// These tests compare them with the SIMD code, and other tests compare that with the reference.
#include "convert/scaler.h"
#include "debayer/demosaicer.h"
#include "device-sim/driver.h"
#include "hog/extractor.h"
#include "reference/pixels.h"
#include "support/types.h"
#include "unit/backends.h"

namespace clvideo::test {
namespace {

constexpr int kRounds = 6;

class WideKernels : public testing::Test {
protected:
    std::shared_ptr<TestFrame> frameOf(const std::function<Geometry(int, int)> &tight)
    {
        Geometry geometry = tight(32 * random.between(1, 10), random.between(2, 13));
        for (PlaneShape &plane : geometry.planes)
            plane.stride =
                (plane.stride + 16 * random.between(0, 2)) * (random.between(0, 5) == 0 ? -1 : 1);
        Rect &picture = geometry.picture;
        picture.x = 8 * random.between(0, 1);
        picture.y = random.between(0, geometry.height / 2 - 1);
        picture.width -= picture.x + 8 * random.between(0, 1);
        picture.height -= picture.y;
        geometry.interlaced = random.coin();
        return std::make_shared<TestFrame>(geometry, TestFrame::Placement(), random);
    }

    void expectAgreement(Operation &operation, const std::shared_ptr<TestFrame> &in,
                         const PixelFormat &out)
    {
        SCOPED_TRACE(operation.kind());
        const Rect &picture = in->geometry().picture;
        operation.beginFrame({in}, {});
        agreedOutput(variants, operation, in, tightGeometry(out, picture.width, picture.height),
                     random);
    }

    static std::vector<Variant> cpuAndGpus()
    {
        std::vector<Variant> all = gpuVariants();
        all.insert(all.begin(), simdVariants().front());
        return all;
    }

    // A DSP has none of these kernels.
    void expectLaunches(const char *kernel) const
    {
        const bool gpu = variants.back().name.find("gpu") != std::string::npos;
        EXPECT_EQ(driver().launchesOf(kernel) > 0, gpu) << kernel;
        driver().resetCounts();
    }

    Random random;
    const std::vector<Variant> variants = cpuAndGpus();
};

TEST_F(WideKernels, ConvertAsTheCpuDoes)
{
    size_t next = 0;
    for (const char *name :
         {"UYVY", "YVYU", "NV21", "NV24", "I420", "Y41B", "P010_10LE", "GRAY8"}) {
        const PixelFormat &in = *findFormat(name);
        const PixelFormat &out =
            *findFormat(std::array{"RGB", "xBGR", "RGB16", "BGRA", "BGR"}[next++ % 5]);
        convert::Scaler converter(yuvToRgb(in, out));
        for (int round = 0; round < kRounds; round++)
            expectAgreement(converter,
                            frameOf([&](int x, int y) { return tightGeometry(in, x, y); }), out);
    }
    expectLaunches("yuv_to_rgb_wide");
}

TEST_F(WideKernels, TurnAsTheCpuDoes)
{
    for (const char *name : {"NV12", "UYVY", "I420", "P010_10LE", "GRAY8"}) {
        const PixelFormat &format = *findFormat(name);
        chain::Request request = yuvToRgb(format, *findFormat(random.coin() ? "BGRx" : "ARGB"));
        request.transposed = request.scales = true;
        for (int round = 0; round < 8; round++) {
            Geometry geometry =
                tightGeometry(format, 32 * random.between(1, 6), 4 * random.between(3, 12));
            // The last pictures start between two rows of chroma.
            geometry.picture = {8 * random.between(0, 1), round < 6 ? 2 * random.between(0, 2) : 1,
                                geometry.width - 8 * random.between(1, 2), geometry.height - 4};
            const auto in = std::make_shared<TestFrame>(geometry, TestFrame::Placement(), random);
            chain::Settings settings;
            settings.framing.orientation = {true, round % 2 == 1, round % 4 > 1};
            convert::Scaler scaler(request, settings);
            std::shared_ptr<TestFrame> first;
            for (const Variant &variant : {variants.front(), variants.back()}) {
                SCOPED_TRACE(variant.name + " " + name + " " + std::to_string(round));
                const auto out = std::make_shared<TestFrame>(
                    tightGeometry(*request.out.format, geometry.picture.height,
                                  geometry.picture.width),
                    TestFrame::Placement{true, 64}, random);
                driver().resetCounts();
                in->unmap();
                variant.run(scaler, in, out);
                first = first ? first : out;
                EXPECT_TRUE(out->onlyRowsChanged());
                EXPECT_EQ(reference::mismatch(out->map(), first->map()), "");
                EXPECT_EQ(driver().launchesOf("yuv_to_rgb_turned") > 0,
                          variant.name == "large-gpu kernel" &&
                              (round < 6 || format.chromaShiftY == 0));
            }
        }
    }
}

TEST_F(WideKernels, DemosaicAsTheCpuDoes)
{
    for (const char *name : {"BGR", "xRGB", "BGRx"}) {
        for (int round = 0; round < 2 * kRounds; round++) {
            const PixelFormat *out = findFormat(name);
            debayer::Demosaicer demosaicer({debayer::findRawFormat(""),
                                            static_cast<debayer::Pattern>(round % 4),
                                            {},
                                            typeOf(*out)},
                                           std::make_shared<debayer::Controls>());
            expectAgreement(demosaicer,
                            frameOf([](int x, int y) { return tightGeometry(x, x, y); }), *out);
        }
        expectLaunches("bilinear_wide");
    }
}

TEST_F(WideKernels, DemosaicQuadsAsTheCpuDoes)
{
    using debayer::Method;
    for (const auto &[method, suffix, name] : {std::tuple{Method::Bilinear, "10m", "NV12"},
                                               {Method::Bilinear, "12p", "BGR"},
                                               {Method::Malvar, "12le", "I420"},
                                               {Method::Malvar, "", "xRGB"},
                                               {Method::Directional, "", "RGB"}}) {
        const debayer::RawFormat *raw = debayer::findRawFormat(suffix);
        const PixelFormat &out = *findFormat(name);
        for (int round = 0; round < 8; round++) {
            const auto controls = std::make_shared<debayer::Controls>();
            controls->edit([&](debayer::Settings &settings) {
                settings.blackLevel = random.between(0, 20);
                settings.gains = {1.5, 0.9, 1.2};
                settings.gamma = random.coin() ? debayer::Gamma::Srgb : debayer::Gamma::None;
                settings.saturation = random.coin() ? 1 : 1.3;
                settings.contrast = random.coin() ? 1 : random.between(0, 200) / 100.0;
            });
            debayer::Demosaicer demosaicer(
                {raw, static_cast<debayer::Pattern>(round % 4), method, typeOf(out)}, controls);
            // The first picture takes two work-groups along each axis. The next three fill the
            // frame.
            const int around = round >= 1 && round <= 3 ? 0 : 1;
            const Rect picture{4 * around * random.between(0, 2), around * random.between(0, 7),
                               round == 0 ? 512 : 16 * random.between(1, 3),
                               round == 0 ? 18 : 2 * random.between(1, 5)};
            // Only a large GPU takes a frame whose own rows are no whole words.
            const bool whole = round < 6;
            const int width =
                roundUp(picture.x + picture.width + around * random.between(0, 7), whole ? 16 : 1);
            Geometry geometry =
                tightGeometry(raw->rowBytes(width), width,
                              picture.y + picture.height + around * random.between(0, 3));
            geometry.picture = picture;
            const auto in = std::make_shared<TestFrame>(geometry, TestFrame::Placement(), random);
            demosaicer.beginFrame({in}, {});
            std::vector<std::shared_ptr<TestFrame>> outs;
            for (const Variant &variant : variants) {
                SCOPED_TRACE(variant.name + " " + name + " " + std::to_string(round));
                outs.push_back(
                    std::make_shared<TestFrame>(tightGeometry(out, picture.width, picture.height),
                                                TestFrame::Placement{true, 64}, random));
                in->unmap();
                const std::string plan = variant.run(demosaicer, in, outs.back());
                EXPECT_TRUE(outs.back()->onlyRowsChanged());
                EXPECT_TRUE(demosaicer.agrees(outs[0]->map(), demosaicer, outs.back()->map()));
                const bool fits =
                    variant.name == "small-gpu kernel"
                        ? method != Method::Directional
                        : variant.name == "small-gpu short kernel" && method == Method::Bilinear;
                if (fits && whole && geometry.height > 2) {
                    EXPECT_EQ(plan.find("bayer quads"), 0U) << plan;
                } else if (variant.name == "large-gpu kernel") {
                    EXPECT_EQ(plan.find("bayer strips"), 0U) << plan;
                }
            }
        }
    }
}

// The planes between the passes hold only a part of this frame.
TEST_F(WideKernels, DemosaicALargeFrameInStrips)
{
    const debayer::RawFormat *raw = debayer::findRawFormat("10m");
    const PixelFormat &out = *findFormat("NV12");
    debayer::Demosaicer demosaicer({raw, debayer::Pattern::Gbrg, {}, typeOf(out)},
                                   std::make_shared<debayer::Controls>());
    expectAgreement(demosaicer,
                    std::make_shared<TestFrame>(tightGeometry(raw->rowBytes(2048), 2048, 520),
                                                TestFrame::Placement(), random),
                    out);
}

TEST_F(WideKernels, TakeGradientsAsTheCpuDoes)
{
    for (int round = 0; round < 2 * kRounds; round++) {
        const PixelFormat &format = *findFormat(round % 2 ? "UYVY" : "GRAY8");
        const hog::Settings settings{random.between(hog::kMinBins, hog::kMaxBins), random.coin(),
                                     random.coin()};
        hog::Extractor extractor({settings, Channels::of(format)});
        const auto in = frameOf([&](int x, int y) { return tightGeometry(format, x, y); });
        std::vector<std::shared_ptr<TestFrame>> outs;
        for (const Variant &variant : {variants.front(), variants.back()}) {
            outs.push_back(std::make_shared<TestFrame>(
                hog::gradientGeometry(in->geometry().picture.width, in->geometry().picture.height),
                TestFrame::Placement{true, 64}, random));
            variant.run(extractor, in, outs.back());
            EXPECT_TRUE(outs.back()->onlyRowsChanged());
        }
        EXPECT_TRUE(extractor.agrees(outs[0]->map(), extractor, outs[1]->map()));
    }
}

} // namespace
} // namespace clvideo::test
