// SPDX-License-Identifier: LGPL-2.1-or-later
#include "blend/layer_format.h"
#include "blend/samples.h"
#include "overlay/overlay.h"
#include "overlay/sketch.h"
#include "reference/blend.h"
#include "reference/samples.h"
#include "unit/scale_case.h"

namespace clvideo::test {
namespace {

using overlay::Polygon;
using FramePointer = std::shared_ptr<TestFrame>;

// A frame of noise, and a drawing for it.
class Canvas {
public:
    Canvas(const PixelFormat &format, int width, int height, Random &random)
        : format_(format), random_(random), geometry_(tightGeometry(format, width, height)),
          original_(std::make_shared<TestFrame>(geometry_, TestFrame::Placement{}, random)),
          operation_(format), sketch(operation_.drawing(), format, geometry_),
          before(original_->map(), format.name)
    {
    }

    // Each variant draws in place or on a copy, in our memory or not. All must agree.
    reference::Samples draw(const std::vector<Variant> &variants)
    {
        for (const Variant &variant : variants) {
            SCOPED_TRACE(variant.name);
            const FramePointer in = newFrame();
            const FramePointer out = random_.between(0, 2) != 0 ? in : newFrame();
            for (int plane = 0; plane < geometry_.planeCount; plane++) {
                for (int y = 0; y < geometry_.planes[plane].rows; y++)
                    std::copy_n(original_->map().row(plane, y), geometry_.planes[plane].rowBytes,
                                in->map().row(plane, y));
            }
            variant.run(operation_, in, out);
            EXPECT_TRUE(out->onlyRowsChanged());
            result_ = &variant == &variants.front() ? out : result_;
            EXPECT_EQ(reference::mismatch(out->map(), result_->map()), "");
            EXPECT_TRUE(out == in || reference::mismatch(in->map(), original_->map()).empty());
        }
        return {result_->map(), format_.name};
    }

    Polygon somePolygon()
    {
        Polygon points(random_.between(3, 7));
        for (Point &point : points)
            point = {random_.real(-9, geometry_.width + 9), random_.real(-9, geometry_.height + 9)};
        return points;
    }

    Rect someBox()
    {
        return {random_.between(-5, geometry_.width - 1), random_.between(-5, geometry_.height - 1),
                random_.between(6, geometry_.width + 6), random_.between(6, geometry_.height + 6)};
    }

    std::shared_ptr<blend::Sprite> someSprite(const Rect &area)
    {
        auto sprite = std::make_shared<blend::Sprite>(
            tightGeometry(blend::layerFormatFor(format_), area.width, area.height));
        random_.fill(sprite->bytes.data(), sprite->bytes.size());
        // Most of a real overlay is transparent or opaque.
        const blend::Samples alphas(blend::layerFormatFor(format_), sprite->image,
                                    PixelFormat::kAlpha);
        for (int y = 0; y < area.height / 2; y++) {
            for (int x = 0; x < area.width; x++)
                alphas.set(x, y, y % 4 < 2 ? 0 : (1 << alphas.bits) - 1);
        }
        return sprite;
    }

    // Calls check(component, x, y, the pixels that the sample stands for), until a test has failed.
    template <typename Check>
    void eachSample(const Check &check) const
    {
        for (int component = 0; component < before.components(); component++) {
            const int across = 1 << before.format().w_sub[component];
            const int down = 1 << before.format().h_sub[component];
            for (int y = 0; y < before.rows(component) && !testing::Test::HasFailure(); y++) {
                for (int x = 0; x < before.columns(component); x++)
                    check(component, x, y, Rect{x * across, y * down, across, down});
            }
        }
    }

private:
    FramePointer newFrame()
    {
        Geometry geometry = geometry_;
        if (format_.packing != Packing::Tiles)
            varyStrides(geometry, random_.coin(), random_);
        return std::make_shared<TestFrame>(geometry, TestFrame::Placement{random_.coin(), 64},
                                           random_);
    }

    const PixelFormat &format_;
    Random &random_;
    const Geometry geometry_;
    const FramePointer original_;
    FramePointer result_;
    overlay::Overlay operation_;

public:
    overlay::Sketch sketch;
    const reference::Samples before;
};

constexpr blend::Color kColor = {3, 17, 29, 11};

int windingAround(const Polygon &polygon, Point point)
{
    double turned = 0;
    for (size_t index = 0; index < polygon.size(); index++) {
        const Point from = polygon[index] - point;
        const Point to = polygon[(index + 1) % polygon.size()] - point;
        turned += std::atan2(from.x * to.y - from.y * to.x, from.x * to.x + from.y * to.y);
    }
    return static_cast<int>(std::lround(turned / (2 * M_PI)));
}

double distanceFromEdges(const Polygon &polygon, Point point)
{
    double least = HUGE_VAL;
    for (size_t index = 0; index < polygon.size(); index++) {
        const Point from = polygon[index] - point;
        const Point along = polygon[(index + 1) % polygon.size()] - polygon[index];
        const double part =
            -(from.x * along.x + from.y * along.y) / (along.x * along.x + along.y * along.y);
        const Point nearest = from + std::clamp(part, 0.0, 1.0) * along;
        least = std::min(least, std::hypot(nearest.x, nearest.y));
    }
    return least;
}

void checkPolygon(const std::vector<Variant> &variants, const PixelFormat &format, Random &random)
{
    Canvas canvas(format, random.between(1, 70), random.between(1, 30), random);
    const Polygon area = canvas.somePolygon();
    canvas.sketch.cover({area}, kColor);
    const reference::Samples after = canvas.draw(variants);
    const Size cell{1 << format.chromaShiftX, 1 << format.chromaShiftY};
    const Rect whole = after.image().picture;
    canvas.eachSample([&](int component, int x, int y, const Rect &pixels) {
        const Rect own = intersection(
            {pixels.x & -cell.width, pixels.y & -cell.height, cell.width, cell.height}, whole);
        const Point middle = own.corner() + Point{own.width / 2.0, own.height / 2.0};
        const double distance = distanceFromEdges(area, middle);
        if (windingAround(area, middle) != 0 || distance < 0.49 * std::min(own.width, own.height)) {
            ASSERT_EQ(after.at(component, x, y), kColor[component]) << x << "," << y;
        } else if (distance > std::hypot(cell.width, cell.height)) {
            ASSERT_EQ(after.at(component, x, y), canvas.before.at(component, x, y))
                << x << "," << y;
        }
    });
}

void checkMosaic(const std::vector<Variant> &variants, const PixelFormat &format, Random &random)
{
    Canvas canvas(format, random.between(40, 140), random.between(24, 40), random);
    const Rect whole = canvas.before.image().picture;
    const Rect box{random.between(0, 24), random.between(0, 8), random.between(16, 130),
                   random.between(16, 40)};
    canvas.sketch.pixelate({overlay::polygonAround(box)});
    const reference::Samples after = canvas.draw(variants);
    const Rect area = intersection(blend::inWholeSamples(box, format), whole);
    const int side = roundUp(std::max(divideUp(std::max(box.width, box.height), 8), 8),
                             1 << format.chromaShiftX);
    canvas.eachSample([&](int component, int x, int y, const Rect &pixels) {
        double expected = canvas.before.at(component, x, y);
        if (!intersection(pixels, area).empty()) {
            // A block that the area cuts short takes the mean of a whole one.
            const auto endOf = [&](int at, int start, int length) {
                return start + std::min(roundUp(at - start + 1, side), length);
            };
            const Rect block =
                intersection({endOf(pixels.x, area.x, area.width) - side,
                              endOf(pixels.y, area.y, area.height) - side, side, side},
                             area);
            int count = 0;
            expected = 0;
            for (int row = block.y / pixels.height; row * pixels.height < block.y + block.height;
                 row++) {
                for (int column = block.x / pixels.width;
                     column * pixels.width < block.x + block.width; column++, count++)
                    expected += canvas.before.at(component, column, row);
            }
            expected /= count;
        }
        ASSERT_NEAR(after.at(component, x, y), expected, 0.5) << component << " " << x << "," << y;
    });
}

// Each shape lies over the last. The variants must agree, also where a shape changes the alpha.
void checkPile(const std::vector<Variant> &variants, const PixelFormat &format, Random &random)
{
    Canvas canvas(format, 70, 40, random);
    canvas.sketch.pixelate({canvas.somePolygon()});
    for (int shape = 0; shape < 3; shape++) {
        canvas.sketch.show(canvas.someSprite({0, 0, 40, 24}), 4 * random.between(0, 6),
                           4 * random.between(0, 3), 0.8);
        canvas.sketch.outline(canvas.someBox(), {}, 3, kColor);
    }
    canvas.draw(variants);
}

void checkSpriteAndBox(const std::vector<Variant> &variants, const PixelFormat &format,
                       Random &random)
{
    Canvas canvas(format, random.between(1, 150), random.between(1, 20), random);
    const Rect whole = canvas.before.image().picture;
    const Rect place{random.between(0, whole.width / 2) & -(1 << format.chromaShiftX),
                     random.between(0, whole.height / 2) & -(1 << format.chromaShiftY),
                     random.between(1, 150), random.between(1, 20)};
    const Rect shown = intersection(place, whole);
    const auto sprite = canvas.someSprite(shown);
    const double opacity = random.coin() ? 1 : random.real(0.01, 1);
    const Rect box = intersection(canvas.someBox(), whole);
    const int line = random.between(1, 3);
    canvas.sketch.show(sprite, shown.x, shown.y, opacity);
    canvas.sketch.outline(box, {}, line, kColor);
    const reference::Samples after = canvas.draw(variants);

    const PixelFormat &own = blend::layerFormatFor(format);
    const blend::Samples alphas(own, sprite->image, PixelFormat::kAlpha);
    const double highest = (1 << own.depth) - 1;
    const Rect hollow{box.x + line, box.y + line, box.width - 2 * line, box.height - 2 * line};
    canvas.eachSample([&](int component, int x, int y, const Rect &pixels) {
        if (const Rect part = intersection(pixels, box);
            !part.empty() && (hollow.empty() || !contains(hollow, part))) {
            ASSERT_EQ(after.at(component, x, y), kColor[component]) << x << "," << y;
            return;
        }
        const int under = canvas.before.at(component, x, y);
        if (intersection(pixels, shown).empty()) {
            ASSERT_EQ(after.at(component, x, y), under) << x << "," << y;
            return;
        }
        const blend::Samples over(own, sprite->image, component);
        const int u = x - (shown.x >> over.shiftX);
        const int v = y - (shown.y >> over.shiftY);
        const auto alphaOver = [&](int column, int row) {
            return alphas.at(column, row) / highest;
        };
        const auto alphaUnder = [&](int column, int row) {
            return format.hasAlpha() ? canvas.before.at(PixelFormat::kAlpha, column, row) / highest
                                     : 1;
        };
        const reference::Blended blended(
            blend::Operator::Over,
            opacity * reference::meanAlpha(alphaOver, u, v, over.shiftX, over.shiftY, shown.width,
                                           shown.height),
            reference::meanAlpha(alphaUnder, x, y, over.shiftX, over.shiftY, whole.width,
                                 whole.height));
        const int color = over.at(u, v) >> (over.bits - after.format().depth[component]);
        ASSERT_NEAR(after.at(component, x, y),
                    component == PixelFormat::kAlpha ? blended.alpha * highest
                                                     : blended.color(color, under),
                    1)
            << component << " " << x << "," << y;
    });
}

TEST(Overlay, SimdTargetsFollowTheReference)
{
    Random random;
    for (const PixelFormat *format : scalerInputs()) {
        SCOPED_TRACE(format->name);
        for (int round = 0; round < 4 && !HasFailure(); round++) {
            checkPolygon(simdVariants(), *format, random);
            checkMosaic(simdVariants(), *format, random);
            checkSpriteAndBox(simdVariants(), *format, random);
        }
    }
}

// The formats in one list share a program.
class OverlayKernels : public testing::TestWithParam<std::vector<const char *>> {};

TEST_P(OverlayKernels, GiveTheBytesOfTheCpu)
{
    Random random;
    const std::vector<Variant> variants = allVariantsInTurn();
    for (const char *name : GetParam()) {
        SCOPED_TRACE(name);
        for (int round = 0; round < 3 && reference::knowsFormat(name) && !HasFailure(); round++) {
            checkMosaic(variants, *findFormat(name), random);
            checkSpriteAndBox(variants, *findFormat(name), random);
            checkPile(variants, *findFormat(name), random);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(
    On, OverlayKernels,
    testing::Values(std::vector{"NV12", "I420", "YUY2", "Y41B", "GRAY8", "RGB", "GBR"},
                    std::vector{"BGRx", "xRGB"}, std::vector{"ARGB", "RGBA", "A420"},
                    std::vector{"P010_10LE", "I422_10LE"}, std::vector{"RGB16"},
                    std::vector{"ARGB64"}, std::vector{"GRAY16_BE"}, std::vector{"v210"},
                    std::vector{"NV12_10LE40"}, std::vector{"NV12_4L4", "NV12_16L32S"}),
    [](const auto &each) { return std::string(each.param[0]); });

blend::Drawing pixelated(const std::string &masks, bool interlaced = false)
{
    const PixelFormat &format = *findFormat("NV12");
    Geometry frame = tightGeometry(format, 200, 100);
    frame.interlaced = interlaced;
    blend::Drawing drawing;
    overlay::Sketch(drawing, format, frame).pixelate(overlay::parseMasks(masks));
    return drawing;
}

TEST(Masks, ASmallAreaGrowsWithinTheFrame)
{
    for (const auto &[masks, area] : {std::pair{"50,40,4,4", Rect{44, 34, 16, 16}},
                                      {"0,0,1,1", {0, 0, 16, 16}},
                                      {"199,99,1,1", {184, 84, 16, 16}},
                                      {"-60,20,62,40", {0, 20, 16, 40}},
                                      {"50,40,53,40,50,43", {44, 34, 16, 16}}}) {
        const blend::Drawing drawing = pixelated(masks);
        ASSERT_EQ(drawing.patches.size(), 1U) << masks;
        EXPECT_EQ(drawing.patches[0].area, area) << masks;
        EXPECT_EQ(drawing.paints[0].side, 8) << masks;
    }
}

TEST(Masks, CoverTheChromaOfBothFields)
{
    EXPECT_EQ(pixelated("10,6,20,17", true).patches.at(0).area, (Rect{10, 4, 20, 20}));
}

TEST(Masks, LargerBlocksLieOnTop)
{
    const blend::Drawing drawing = pixelated("0,0,160,80;20,20,16,16");
    EXPECT_EQ(drawing.paints[drawing.patches.back().paint].side, 20);
}

TEST(Masks, AreReadAsPeopleTypeThem)
{
    EXPECT_EQ(overlay::parseMasks(" 1, 2 ,3.5,4 ;\n-5,0,9,1,2,8; ").size(), 2U);
    EXPECT_TRUE(overlay::parseMasks("").empty());
    std::string most;
    for (size_t index = 0; index < overlay::kMaxMasks; index++)
        most += "1,2,3,4;";
    EXPECT_EQ(overlay::parseMasks(most).size(), overlay::kMaxMasks);
    std::string points = "0,0";
    for (size_t index = 1; index < overlay::kMaxPolygonPoints; index++)
        points += "," + std::to_string(index) + "," + std::to_string(index % 2);
    EXPECT_EQ(overlay::parseMasks(points)[0].size(), overlay::kMaxPolygonPoints);

    for (const std::string &bad :
         std::vector<std::string>{"1,2,3", "1,2,3,4,5", "1,2,0,4", "1,2,3,-4", "1,2,3,4,", "1,,3,4",
                                  "1 2 3 4", "<1,2,3,4>", "1,2,3,nan", "1,2,3,1e9", "1,2,3,4x",
                                  "0,5,3,5,9,5", "10,10,20,20,50,50,20,20", "0.1,0.1,0.5,0.5",
                                  "0,0,1,0,0.5,1", most + "1,2,3,4", points + ",7,7"})
        EXPECT_THROW(overlay::parseMasks(bad), std::invalid_argument) << bad;
}

} // namespace
} // namespace clvideo::test
