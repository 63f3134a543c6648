// SPDX-License-Identifier: LGPL-2.1-or-later
// GStreamer 1.30 has formats of floats. These tests describe such formats to StockFormat, so that
// they run on every version.
#include "caps/stock_format.h"

#include "base/compat.h"
#include "reference/pixels.h"
#include "unit/scale_case.h"

#include <algorithm>
#include <cmath>

namespace clvideo::test {
namespace {

constexpr guint kFloatFlag = 1 << 10;

void toggleFlag(GstVideoFormatInfo &format, guint flag)
{
    const guint flags = compat::numberOf(format.flags) ^ flag;
    std::memcpy(&format.flags, &flags, sizeof flags);
}

float *floatAt(const GstVideoFormatInfo *format, const gpointer *data, const gint *strides,
               int channel, ptrdiff_t x, ptrdiff_t y)
{
    const int component = (channel + 3) % 4;
    const guint plane = format->plane[component];
    return reinterpret_cast<float *>(static_cast<uint8_t *>(data[plane]) + y * strides[plane] +
                                     x * format->pixel_stride[component] +
                                     format->poffset[component]);
}

// An unpacked row has floats from 0 to 1, or words that cover that range.
template <typename Unpacked>
GstVideoFormatInfo floatFormat(bool planar)
{
    static constexpr float kTop = std::is_same_v<Unpacked, float> ? 1 : 65535;
    GstVideoFormatInfo format = *gst_video_format_get_info(GST_VIDEO_FORMAT_ARGB64);
    format.name = "floats";
    toggleFlag(format, kFloatFlag);
    format.bits = 32;
    format.n_planes = planar ? 4 : 1;
    for (int component = 0; component < 4; component++) {
        format.depth[component] = 32;
        format.pixel_stride[component] = planar ? 4 : 16;
        format.plane[component] = planar ? component : 0;
        format.poffset[component] = planar ? 0 : 4 * ((component + 1) % 4);
    }
    format.unpack_func = [](const GstVideoFormatInfo *self, GstVideoPackFlags, gpointer row,
                            const gpointer *data, const gint *strides, gint x, gint y, gint width) {
        for (int at = 0; at < 4 * width; at++) {
            const float value = *floatAt(self, data, strides, at % 4, x + at / 4, y);
            static_cast<Unpacked *>(row)[at] =
                kTop == 1 ? value : std::round(kTop * std::clamp(value, 0.0F, 1.0F));
        }
    };
    // NOLINTNEXTLINE(misc-misplaced-const)
    format.pack_func = [](const GstVideoFormatInfo *self, GstVideoPackFlags, const gpointer row,
                          gint, gpointer *data, const gint *strides, GstVideoChromaSite, gint y,
                          gint width) {
        for (int at = 0; at < 4 * width; at++)
            *floatAt(self, data, strides, at % 4, at / 4, y) =
                static_cast<Unpacked *>(row)[at] / kTop;
    };
    return format;
}

void expectConversions(const GstVideoFormatInfo &format, const GstVideoFormatInfo &unpacked)
{
    ASSERT_TRUE(StockFormat::canRepresent(format, unpacked));
    const StockFormat stock(format, unpacked);
    Random random;
    const int width = random.between(500, 700);
    ScaleCase there = ScaleCase::plain("ARGB", width, 2, "ARGB", width, 2);
    ScaleCase back = there;
    there.parameters.out.format = back.parameters.in.format = &stock.pixels();
    back.in = there.out();

    const auto bytes = there.noise(random);
    const auto floats = std::make_shared<TestFrame>(back.in, TestFrame::Placement{}, random);
    const auto again = std::make_shared<TestFrame>(there.in, TestFrame::Placement{}, random);
    const auto run = [](const ScaleCase &work, const auto &in, const auto &out) {
        convert::Scaler scaler(work.parameters);
        simdVariants().front().run(scaler, in, out);
    };
    run(there, bytes, floats);

    std::array<gpointer, 4> data{};
    std::array<gint, 4> strides{};
    for (int plane = 0; plane < back.in.planeCount; plane++) {
        data[plane] = floats->map().row(plane, 0);
        strides[plane] = back.in.planes[plane].stride;
    }
    uint8_t *lastRow = bytes->map().row(0, 1);
    for (int at = 0; at < 4 * width; at++) {
        float &value = *floatAt(&format, data.data(), strides.data(), at % 4, at / 4, 1);
        // A word between the two is rounded once.
        ASSERT_NEAR(value, lastRow[at] / 255.0, 1.0 / 65535) << at;
        // Floats outside the range are clamped.
        if (at % 7 == 0) {
            value = at % 2 ? 3.5F : -0.25F;
            lastRow[at] = at % 2 ? 255 : 0;
        }
    }
    run(back, floats, again);
    EXPECT_EQ(reference::mismatch(again->map(), bytes->map()), "");
}

TEST(StockFormats, OfFloatsConvertWhateverTheyUnpackTo)
{
    for (const bool planar : {false, true}) {
        expectConversions(floatFormat<float>(planar), floatFormat<float>(false));
        expectConversions(floatFormat<uint16_t>(planar),
                          *gst_video_format_get_info(GST_VIDEO_FORMAT_ARGB64));
    }
}

TEST(StockFormats, OfAnUnknownKindAreLeftOut)
{
    const GstVideoFormatInfo floats = floatFormat<float>(false);
    GstVideoFormatInfo doubles = floats;
    doubles.bits = 64;
    EXPECT_FALSE(StockFormat::canRepresent(floats, doubles));

    GstVideoFormatInfo integers = floats;
    toggleFlag(integers, kFloatFlag);
    EXPECT_FALSE(StockFormat::canRepresent(integers, integers));

    GstVideoFormatInfo colourless = floats;
    toggleFlag(colourless, GST_VIDEO_FORMAT_FLAG_RGB);
    EXPECT_FALSE(StockFormat::canRepresent(colourless, floats));
}

} // namespace
} // namespace clvideo::test
