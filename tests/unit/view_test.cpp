// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests check the geometry of warps, and the meshes that stand for it.
#include "image/picture_map.h"
#include "resample/tile_loops.h"
#include "unit/warp_case.h"

#include <cmath>

namespace clvideo::test {
namespace {

constexpr Point kHalf{0.5, 0.5};

double distance(Point first, Point second)
{
    return std::hypot(first.x - second.x, first.y - second.y);
}

// Returns how far a point lies inside a picture, which is negative outside.
double depthIn(const PictureShape &shape, Point point)
{
    return std::min({point.x, point.y, shape.width - point.x, shape.height - point.y});
}

PictureShape randomShape(int longest, Random &random)
{
    const int width = random.between(longest / 8, longest);
    return {width, random.between(width / 2, width)};
}

TEST(View, MatchesTheReferenceAndHasAnInverse)
{
    Random random;
    int seen = 0;
    int missing = 0;
    for (int round = 0; round < 200; round++) {
        const WarpCase work = WarpCase::random(randomShape(4000, random), false, random);
        const auto view = work.view();
        for (int index = 0; index < 40; index++) {
            const Point point{random.real(0, work.in.width), random.real(0, work.in.height)};
            const std::optional<Point> expected = reference::inputOf(work.expected, point - kHalf);
            const std::optional<Point> found = view->toInput(point);
            // The reference knows only the radial turn, and the other terms move that a little.
            ASSERT_TRUE(expected || !found) << work;
            missing += expected && !found && depthIn(work.in, *expected) > 0;
            if (!found || depthIn(work.in, *found) < 0)
                continue;
            ASSERT_LT(distance(*found, expected.value() + kHalf), 1e-6) << work;
            const std::optional<Point> back = view->fromInput(*found);
            // A panorama may show a point twice, and a lens magnifies without end where it turns.
            const std::optional<Point> again = back ? view->toInput(*back) : back;
            (again && distance(*again, *found) < 0.01 ? seen : missing)++;
        }
    }
    EXPECT_GT(seen, 3000);
    EXPECT_LT(missing, seen / 100);
}

TEST(View, CornersBecomeTheOutputsCorners)
{
    warp::Parameters parameters;
    parameters.corners = {30, 10, 90, 20, 110, 70, 10, 60};
    const warp::View view(parameters, {120, 80}, std::nullopt);
    EXPECT_EQ(view.shape().whole(), (Rect{0, 0, 81, 54}));
    const std::array<Point, 4> own = {{{0, 0}, {81, 0}, {81, 54}, {0, 54}}};
    for (size_t index = 0; index < own.size(); index++)
        EXPECT_LT(distance(view.toInput(own[index]).value(),
                           {parameters.corners[2 * index], parameters.corners[2 * index + 1]}),
                  1e-9);
    EXPECT_FALSE(view.affine());
}

TEST(View, AMatrixMeansTheSameWithEitherSign)
{
    warp::Parameters parameters;
    parameters.matrix = {2, 0, -59, 0, -2, 0, 0, 0, -2};
    const AffineMap map = warp::View(parameters, {30, 20}, std::nullopt).affine().value();
    EXPECT_LT(distance(map(0.5, 0.5), {30, 0.5}), 1e-9);
}

TEST(View, AMatrixShowsTheSideOfItsHorizonThatHasThePicture)
{
    warp::Parameters parameters;
    parameters.matrix = {1, 0, 0, 0, 1, 0, 0, -0.005, 1};
    const warp::View view(parameters, {640, 480}, std::nullopt);
    EXPECT_LT(distance(view.toInput({50.5, 100.5}).value(), {100.5, 200.5}), 1e-9);
    EXPECT_FALSE(view.toInput({320, 240}));
}

TEST(View, ABoxBeyondTheLenssCircleIsDropped)
{
    warp::Parameters parameters;
    parameters.cameraMatrix = {300, 300, 320, 240};
    parameters.distortion = {-0.4, 0, 0, 0, 0};
    Framing framing;
    framing.warp = std::make_shared<warp::View>(parameters, PictureShape{640, 480}, std::nullopt);
    const PictureMap map(framing, {0, 0, 640, 480}, 640, 480);
    EXPECT_TRUE(map.toOutput({0, 0, 40, 40}).empty());
    // The polynomial turns back at 300 / sqrt(1.2) pixels from the centre.
    EXPECT_NEAR(map.toOutput({0, 0, 640, 480}).width, 548, 1);
}

TEST(View, ARotationIsRoundOnTheScreenWithOblongPixels)
{
    warp::Parameters parameters;
    parameters.angle = 90;
    // A pixel is twice as wide as it is high, and what was above the centre goes to its right.
    const warp::View view(parameters, {40, 80, {2, 1}}, std::nullopt);
    EXPECT_LT(distance(view.toInput({30, 40}).value(), {20, 20}), 1e-9);
}

// Returns the least depth in the input of any point on the output's edge, or the reverse.
double leastDepth(const warp::View &view, bool ofOutput)
{
    const PictureShape shape = view.shape();
    double least = HUGE_VAL;
    for (int step = 0; step <= 400; step++) {
        const double x = shape.width * step / 400.0;
        const double y = shape.height * step / 400.0;
        for (const Point point :
             {Point{x, 0}, {x, 1.0 * shape.height}, {0, y}, {1.0 * shape.width, y}})
            least = std::min(
                least,
                depthIn(shape, (ofOutput ? view.toInput(point) : view.fromInput(point)).value()));
    }
    return least;
}

TEST(View, BalanceRunsFromNoEmptyPixelToEveryInputPixel)
{
    Random random;
    for (int round = 0; round < 20; round++) {
        warp::Parameters parameters;
        parameters.cameraMatrix = {random.real(700, 900), random.real(700, 900),
                                   random.real(600, 680), random.real(330, 390)};
        parameters.lens = random.coin() ? warp::LensModel::Pinhole : warp::LensModel::Fisheye;
        parameters.distortion = {random.real(-0.1, 0.2), 0.02, random.real(0, 0.002), 0.001};
        for (const double balance : {0, 1}) {
            parameters.balance = balance;
            const warp::View view(parameters, {1280, 720}, std::nullopt);
            EXPECT_NEAR(leastDepth(view, balance == 0), 0, 0.05) << balance;
            const auto matrix =
                view.cameraMatrix({view.shape().whole(), view.shape().whole()}).value();
            EXPECT_NEAR(matrix[0], matrix[1], 1e-9);
        }
    }
}

TEST(View, BalanceShowsAtMost150Degrees)
{
    warp::Parameters parameters;
    parameters.lensFov = 220;
    parameters.balance = 1;
    const warp::View view(parameters, {1100, 1100}, std::nullopt);
    EXPECT_NEAR(view.toInput({1100, 550}).value().x, 550 + 75 * 5, 1e-6);
}

TEST(View, OnACeilingPanZeroLooksTowardsTheFramesTop)
{
    warp::Parameters parameters;
    parameters.lensFov = 180;
    parameters.mount = warp::Mount::Ceiling;
    const auto centre = [&] {
        return warp::View(parameters, {720, 720}, std::nullopt).toInput({360, 360}).value();
    };
    EXPECT_LT(distance(centre(), {360, 180}), 1e-9);
    parameters.pan = 90;
    EXPECT_LT(distance(centre(), {540, 360}), 1e-9);
    parameters.tilt = -90;
    EXPECT_LT(distance(centre(), {360, 360}), 1e-9);
}

TEST(View, ABoxHoldsAllThatShowsItsRectangle)
{
    Random random;
    for (int round = 0; round < 100; round++) {
        warp::Parameters parameters;
        parameters.lensFov = 200;
        parameters.fov = random.real(30, 120);
        parameters.pan = random.real(-80, 80);
        Framing framing;
        framing.warp =
            std::make_shared<warp::View>(parameters, PictureShape{100, 100}, std::nullopt);
        const PictureMap map(framing, {4, 2, 100, 100}, 50, 50);
        const Rect rect{random.between(4, 70), random.between(2, 70), random.between(8, 50),
                        random.between(8, 50)};
        const Rect box = map.toOutput(rect);
        // The outline is followed in 16 steps on each side, which are 3 pixels of the output.
        const Rect loose{box.x - 4, box.y - 4, box.width + 8, box.height + 8};
        for (int y = 4; y < 46; y++) {
            for (int x = 4; x < 46; x++) {
                const Point source =
                    map.sourceOf({x + 0.5, y + 0.5}).value_or(Point{}) - rect.corner();
                if (depthIn({rect.width, rect.height}, source) > 1) {
                    ASSERT_FALSE(box.empty() || intersection(loose, {x, y, 1, 1}).empty())
                        << x << "," << y;
                }
            }
        }
    }
}

// Returns the largest distance of a visible place from the warp's, and fails if one is missing.
double largestError(const Warp &warp, const chain::Mesh::Layout &layout, const chain::Mesh &mesh,
                    int step)
{
    const PictureShape in{layout.picture.width, layout.picture.height};
    const auto scratch = std::make_unique<chain::TileScratch>();
    double largest = 0;
    for (size_t index = 0; index < mesh.tiles.size(); index++) {
        chain::findPlaces(mesh, mesh.tiles[index], {0, chain::kTileHeight}, *scratch);
        for (int at = 0; at < chain::kTileSamples; at += step) {
            const int x = static_cast<int>(index) % mesh.size.width * chain::kTileWidth +
                          at % chain::kTileWidth;
            const int y = static_cast<int>(index) / mesh.size.width * chain::kTileHeight +
                          at / chain::kTileWidth;
            const std::optional<Point> wanted = warp.toInput(layout.toWarped(x + 0.5, y + 0.5));
            const bool shows = mesh.shows(scratch->x[at], scratch->y[at]);
            if (x >= layout.grid.width || y >= layout.grid.height ||
                (!shows && (!wanted || depthIn(in, *wanted) < 1.0 / 16)))
                continue;
            const Point found = 0x1p-16 * Point{1.0 * scratch->x[at], 1.0 * scratch->y[at]};
            largest = std::max(largest, wanted ? distance(found, *wanted) : HUGE_VAL);
        }
    }
    return largest;
}

// The lookup's rounding takes the rest of the sixteenth.
const double kMeshTolerance = 1.0 / 16 - std::sqrt(2) / 128;

TEST(Mesh, IsWithinASixteenthOfAPixel)
{
    Random random;
    for (int round = 0; round < 100; round++) {
        const WarpCase work = WarpCase::random(randomShape(8000, random), false, random);
        const PictureShape out = randomShape(500, random);
        // The output shows all of the warped picture, or a part at its own size.
        const AffineMap toWarped = random.coin() ? Transform{work.in.whole(), out.whole()}.toInput()
                                                 : AffineMap{1, 0, random.real(0, work.in.width),
                                                             0, 1, random.real(0, work.in.height)};
        const chain::Mesh::Layout layout{
            {out.width, out.height}, toWarped, {work.in.width, work.in.height}, 0, {}};
        const auto view = work.view();
        ASSERT_LT(largestError(*view, layout, chain::Mesh(*view, layout), 3), kMeshTolerance)
            << work << " to " << out.width << "x" << out.height;
    }
}

TEST(Mesh, OfAWideLensIsFarSmallerThanAFrame)
{
    warp::Parameters parameters;
    parameters.lensFov = 180;
    parameters.fov = 100;
    parameters.pan = 30;
    const warp::View view(parameters, {1920, 1080}, std::nullopt);
    const chain::Mesh::Layout layout{{1920, 1080}, {}, {1920, 1080}, 0, {}};
    const chain::Mesh mesh(view, layout);
    EXPECT_LT(largestError(view, layout, mesh, 7), kMeshTolerance);
    EXPECT_LT(sizeof(chain::Tile) * mesh.tiles.size() + sizeof(int32_t) * mesh.numbers.capacity(),
              1920 * 1080 / 6);
}

} // namespace
} // namespace clvideo::test
