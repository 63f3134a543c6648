// SPDX-License-Identifier: LGPL-2.1-or-later
#include "hog/batches.h"
#include "support/hog_models.h"
#include "unit/backends.h"

#include <set>

namespace clvideo::test {
namespace {

using hog::Candidate;
using reference::ScoredWindow;

std::vector<Candidate> inOrder(std::vector<Candidate> candidates)
{
    std::sort(candidates.begin(), candidates.end(), [](const Candidate &a, const Candidate &b) {
        return std::tie(a.level, a.y, a.x) < std::tie(b.level, b.y, b.x);
    });
    return candidates;
}

class HogDetector : public testing::Test {
protected:
    struct Case {
        std::string format;
        hog::DetectorSettings settings;
        std::shared_ptr<TestFrame> in;
    };

    std::shared_ptr<TestFrame> noise(const std::string &format, Rect picture, bool uncached = false)
    {
        Geometry geometry =
            tightGeometry(*findFormat(format), picture.x + picture.width + random.between(0, 2),
                          picture.y + picture.height + random.between(0, 2));
        geometry.picture = picture;
        varyStrides(geometry, random.coin(), random);
        return std::make_shared<TestFrame>(
            geometry, TestFrame::Placement{random.coin(), 0, uncached}, random);
    }

    std::shared_ptr<hog::Model> randomModel(int cellSize, int columns, int rows)
    {
        hog::Model model;
        model.cellSize = cellSize;
        model.width = columns * cellSize;
        model.height = rows * cellSize;
        model.bins = random.pick(std::array{2, 9, 9, 18, 64, random.between(3, 63)});
        model.isSigned = random.coin();
        model.gamma = random.coin();
        model.sigma = random.coin() ? 0 : random.between(2, 9);
        model.clip = random.coin() ? 0.2F : 0.3F;
        return withRandomWeights(model, random);
    }

    // The frame has up to `spare` more cells than the window along each axis, or a few pixels
    // fewer.
    Case randomCase(const std::string &format, int cellSize, int columns, int rows, int spare)
    {
        Case made;
        made.format = format;
        hog::DetectorSettings &settings = made.settings;
        settings.model = randomModel(cellSize, columns, rows);
        const int height = settings.model->height;
        const Rect picture{random.between(0, 3), random.between(0, 3),
                           settings.model->width + random.between(-3, spare * cellSize),
                           height + random.between(-3, spare * cellSize)};
        made.in = noise(format, picture, random.between(0, 3) == 0);
        settings.threshold = -HUGE_VAL;
        settings.scaleStep = random.between(120, 200) / 100.0;
        settings.padding = random.between(2, 2 * cellSize);
        settings.minHeight = random.coin() ? 0 : random.between(2 * height / 3, height);
        settings.maxHeight = random.coin() ? 0 : random.between(height, 2 * height);
        if (picture.width > settings.model->width + 2 * cellSize && random.coin())
            settings.region =
                Rect{random.between(-2, cellSize), -1, picture.width - cellSize, INT32_MAX};
        return made;
    }

    static std::unique_ptr<hog::Detector> run(const Variant &variant, const Case &each)
    {
        auto detector = std::make_unique<hog::Detector>(
            *findFormat(each.format), std::make_shared<hog::DetectorControls>(each.settings));
        detector->beginFrame({each.in}, [](const std::string &text) { ADD_FAILURE() << text; });
        each.in->unmap();
        variant.run(*detector, each.in, std::make_shared<NoFrame>());
        return detector;
    }

    static void expectSame(const std::vector<Candidate> &found,
                           const std::vector<Candidate> &expected, double tolerance)
    {
        ASSERT_EQ(found.size(), expected.size());
        for (size_t index = 0; index < found.size(); index++) {
            const Candidate &a = found[index];
            const Candidate &b = expected[index];
            ASSERT_EQ(std::tie(a.level, a.x, a.y), std::tie(b.level, b.x, b.y));
            ASSERT_NEAR(a.score, b.score, tolerance) << a.level << " " << a.x << " " << a.y;
        }
    }

    static void check(const std::vector<Variant> &variants, const Case &each)
    {
        const hog::Model &model = *each.settings.model;
        SCOPED_TRACE(testing::Message()
                     << each.format << ", a window of " << model.width << "x" << model.height
                     << ", " << model.bins << " bins, cells of " << model.cellSize);
        const std::vector<ScoredWindow> expected =
            reference::scoreWindows(each.in->map(), each.format, each.settings);
        ASSERT_FALSE(expected.empty());
        const auto first = run(variants.front(), each);
        const std::vector<Candidate> found = inOrder(first->candidates());
        ASSERT_EQ(found.size(), expected.size());
        const double tolerance = reference::scoreTolerance(model);
        for (size_t index = 0; index < found.size(); index++) {
            ASSERT_EQ(first->query().pyramid->boxOf(found[index]), expected[index].box) << index;
            ASSERT_NEAR(found[index].score, expected[index].score, tolerance) << index;
        }
        // The variants share the angle's polynomial, and differ most in the CPU's rounding of the
        // blocks. Its deviation of 2^-14 / sqrt(12), times 7 and the largest norm here, is 0.001.
        for (size_t index = 1; index < variants.size(); index++) {
            SCOPED_TRACE(variants[index].name);
            expectSame(inOrder(run(variants[index], each)->candidates()), found, 0.001);
        }
    }

    static std::vector<Variant> afterSimd(std::vector<Variant> variants)
    {
        variants.insert(variants.begin(), simdVariants().front());
        return variants;
    }

    Random random;
};

TEST_F(HogDetector, SimdMatchesTheReference)
{
    for (const char *format :
         {"GRAY8", "NV12", "I420", "YUY2", "UYVY", "RGB", "BGR", "BGRx", "ARGB"}) {
        const int cellSize = random.pick(std::array{4, 8, random.between(5, 12)});
        check(simdVariants(),
              randomCase(format, cellSize, random.between(2, 5), random.between(2, 5), 12));
    }
    check(simdVariants(), randomCase("GRAY8", 32, 2, 2, 2));
    // This window has more rows of blocks than any vector has lanes.
    check(simdVariants(), randomCase("GRAY8", 4, 3, random.between(18, 40), 20));
}

// The order of the two passes changes only a few pixels, so this takes many small windows.
TEST_F(HogDetector, SimdAndKernelsEnlargeAlongTheRowsFirst)
{
    hog::Model model;
    model.cellSize = 4;
    model.width = model.height = 12;
    Case each;
    each.format = "GRAY8";
    each.in = noise(each.format, {0, 0, 96, 96});
    each.settings.model = withRandomWeights(model, random);
    each.settings.minHeight = each.settings.maxHeight = 7;
    each.settings.threshold = -HUGE_VAL;
    check(afterSimd(kernelVariantsInTurn()), each);
}

TEST_F(HogDetector, TheLargestWindowWithLargeWeightsKeepsTheBound)
{
    constexpr int kCells = hog::kMaxWindowSide / 8;
    Case each = randomCase("GRAY8", 8, kCells, kCells, 1);
    hog::Model model = *each.settings.model;
    for (float &weight : model.weights)
        weight *= 1000;
    each.settings = {};
    each.settings.model = std::make_shared<hog::Model>(model);
    each.settings.threshold = -HUGE_VAL;
    check({simdVariants().front()}, each);
}

// The SIMD code multiplies integers. Equal weights along a wide window give its largest sums.
TEST_F(HogDetector, WeightsOfAnySizeKeepTheirPrecision)
{
    for (const float weight : {0.0F, 1e-20F, -1.0F, 1e20F}) {
        hog::Model model;
        model.width = hog::kMaxWindowSide;
        model.height = 16;
        model.weights.assign(model.weightCount(), weight);
        Case each;
        each.format = "GRAY8";
        each.in = noise(each.format, {0, 0, model.width, model.height});
        each.settings.model = std::make_shared<hog::Model>(model);
        each.settings.threshold = -HUGE_VAL;
        each.settings.padding = 0;
        const double expected =
            reference::scoreWindows(each.in->map(), each.format, each.settings).at(0).score;
        // With equal weights, a vote in the wrong bin changes nothing. That leaves twice the
        // magnitude's error of 2.3e-5, and a float's 6e-8 for each of a few hundred roundings.
        for (const Variant &variant : simdVariants()) {
            EXPECT_NEAR(run(variant, each)->candidates().at(0).score, expected,
                        0.0001 * std::abs(expected))
                << variant.name;
        }
    }
}

TEST_F(HogDetector, GreyKernelsMatchTheReferenceAndSimd)
{
    const std::vector<Variant> variants = afterSimd(kernelVariants());
    for (const char *format : {"NV12", "UYVY"})
        check(variants, randomCase(format, random.between(4, 5), 2, random.between(2, 3), 3));
}

TEST_F(HogDetector, ColourKernelsMatchTheReferenceAndSimd)
{
    const std::vector<Variant> variants = afterSimd(kernelVariantsInTurn());
    for (const char *format : {"RGB", "xBGR"})
        check(variants, randomCase(format, 4, random.between(2, 3), 2, 3));
}

// The frame needs several tiles and batches, and few of its windows reach the threshold.
TEST_F(HogDetector, TilesAndThreadsChangeNoScore)
{
    Case each;
    each.format = "GRAY8";
    each.in = noise(each.format, {0, 0, 1100, 400});
    hog::Model model;
    model.cellSize = 4;
    model.bins = 32;
    model.width = model.height = 12;
    each.settings.model = withRandomWeights(model, random);
    each.settings.scaleStep = 2.5;
    each.settings.threshold = -HUGE_VAL;
    const Variant oneThread{"one thread",
                            [](Operation &operation, FrameList inputs, const auto &out) {
                                cpu::RowBands bands;
                                bands.setThreadLimit(1);
                                operation.runOnCpu(inputs[0]->map(), out->map(), bands);
                                return std::string();
                            }};
    std::vector<Candidate> expected = inOrder(run(oneThread, each)->candidates());
    expectSame(inOrder(run(simdVariants().front(), each)->candidates()), expected, 0);

    // Backends differ by 0.0002: as in check(), but with a norm of 1.3 and with the rounding of the
    // weights. The threshold goes into a gap between two scores, so that all draw the same line.
    std::set<float> scores;
    for (const Candidate &candidate : expected)
        scores.insert(candidate.score);
    auto above = std::prev(scores.end(), 500);
    while (*above - *std::prev(above) < 0.0005F)
        ++above;
    each.settings.threshold = *above - 0.00025;
    expected.erase(
        std::remove_if(expected.begin(), expected.end(),
                       [&](const Candidate &candidate) { return candidate.score < *above; }),
        expected.end());
    for (const Variant &variant : allVariants()) {
        SCOPED_TRACE(variant.name);
        expectSame(inOrder(run(variant, each)->candidates()), expected, 0.0002);
    }
}

TEST_F(HogDetector, ADevicesBuffersDoNotGrowWithTheFrame)
{
    constexpr size_t kBudget = 8 << 20;
    const hog::Pyramid pyramid(hog::peopleModel(), {}, {0, 0, 6072, 3416});
    double windows = 0;
    for (const hog::Level &level : pyramid.levels())
        windows += level.windows.width * level.windows.height;
    for (const hog::Batch &batch : hog::Batches(pyramid, 3, kBudget).batches) {
        EXPECT_LT(batch.pixelBytes + 16.0 * batch.blockQuads + 12.0 * batch.scoreCount,
                  1.05 * kBudget);
        windows -= batch.scoreCount;
    }
    EXPECT_EQ(windows, 0);
}

TEST_F(HogDetector, SuppressionMatchesTheReference)
{
    const hog::Pyramid pyramid(hog::peopleModel(), {}, {0, 0, 700, 500});
    for (const double maxOverlap : {0.0, 0.3, 0.65, 0.9, 1.0}) {
        std::vector<Candidate> candidates;
        for (int count = 0; count < 400; count++) {
            const int level = random.between(0, static_cast<int>(pyramid.levels().size()) - 1);
            const Rect &all = pyramid.levels()[level].windows;
            // So few different scores give many ties.
            candidates.push_back({level, all.x + random.between(0, all.width - 1),
                                  all.y + random.between(0, all.height - 1),
                                  static_cast<float>(random.between(0, 20))});
        }
        std::vector<ScoredWindow> expected;
        for (const Candidate &candidate : inOrder(candidates))
            expected.push_back({pyramid.boxOf(candidate), candidate.score});
        expected = reference::withoutOverlaps(expected, maxOverlap);

        for (const size_t limit : {size_t{0}, size_t{1}, expected.size() - 1, expected.size()}) {
            const hog::Findings findings =
                suppressOverlaps(pyramid, candidates, {maxOverlap, static_cast<unsigned>(limit)});
            EXPECT_EQ(findings.truncated, limit != 0 && limit < expected.size()) << limit;
            ASSERT_EQ(findings.boxes.size(), limit == 0 ? expected.size() : limit);
            for (size_t index = 0; index < findings.boxes.size(); index++)
                ASSERT_EQ(findings.boxes[index].box, expected[index].box) << maxOverlap;
        }
    }
}

TEST_F(HogDetector, MoreThanTheLimitAreTruncated)
{
    const hog::Pyramid pyramid(hog::peopleModel(), {}, {0, 0, 4000, 4000});
    std::vector<Candidate> candidates(hog::kMaxDetections);
    for (int index = 0; index < static_cast<int>(candidates.size()); index++)
        candidates[index] = {0, index % 256, index / 256, 1};
    EXPECT_FALSE(suppressOverlaps(pyramid, candidates, {1, 0}).truncated);
    candidates.push_back({1, 0, 0, 0});
    const hog::Findings findings = suppressOverlaps(pyramid, candidates, {1, 0});
    EXPECT_TRUE(findings.truncated);
    EXPECT_EQ(findings.boxes.size(), hog::kMaxDetections);
    EXPECT_EQ(findings.boxes.back().score, 1);
}

} // namespace
} // namespace clvideo::test
