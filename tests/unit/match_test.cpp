// SPDX-License-Identifier: LGPL-2.1-or-later
#include "device-sim/driver.h"
#include "match/matcher.h"
#include "match/mismatch_map.h"
#include "reference/match.h"
#include "unit/backends.h"

#include <malloc.h>

namespace clvideo::test {
namespace {

using match::Method;
using reference::Matches;

enum class Scene { Noise, Faint, Patches, Stripes, Black };

class Match : public testing::TestWithParam<Method> {
protected:
    struct Case {
        std::string format;
        match::Parameters parameters;
        std::shared_ptr<TestFrame> in;
        match::Templates templates{};
        match::Settings settings{};
    };

    Case makeCase(const std::string &format, int width, int height, Scene scene)
    {
        Case made{format, {}, nullptr};
        made.parameters.method = GetParam();
        made.parameters.colorimetry = {random.coin() ? Matrix::Bt601 : Matrix::Bt709,
                                       random.coin()};
        const Rect picture{random.between(0, 3), random.between(0, 1), width, height};
        const auto fill = [&](const auto &layout) {
            made.parameters.in = Channels::of(layout);
            Geometry geometry = tightGeometry(layout, picture.x + width, picture.y + height);
            geometry.picture = picture;
            varyStrides(geometry, random.coin(), random);
            made.in =
                std::make_shared<TestFrame>(geometry, TestFrame::Placement{random.coin()}, random);
        };
        fill(*findFormat(format));
        paint(made.in->map(), made.parameters.in.pixelBytes, scene);
        return made;
    }

    // The scenes other than noise produce ties, and sums that nearly cancel.
    void paint(const HostImage &image, int pixelBytes, Scene scene)
    {
        const int patch = random.between(5, 60);
        const int level = random.pick(std::array{0, 127, 250});
        for (int y = 0; y < image.planes[0].rows; y++) {
            for (int at = 0; at < image.planes[0].rowBytes; at++) {
                uint8_t &byte = image.row(0, y)[at];
                const int x = at / pixelBytes;
                if (scene == Scene::Faint)
                    byte = level + byte % 6;
                else if (scene == Scene::Patches)
                    byte = (x / patch + 2 * (y / patch)) % 3 * (level + at % pixelBytes);
                else if (scene == Scene::Stripes)
                    byte = x % 7 * 40 + y / patch;
                else if (scene == Scene::Black)
                    byte = 0;
            }
        }
    }

    std::shared_ptr<match::Template> randomTemplate(const Case &made, int width, int height)
    {
        const Rect &picture = made.in->geometry().picture;
        auto cut = reference::cutOut(made.in->map(), made.format, made.parameters.colorimetry,
                                     {random.between(0, picture.width - width),
                                      random.between(0, picture.height - height), width, height});
        const int kind = random.between(0, 5);
        for (size_t at = 0; at < cut->rgba.size(); at++) {
            if (at % 4 == 3 && kind <= 1 && at > 3)
                cut->rgba[at] = kind == 0 ? random.between(120, 135) : at / 4 % width < 3 ? 0 : 255;
            else if (at % 4 != 3 && kind == 2)
                cut->rgba[at] ^= random.between(0, 7);
        }
        if (kind == 2)
            cut->luma.clear();
        return cut;
    }

    Case randomCase(const std::string &format, int mostWidth, int mostHeight, int mostSide)
    {
        const auto upTo = [&](int most) {
            return random.between(1, random.between(0, 5) == 0 ? std::min(most, 3) : most);
        };
        const int width = upTo(mostWidth);
        const int height = upTo(mostHeight);
        Case made = makeCase(format, width, height, static_cast<Scene>(random.between(0, 8) / 2));
        for (int count = random.between(1, 3); count > 0; count--) {
            made.templates.push_back(randomTemplate(made, upTo(std::min(width, mostSide)),
                                                    upTo(std::min(height, mostSide))));
        }
        if (random.coin())
            made.templates.insert(made.templates.begin(), nullptr);

        match::Settings &settings = made.settings;
        settings.tolerance = random.pick(std::array{0, 2, 16, 60, 255});
        settings.maxMatches = random.pick(std::array{0, 1, 1, 2, 16});
        // The reference has no limit on hits, and a large frame could reach the product's.
        if (settings.maxMatches == 0 && width * height > 16000)
            settings.maxMatches = 16000;
        settings.maxOverlap = random.pick(std::array{0.0, 0.25, 0.3, 0.8, 1.0});
        if (random.between(0, 3) == 0) {
            settings.region = Rect{random.between(-4, 9), random.between(-4, 9),
                                   random.between(0, width + 9), random.between(0, height + 9)};
        }
        // This threshold is exactly equal to some result.
        if (random.coin()) {
            if (const Matches some = expected(made); !some.empty())
                settings.threshold = random.pick(some).result;
        }
        return made;
    }

    static Matches expected(const Case &made)
    {
        return reference::searchAll(made.in->map(), made.format, made.parameters.colorimetry,
                                    made.templates, GetParam(), made.settings);
    }

    static void load(match::Controls &controls, const Case &made)
    {
        controls.edit([&](match::ControlValues &values) {
            values.settings = made.settings;
            values.templates = std::make_shared<match::Templates>(made.templates);
        });
    }

    static Matches search(const Variant &variant, match::Matcher &matcher, const Case &made)
    {
        made.in->unmap();
        bool warned = false;
        EXPECT_TRUE(matcher.beginFrame({made.in}, [&](const std::string &) { warned = true; }));
        const match::Query &query = matcher.query();
        const auto fits = [&](const auto &pattern) { return query.positions(pattern).area() > 0; };
        // If no template fits, no kernel runs.
        const bool any = std::any_of(query.patterns->begin(), query.patterns->end(), fits);
        EXPECT_FALSE(any && warned);
        (any ? variant : simdVariants().front()).run(matcher, made.in, std::make_shared<NoFrame>());

        Matches found;
        for (const match::Hit &hit : matcher.findings().hits)
            found.push_back({hit.source->index, hit.box.x, hit.box.y, hit.result});
        return found;
    }

    static void check(const std::vector<Variant> &variants, const Case &made)
    {
        const Matches wanted = expected(made);
        const auto controls = std::make_shared<match::Controls>();
        load(*controls, made);
        // The variants share one matcher, so that all except the first start with the state of an
        // earlier frame.
        match::Matcher matcher(made.parameters, controls);
        for (const Variant &variant : variants)
            ASSERT_EQ(search(variant, matcher, made), wanted)
                << variant.name << ", " << made.format;
    }

    Random random;
};

TEST_P(Match, SimdFindsWhatAnExhaustiveSearchFinds)
{
    const std::array formats = {"GRAY8", "NV12", "YUY2", "UYVY", "RGB", "BGR", "RGBA", "xBGR"};
    for (int round = 0; round < 60 && !HasFailure(); round++)
        check(simdVariants(), randomCase(random.pick(formats), 130, 70, round % 4 ? 12 : 40));
}

TEST_P(Match, KernelsFindWhatAnExhaustiveSearchFinds)
{
    const std::vector<Variant> variants = kernelVariantsInTurn();
    for (const char *format : {"GRAY8", "RGB", "UYVY", "xBGR"})
        check(variants, randomCase(format, 40, 24, 6));
}

TEST_P(Match, DevicesDoSoOnManyScenes)
{
    const std::vector<Variant> variants = kernelVariantsInTurn();
    for (int round = 0; round < 30 && !HasFailure(); round++)
        check(variants, randomCase(random.coin() ? "I420" : "BGRx", 110, 90, round % 4 ? 12 : 70));
}

// The selector first sees the cells of such a row in several runs.
TEST_P(Match, WideFrames)
{
    for (int round = 0; round < 8 && !HasFailure(); round++)
        check(allVariantsInTurn(), randomCase("GRAY8", 1100, 36, 6));
}

// Such sums need more than 32 bits, and several launches.
TEST_P(Match, LargeBrightTemplates)
{
    for (const char *format : {"GRAY8", "BGR"}) {
        Case made = makeCase(format, 305, 270, random.coin() ? Scene::Faint : Scene::Noise);
        made.templates = {randomTemplate(made, 288, 262)};
        made.settings.maxMatches = 5;
        made.settings.maxOverlap = 0.98;
        check(allVariantsInTurn(), made);
    }
}

// With so many exact scores, the search computes whole tiles in double precision.
TEST_P(Match, EveryPositionInOrder)
{
    for (const auto &[format, scene] :
         {std::pair{"GRAY8", Scene::Stripes}, {"BGR", Scene::Faint}}) {
        Case made = makeCase(format, 170, 110, scene);
        made.templates = {randomTemplate(made, 27, 21)};
        made.settings.maxMatches = 0;
        made.settings.maxOverlap = 1;
        check(simdVariants(), made);
    }
}

TEST_P(Match, OneMatcherFollowsChangingScenesAndSettings)
{
    const auto controls = std::make_shared<match::Controls>();
    const Case first = randomCase("BGR", 100, 60, 20);
    match::Matcher matcher(first.parameters, controls);
    for (int round = 0; round < 20; round++) {
        Case made = randomCase("BGR", 100, 60, 20);
        if (round % 4 == 0)
            load(*controls, made);
        controls->edit([&](match::ControlValues &values) {
            made.templates = *values.templates;
            values.settings = made.settings;
        });
        ASSERT_EQ(search(simdVariants().front(), matcher, made), expected(made));
    }
}

TEST_P(Match, FlatOnFlatKeepsEachTemplatesShareInRasterOrder)
{
    Case made = makeCase("GRAY8", 400, 200, Scene::Black);
    const auto flat =
        reference::cutOut(made.in->map(), "GRAY8", made.parameters.colorimetry, {0, 0, 5, 4});
    made.templates = {flat, flat};
    made.settings.maxMatches = 0;
    made.settings.maxOverlap = 1;
    const auto controls = std::make_shared<match::Controls>();
    load(*controls, made);
    match::Matcher matcher(made.parameters, controls);

    constexpr int kShare = match::kMaxHits / 2;
    const bool normed = GetParam() == Method::SqdiffNormed || GetParam() == Method::CcorrNormed ||
                        GetParam() == Method::CcoeffNormed;
    Matches wanted;
    for (int hit = 0; hit < 2 * kShare; hit++)
        wanted.push_back(
            {hit < kShare ? 0U : 1U, hit % kShare % 396, hit % kShare / 396, 1.0 * normed});
    for (const Variant &variant : allVariantsInTurn()) {
        EXPECT_TRUE(search(variant, matcher, made) == wanted) << variant.name;
        EXPECT_TRUE(matcher.findings().truncated);
    }
}

TEST_P(Match, TruncatedSaysThatMoreHitsReachTheThreshold)
{
    for (int round = 0; round < 30; round++) {
        Case made = randomCase("GRAY8", 40, 30, 8);
        match::Settings &settings = made.settings;
        const unsigned limit = random.between(1, 4);
        settings.maxMatches = 0;
        const Matches all = expected(made);
        std::array<unsigned, match::kMaxTemplates> counts{};
        bool more = false;
        for (const reference::Match &each : all)
            more |= ++counts.at(each.index) > limit;

        settings.maxMatches = limit;
        const auto controls = std::make_shared<match::Controls>();
        load(*controls, made);
        match::Matcher matcher(made.parameters, controls);
        ASSERT_EQ(search(simdVariants().front(), matcher, made), expected(made));
        EXPECT_EQ(matcher.findings().truncated,
                  more && limit > 1 && settings.threshold != match::kNoThreshold);
    }
}

class MismatchRanking : public Match {};
INSTANTIATE_TEST_SUITE_P(By, MismatchRanking, testing::Values(Method::Mismatch));

TEST_P(MismatchRanking, TheMapHoldsTheCountOfEveryPosition)
{
    for (int round = 0; round < 12; round++) {
        Case made = randomCase(random.coin() ? "GRAY8" : "BGR", 130, 60, 70);
        made.templates = {made.templates.back()};
        made.settings = {made.settings.tolerance, match::kNoThreshold, 0, 1, {}, {}};
        const match::Pattern pattern(*made.templates[0], 0, made.parameters);
        const Rect &picture = made.in->geometry().picture;
        cpu::RowBands bands;
        match::Planes planes;
        planes.load(made.in->map(), made.parameters.in, {0, 0, picture.width, picture.height},
                    bands);
        match::MismatchMap map;
        map.count(planes, pattern, made.settings.tolerance, bands);
        for (const reference::Match &each : expected(made))
            ASSERT_EQ(map.row(each.y)[each.x], each.result) << made.format;
    }
}

// In noise, bounds rule out nothing, so the search turns to the map.
TEST_P(MismatchRanking, PoorMatchesOfALargeTemplateAreRankedExactly)
{
    Case made = makeCase("GRAY8", 300, 190, Scene::Noise);
    made.templates = {reference::cutOut(made.in->map(), made.format, made.parameters.colorimetry,
                                        {9, 7, 66, 50})};
    made.settings.maxMatches = 8;
    check(simdVariants(), made);
}

#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 33
class MatchMemory : public Match {};
INSTANTIATE_TEST_SUITE_P(By, MatchMemory, testing::Values(Method::CcorrNormed, Method::Mismatch));

// The formulas are those of the table "Memory" in docs/cltemplatematch.md.
TEST_P(MatchMemory, OnTheCpuIsWhatTheManualSays)
{
    const auto allocated = [] {
        return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd);
    };
    if (allocated() == 0)
        GTEST_SKIP() << "A sanitizer has replaced malloc";

    constexpr double kPixels = 1920 * 1080;
    for (const char *format : {"BGRx", "GRAY8"}) {
        Case made = makeCase(format, 1920, 1080, Scene::Noise);
        const double channels = made.parameters.in.count;
        const auto controls = std::make_shared<match::Controls>();
        const double before = allocated();
        match::Matcher matcher(made.parameters, controls);
        cpu::RowBands bands;
        bands.setThreadLimit(1);

        // The sizes fall, so the memory of earlier templates must be freed.
        for (const auto &[side, tile] :
             {std::pair{1024, 2048.0 * 2048}, {256, 2048.0 * 512}, {64, 256.0 * 256}}) {
            made.templates = {reference::cutOut(made.in->map(), format, made.parameters.colorimetry,
                                                {30, 20, side, side})};
            load(*controls, made);
            matcher.beginFrame({made.in}, {});
            matcher.runOnCpu(made.in->map(), {}, bands);
            ASSERT_EQ(matcher.findings().hits.at(0).box.x, 30);

            const double positions = (1921.0 - side) * (1081 - side);
            double expected = channels * kPixels + (5 + channels) * side * side;
            if (GetParam() == Method::Mismatch) {
                expected += 4 * channels * kPixels + 6.0 * side * side + positions / 2;
            } else {
                expected += 8 * channels * tile + 4 * positions;
                expected +=
                    8 * (channels + 1) * tile + 4 * (channels + 2) * std::min(2 * tile, kPixels);
            }
            // The manual promises 20%, since its formulas leave out margins and small tables.
            EXPECT_NEAR((allocated() - before) / expected, 1, 0.2) << format << ", " << side;
        }
    }
}
#endif

INSTANTIATE_TEST_SUITE_P(By, Match,
                         testing::Values(Method::Sqdiff, Method::SqdiffNormed, Method::Ccorr,
                                         Method::CcorrNormed, Method::Ccoeff, Method::CcoeffNormed,
                                         Method::Mismatch));

} // namespace
} // namespace clvideo::test
