// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/framing.h"
#include "support/random.h"

#include <climits>

namespace clvideo::test {
namespace {

using Numbers = std::array<int, 4>;
void expectAt(Point found, Point expected)
{
    EXPECT_EQ(std::pair(found.x, found.y), std::pair(expected.x, expected.y));
}

constexpr Rect kFullHd{0, 0, 1920, 1080};
constexpr Orientation kClockwise{true, true, false};

Numbers numbers(const Rect &rect)
{
    return {rect.x, rect.y, rect.width, rect.height};
}

Framing fitted(Fit fit, Orientation orientation = {})
{
    Framing framing;
    framing.fit = fit;
    framing.orientation = orientation;
    return framing;
}

TEST(Framing, ARegionFollowsThePictureIntoALetterbox)
{
    const Transform transform = fitted(Fit::Letterbox).transform(kFullHd, 640, 640);
    EXPECT_EQ(numbers(transform.destination), (Numbers{0, 140, 640, 360}));
    EXPECT_EQ(numbers(transform.toOutput({960, 540, 192, 108})), (Numbers{320, 320, 64, 36}));
    expectAt(transform.toInput()(320, 320), {960, 540});
}

TEST(Framing, BordersRoundDownAndLetterboxesToTheNearest)
{
    // The picture would be 56.8 rows high. The odd row of border goes below.
    EXPECT_EQ(numbers(fitted(Fit::Borders).transform(kFullHd, 101, 101).destination),
              (Numbers{0, 22, 101, 56}));
    EXPECT_EQ(numbers(fitted(Fit::Letterbox).transform(kFullHd, 101, 102).destination),
              (Numbers{0, 22, 101, 57}));
}

TEST(Framing, ALetterboxRoundsAHalfToEven)
{
    // These would be 360.5 and 361.5 rows high.
    EXPECT_EQ(fitted(Fit::Letterbox).transform({0, 0, 1280, 721}, 640, 640).destination.height,
              360);
    EXPECT_EQ(fitted(Fit::Letterbox).transform({0, 0, 1280, 723}, 640, 640).destination.height,
              362);
}

TEST(Framing, ASideThatFollowsTheShapeGetsNoBorder)
{
    for (int side = 1; side < 2000; side++) {
        for (const Rect &out : {Rect{0, 0, side, std::max((9 * side + 8) / 16, 1)},
                                Rect{0, 0, (32 * side + 9) / 18, side}}) {
            ASSERT_EQ(
                numbers(fitted(Fit::Borders).transform(kFullHd, out.width, out.height).destination),
                numbers(out));
        }
    }
}

TEST(Framing, CoverCutsBothSidesEqually)
{
    const Transform transform = fitted(Fit::Cover).transform(kFullHd, 224, 224);
    EXPECT_EQ(numbers(transform.source), (Numbers{420, 0, 1080, 1080}));
    EXPECT_EQ(numbers(transform.destination), (Numbers{0, 0, 224, 224}));
    EXPECT_EQ(numbers(fitted(Fit::Cover, kClockwise).transform(kFullHd, 200, 100).source),
              (Numbers{690, 0, 540, 1080}));

    Framing framing = fitted(Fit::Cover);
    framing.coverFraction = 0.875;
    EXPECT_EQ(numbers(framing.transform({0, 0, 768, 512}, 224, 224).source),
              (Numbers{160, 32, 448, 448}));
}

TEST(Framing, TheShapeFollowsThePixelAspectAndTheTurn)
{
    Framing framing = fitted(Fit::Borders);
    framing.inAspect = {64, 45};
    EXPECT_EQ(numbers(framing.transform({0, 0, 720, 576}, 640, 640).destination),
              (Numbers{0, 140, 640, 360}));
    framing.orientation = kClockwise;
    EXPECT_EQ(numbers(framing.transform({0, 0, 720, 576}, 640, 640).destination),
              (Numbers{140, 0, 360, 640}));
    framing.outAspect = {2, 1};
    EXPECT_EQ(numbers(framing.transform({0, 0, 720, 576}, 640, 640).destination),
              (Numbers{230, 0, 180, 640}));
}

TEST(Framing, ACropCountsFromThePictureAndIsClippedToIt)
{
    const Rect picture{10, 20, 100, 50};
    Framing framing;
    framing.crop = Rect{90, -5, INT_MAX, 15};
    EXPECT_FALSE(framing.cropMisses(picture));
    EXPECT_EQ(numbers(framing.cropped(picture)), (Numbers{100, 20, 10, 10}));

    framing.crop = Rect{100, 0, 10, 10};
    EXPECT_TRUE(framing.cropMisses(picture));
    EXPECT_EQ(numbers(framing.cropped(picture)), numbers(picture));
}

TEST(Framing, EveryFitStaysInsideBothFrames)
{
    Random random;
    const auto length = [&] { return random.between(1, random.coin() ? 9 : kMaxDimension); };
    for (int round = 0; round < 2000; round++) {
        const Framing framing = fitted(static_cast<Fit>(round % 4), {random.coin()});
        const Rect picture{3, 5, length(), length()};
        const Rect out{0, 0, length(), length()};
        const Transform transform = framing.transform(picture, out.width, out.height);
        ASSERT_FALSE(transform.source.empty() || transform.destination.empty());
        ASSERT_EQ(numbers(intersection(transform.source, picture)), numbers(transform.source));
        ASSERT_EQ(numbers(intersection(transform.destination, out)),
                  numbers(transform.destination));
        ASSERT_EQ(numbers(transform.toOutput(picture)), numbers(transform.destination));
    }
}

TEST(Transform, AClockwiseTurnTakesTheTopLeftCornerToTheTopRight)
{
    const Transform transform{{10, 20, 40, 30}, {0, 0, 30, 40}, kClockwise};
    EXPECT_TRUE(transform.keepsSize());
    EXPECT_EQ(numbers(transform.toOutput({10, 20, 4, 2})), (Numbers{28, 0, 2, 4}));
    expectAt(transform.toInput()(30, 0), {10, 20});
    expectAt(transform.toInput().inverse()(50, 50), {0, 40});
}

TEST(Transform, ARegionIsClippedAndKeepsAPixel)
{
    const Transform transform{{100, 100, 1000, 1000}, {5, 0, 10, 10}};
    EXPECT_TRUE(transform.toOutput({0, 0, 100, 2000}).empty());
    EXPECT_EQ(numbers(transform.toOutput({0, 0, 300, 300})), (Numbers{5, 0, 2, 2}));
    EXPECT_EQ(numbers(transform.toOutput({1099, 1099, 1, 1})), (Numbers{14, 9, 1, 1}));
}

TEST(Transform, OddCropsAndVerticalFlipsSwapTheFields)
{
    const auto swaps = [](int top, int height, Orientation orientation) {
        return Transform{{0, top, 8, height}, {0, 0, 8, height}, orientation}.swapsFields();
    };
    const Orientation upsideDown{false, false, true};
    EXPECT_FALSE(swaps(0, 8, {}));
    EXPECT_TRUE(swaps(1, 8, {}));
    EXPECT_TRUE(swaps(0, 8, upsideDown));
    EXPECT_FALSE(swaps(1, 8, upsideDown));
    EXPECT_FALSE(swaps(0, 7, upsideDown));
    EXPECT_FALSE(swaps(1, 8, kClockwise));
}

} // namespace
} // namespace clvideo::test
