// SPDX-License-Identifier: LGPL-2.1-or-later
#include "pose/matcher.h"
#include "reference/pose.h"
#include "unit/backends.h"

#include <malloc.h>

namespace clvideo::test {
namespace {

using reference::Grey;
using reference::Pose;
using Poses = std::vector<Pose>;

// The search stops at a step of 0.02 pixels. Noise of 3 moves a pose by 3 over the root of the sum
// of the squared slopes, which is 0.01 pixels for the weakest feature here, a washer's notch. A
// tenth of a pixel is the stop and eight such deviations.
constexpr double kPixels = 0.1;
// A hit that is this near is on the right part.
constexpr double kSamePart = 2;

class PoseSearch : public testing::Test {
protected:
    PoseSearch() { settings.maxMatches = 10; }

    // The picture lies inside a larger frame. In RGB, its channels differ by a little noise.
    std::shared_ptr<TestFrame> frameOf(const Grey &picture, const char *format)
    {
        const PixelFormat &layout = *findFormat(format);
        const Channels channels = Channels::of(layout);
        const Rect area{random.between(0, 3), random.between(0, 1), picture.width, picture.height};
        Geometry geometry = tightGeometry(layout, area.x + area.width, area.y + area.height);
        geometry.picture = area;
        varyStrides(geometry, random.coin(), random);
        auto frame =
            std::make_shared<TestFrame>(geometry, TestFrame::Placement{random.coin()}, random);
        const HostImage &image = frame->map();
        for (int y = 0; y < area.height; y++) {
            uint8_t *pixel = image.row(0, area.y + y) + ptrdiff_t{area.x} * channels.pixelBytes;
            for (int x = 0; x < area.width; x++, pixel += channels.pixelBytes) {
                for (int channel = 0; channel < channels.count; channel++) {
                    uint8_t &sample = pixel[channels.offsets[channel]];
                    sample = picture.pixels[y * area.width + x] ^ (channel == 0 ? 0 : sample & 3);
                }
            }
        }
        return frame;
    }

    // All variants must give exactly the same hits.
    Poses find(const Grey &picture, const Grey &part,
               const std::vector<Variant> &variants = {simdVariants().front()},
               const char *format = "GRAY8")
    {
        const auto controls = std::make_shared<match::Controls>();
        controls->edit([&](match::ControlValues &values) {
            values.settings = settings;
            values.templates = std::make_shared<match::Templates>(1, part.asTemplate());
        });
        pose::Matcher matcher(
            {Channels::of(*findFormat(format)), {Matrix::Bt709, true}, match::Method::Pose},
            controls);
        const std::shared_ptr<TestFrame> in = frameOf(picture, format);
        std::optional<std::vector<match::Hit>> first;
        for (const Variant &variant : variants) {
            in->unmap();
            EXPECT_TRUE(matcher.beginFrame(
                {in}, [&](const std::string &text) { warnings.push_back(text); }));
            variant.run(matcher, in, std::make_shared<NoFrame>());
            if (!first)
                first = matcher.findings().hits;
            EXPECT_TRUE(matcher.findings().hits == *first) << variant.name << ", " << format;
        }
        Poses poses;
        results.clear();
        radius = std::hypot(part.width, part.height) / std::sqrt(12.0);
        startLevel = matcher.query().lastLevel();
        for (const match::Hit &hit : matcher.findings().hits) {
            const detection::Outline outline = hit.outline.value_or(detection::Outline());
            poses.push_back(
                {outline.center.x, outline.center.y, outline.angle * 180 / M_PI, hit.scale});
            results.push_back(hit.result);
        }
        return poses;
    }

    // An error of angle or of scale counts by how far it moves a typical pixel of the part.
    void expectPoses(const Poses &hits, const Poses &truths, double pixels = kPixels) const
    {
        reference::PoseErrors errors;
        errors.add(truths, hits);
        ASSERT_EQ(errors.found(), errors.parts());
        EXPECT_EQ(errors.falseHits(), 0);
        EXPECT_LT(errors.pixels(), pixels);
        EXPECT_LT(errors.degrees() * M_PI / 180 * radius, pixels);
        EXPECT_LT(errors.scale() * radius, pixels);
    }

    Pose anyPoseNear(double x, double y)
    {
        const auto shift = [&] { return random.between(-100, 100) / 100.0; };
        return {x + shift(), y + shift(), 1.0 * random.between(-179, 179)};
    }

    // Most of this part's contrast is smooth shading. Its only edges are those of a faint print.
    static Grey shadedPart(int side, double printShare)
    {
        Grey part = reference::lettering(side);
        for (int y = 0; y < side; y++) {
            for (int x = 0; x < side; x++) {
                uint8_t &pixel = part.pixels[y * side + x];
                const double shade = 50 * std::sin(6.0 * x / side) * std::cos(4.0 * y / side);
                pixel = static_cast<uint8_t>(90 + shade + printShare * pixel);
            }
        }
        return part;
    }

    Grey clutter(int width, int height) { return reference::clutter(width, height, engine); }
    // This draws the copies on a belt with a little noise.
    Grey belt(int width, int height, const Grey &part, const Poses &poses)
    {
        Grey frame = reference::plainGrey(width, height, 90);
        for (const Pose &pose : poses)
            paste(frame, part, pose);
        addNoise(frame, 3, engine);
        return frame;
    }

    Random random;
    std::mt19937 engine{static_cast<unsigned>(random.between(0, 1 << 30))};
    match::Settings settings;
    std::vector<double> results;
    double radius =
        0; // This is the root mean square distance of the part's pixels from its centre.
    int startLevel = 0;
    std::vector<std::string> warnings;
};

TEST_F(PoseSearch, FindsEveryPartOnClutterToATenthOfAPixel)
{
    for (const Grey &part : {clutter(128, 128), masked(clutter(128, 128)),
                             reference::washer(128, true), reference::bracket(128),
                             trimmed(reference::bracket(128), 6), reference::lettering(128)}) {
        settings.scaleRange = random.coin() ? 0.1 : 0;
        Grey frame = clutter(560, 420);
        const Poses truths = scatter(frame, part, 3, settings.scaleRange, engine);
        const Poses hits = find(frame, part);
        expectPoses(hits, truths);
        // Rounding adds a variance of 1/12 to samples whose own is over 200. That changes a score
        // by 1 / 12 / 200 / 2, which is 0.0002, and by chance by 0.0002 more over 3,000 samples.
        for (size_t index = 0; index < hits.size(); index++)
            EXPECT_NEAR(results[index], scoreAt(frame, part, hits[index]), 0.001);
    }
}

TEST_F(PoseSearch, AThresholdOnlyCutsOffTheEndOfTheList)
{
    // A smooth part has hits of all qualities in clutter.
    const Grey part = blurred(clutter(48, 48), 4);
    const Grey frame = clutter(240, 200);
    settings.maxMatches = random.pick(std::array{0, 1, 10});
    settings.threshold = 0;
    const Poses all = find(frame, part);
    const std::vector<double> scores = results;
    ASSERT_FALSE(all.empty());
    for (const size_t last : {size_t{0}, all.size() / 2, all.size() - 1}) {
        settings.threshold = scores[last];
        const Poses hits = find(frame, part);
        ASSERT_EQ(hits.size(), last + 1);
        for (size_t index = 0; index <= last; index++) {
            EXPECT_EQ(results[index], scores[index]);
            EXPECT_EQ(hits[index].angle, all[index].angle);
        }
    }
}

TEST_F(PoseSearch, FindsASmoothPartThatIsOutOfFocus)
{
    const Grey part = shadedPart(96, 0.25);
    const Pose truth = anyPoseNear(100, 90);
    const Grey frame = belt(200, 180, blurred(part, 8), {truth});
    settings.maxMatches = 1;
    expectPoses(find(frame, part), {truth}, kSamePart);
}

TEST_F(PoseSearch, FindsAPartWhosePrintIsCovered)
{
    const Grey part = shadedPart(96, 0.12);
    Grey covered = part;
    paste(covered, reference::plainGrey(52, 52, 105), {48, 48});
    const Pose truth = anyPoseNear(100, 90);
    const Grey frame = belt(200, 180, covered, {truth});
    settings.maxMatches = 1;
    expectPoses(find(frame, part), {truth}, kSamePart);
}

// The flaw is too small for the coarse levels to rank the copies.
TEST_F(PoseSearch, FindsTheOneGoodPartAmongManyNearCopies)
{
    constexpr int kAcross = 11;
    constexpr int kPitch = 72;
    const Grey part = blurred(reference::lettering(48), 1);
    Grey flawed = part;
    paste(flawed, reference::plainGrey(2, 2, 194), {2, 24});
    Poses poses;
    for (int row = 0; row < kAcross; row++) {
        for (int column = 0; column < kAcross; column++)
            poses.push_back(anyPoseNear((column + 0.5) * kPitch, (row + 0.5) * kPitch));
    }
    Grey frame = belt(kAcross * kPitch, kAcross * kPitch, flawed, poses);
    const Pose good = poses[random.between(0, kAcross * kAcross - 1)];
    paste(frame, part, good);
    settings.maxMatches = 1;
    expectPoses(find(frame, part), {good});
}

// Only a faint spot tells the places along the edge apart.
TEST_F(PoseSearch, FindsThePlaceOfATemplateThatIsLittleMoreThanAnEdge)
{
    Grey plank = reference::plainGrey(200, 100, 60);
    paste(plank, reference::plainGrey(200, 50, 190), {100, 75});
    paste(plank, reference::plainGrey(10, 10, 80), {104, 36});
    plank = blurred(plank, 2);
    settings.maxMatches = 1;
    // Near an axis, the coarse score varies more with the pixel grid than with the spot.
    for (const double angle : {-178, -92, -83, -2, 2, 7, 88, 178}) {
        Pose truth = anyPoseNear(120, 120);
        truth.angle = angle;
        expectPoses(find(belt(240, 240, plank, {truth}), plank.cut(68, 22, 64, 56)), {truth},
                    kSamePart);
    }
}

TEST_F(PoseSearch, EverySimdTargetGivesTheSameHits)
{
    for (const char *format : {"GRAY8", "NV12", "UYVY", "RGB", "xBGR"}) {
        const Grey part = clutter(random.between(30, 70), random.between(30, 70));
        settings.scaleRange = random.coin() ? 0.1 : 0;
        settings.threshold = 0.2;
        Grey frame = clutter(random.between(120, 150), random.between(120, 150));
        const Poses truths = scatter(frame, part, 1, settings.scaleRange, engine);
        expectPoses({find(frame, part, simdVariants(), format).at(0)}, truths, kSamePart);
    }
}

TEST_F(PoseSearch, KernelsGiveTheCpusHits)
{
    std::vector<Variant> variants = kernelVariantsInTurn();
    variants.insert(variants.begin(), simdVariants().front());
    settings.angleRange = 10;
    settings.scaleRange = 0.02;
    settings.threshold = 0.5;
    settings.maxMatches = 2;
    // The larger part has more points than one warp holds.
    for (const auto &[format, side] : {std::pair("GRAY8", 48), {"YUY2", 24}, {"BGR", 24}}) {
        const Grey part = reference::lettering(side);
        Grey frame = clutter(side + random.between(8, 15), side + random.between(8, 15));
        const Pose truth{frame.width / 2.0 + 1.3, frame.height / 2.0 - 0.6,
                         1.0 * random.between(-9, 9)};
        paste(frame, part, truth);
        expectPoses({find(frame, part, variants, format).at(0)}, {truth}, kSamePart);
    }
}

TEST_F(PoseSearch, TheSelfCheckHasHitsToCompareAndNeedsThePyramid)
{
    const pose::Matcher matcher({{}, {}, match::Method::Pose}, std::make_shared<match::Controls>());
    const SelfCheck check = matcher.selfChecks().at(0);
    const auto in = std::make_shared<TestFrame>(check.inputs[0], TestFrame::Placement{}, random);
    auto &checked = dynamic_cast<pose::Matcher &>(*check.operation);
    checked.beginFrame({in}, {});
    simdVariants().front().run(checked, in, std::make_shared<NoFrame>());
    EXPECT_FALSE(checked.findings().hits.empty());
    EXPECT_GT(checked.query().lastLevel(), 0);
}

TEST_F(PoseSearch, AnEmptyBeltAndSnowHaveNoHits)
{
    for (const double deviation : {0, 3, 70}) {
        Grey frame = reference::plainGrey(320, 240, 110);
        addNoise(frame, deviation, engine);
        for (const Grey &part :
             {clutter(48, 48), reference::washer(64, true), reference::bracket(96)})
            EXPECT_TRUE(find(frame, part).empty()) << deviation;
    }
}

TEST_F(PoseSearch, ASymmetricPartGivesOneHitAtTheAngleNearestToUpright)
{
    for (const int angle : {0, 90, 20, 110, -160, -30, 150}) {
        const Pose pose{80.4, 70.7, 1.0 * angle};
        const Grey cross = reference::cross(80);
        expectPoses(find(belt(160, 140, cross, {pose}), cross),
                    {{pose.x, pose.y, std::remainder(angle, 90)}});
        const Grey ring = masked(reference::washer(80, false));
        expectPoses(find(belt(160, 140, ring, {pose}), ring), {{pose.x, pose.y, 0}});
    }
}

TEST_F(PoseSearch, APartMayTouchTheEdge)
{
    const Grey part = reference::lettering(64);
    const Poses truths = {{32, 32, 0}, {268, 168, 90}, {150, 42, 45}, {37, 160, -170}};
    expectPoses(find(belt(300, 200, part, truths), part), truths);
    // This copy is exact, so what is left is under half of the search's last step.
    const Poses whole = find(part, part);
    expectPoses(whole, {{32, 32, 0}}, 0.01);
    EXPECT_LT(std::abs(whole.at(0).angle), 0.01);
}

TEST_F(PoseSearch, HitsStayInsideTheRangesAndTheRegion)
{
    const Grey part = reference::lettering(64);
    const Poses all = {{60, 60, 10}, {170, 60, -60}, {60, 170, -15, 0.6}, {190, 190, 5, 1.4}};
    const Grey frame = belt(280, 280, part, all);
    settings.angleRange = 20;
    expectPoses(find(frame, part), {all[0]});
    settings.scaleRange = 0.5;
    expectPoses(find(frame, part), {all[0], all[2], all[3]});
    settings.region = Rect{30, 100, 300, 300};
    expectPoses(find(frame, part), {all[2], all[3]});
    settings.region = Rect{41, 100, 300, 300};
    expectPoses(find(frame, part), {all[3]});
    settings.region = Rect{300, 0, 10, 10};
    EXPECT_TRUE(find(frame, part).empty());
}

// Their upright boxes overlap almost wholly.
TEST_F(PoseSearch, OverlapIsThatOfTheTurnedRectangles)
{
    const Grey bar = clutter(150, 30);
    const Poses truths = {{100, 120, 45}, {124, 96, 45}};
    settings.maxOverlap = 0;
    expectPoses(find(belt(230, 220, bar, truths), bar), truths);
}

TEST_F(PoseSearch, AFineTextureStartsAtAFinerLevel)
{
    Grey fine = reference::plainGrey(96, 96, 0);
    for (int y = 0; y < 96; y += 2) {
        for (int x = 0; x < 96; x += 4) {
            // Each block of 4x2 pixels is half bright and half dark, so the coarse levels are flat.
            const int phase = random.between(0, 1);
            for (int at = 0; at < 8; at++)
                fine.pixels[(y + at / 4) * 96 + x + at % 4] = at % 4 / 2 == phase ? 200 : 50;
        }
    }
    const Poses truths = {{90.5, 80.2, 1.0 * random.between(-179, 179)}};
    const Poses hits = find(belt(180, 160, fine, truths), fine);
    expectPoses(hits, truths);
    reference::PoseErrors errors;
    errors.add(truths, hits);
    EXPECT_LT(errors.degrees(), 0.1);
    EXPECT_LT(startLevel, 3);
    find(fine, reference::washer(96, true));
    EXPECT_EQ(startLevel, 3);
}

TEST_F(PoseSearch, ATemplateWithoutContrastGetsAWarningAndNoHits)
{
    for (const Grey &part : {reference::plainGrey(40, 40, 90), clutter(1, 1)}) {
        warnings.clear();
        EXPECT_TRUE(find(reference::plainGrey(64, 64, 90), part).empty());
        ASSERT_EQ(warnings.size(), 1U);
        EXPECT_NE(warnings[0].find("too little contrast"), std::string::npos);
    }
}

TEST_F(PoseSearch, EveryResultIsTheScoreAtItsPoseWhateverTheSizes)
{
    settings.threshold = 0.1;
    int all = 0;
    int loose = 0;
    for (int round = 0; round < 30; round++) {
        const auto side = [&] { return random.between(1, random.coin() ? 8 : 50); };
        Grey frame = clutter(side(), side());
        Grey part = clutter(side(), side());
        addNoise(frame, 30, engine);
        addNoise(part, 30, engine);
        settings.angleRange = random.pick(std::array{0, 30, 180});
        settings.scaleRange = random.pick(std::array{0.0, 0.2});
        const Poses hits = find(frame, part);
        for (size_t index = 0; index < hits.size(); index++) {
            // Rounding a place to 1/256 of a pixel moves a sample by at most 0.5 for each axis, and
            // rounding its value by 0.5 more. A score is the cosine of an angle, which that turns.
            const double turn =
                std::asin(std::min(1.0, 1.5 / contrastAt(frame, part, hits[index])));
            EXPECT_NEAR(results[index], scoreAt(frame, part, hits[index]), turn);
            all++;
            loose += turn > 0.1 ? 1 : 0;
            EXPECT_LE(std::abs(hits[index].angle), settings.angleRange + 1e-9);
            EXPECT_LE(std::abs(hits[index].scale - 1), settings.scaleRange + 1e-9);
        }
    }
    // The noise alone gives most hits enough contrast for that bound to say something.
    EXPECT_LE(loose, all / 2);
}

#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 33
// The formulas are those of the table "Memory" in docs/poses.md.
TEST_F(PoseSearch, MemoryOnTheCpuIsWhatTheManualSays)
{
    const auto allocated = [] {
        return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd);
    };
    if (allocated() == 0)
        GTEST_SKIP() << "A sanitizer has replaced malloc";
    const auto in = frameOf(reference::plainGrey(1280, 1024, 0), "GRAY8");
    for (const auto &[side, level] : {std::pair(128, 3), {512, 5}}) {
        const double before = allocated();
        const auto controls = std::make_shared<match::Controls>();
        controls->edit([side = side](match::ControlValues &values) {
            values.templates =
                std::make_shared<match::Templates>(1, reference::lettering(side).asTemplate());
        });
        pose::Matcher matcher({{}, {}, match::Method::Pose}, controls);
        matcher.beginFrame({in}, {});
        cpu::RowBands bands;
        matcher.runOnCpu(in->map(), {}, bands);
        EXPECT_EQ(matcher.query().lastLevel(), level);
        const double expected =
            1280 * 1024 * (1.4 + 32 / std::pow(4, level)) + 26.0 * side * side + 800 * 36;
        // The manual promises 20%, which leaves room for the margins around the levels.
        EXPECT_NEAR((allocated() - before) / expected, 1, 0.2) << side;
    }
}
#endif

} // namespace
} // namespace clvideo::test
