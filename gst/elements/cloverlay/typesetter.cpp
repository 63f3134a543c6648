// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cloverlay/typesetter.h"

#include "base/ref.h"

#include <pango/pangoft2.h>

namespace clvideo {
namespace {

constexpr int kLargestFont = 256;
constexpr double kDotsPerInch = 96;
constexpr glong kMostCharacters = 64;
constexpr Size kLargestLine{4096, 1024};

struct Unref {
    void operator()(gpointer object) const { g_object_unref(object); }
};

using Font = std::unique_ptr<PangoFontDescription, decltype(&pango_font_description_free)>;

Font fontOf(const std::string &name)
{
    const Ref<gchar> valid(g_utf8_make_valid(name.c_str(), -1));
    return {pango_font_description_from_string(valid.get()), pango_font_description_free};
}

} // namespace

// The font map is our own, because the default one belongs to the application's thread.
struct Typesetter::Pango {
    std::unique_ptr<PangoFontMap, Unref> fonts{pango_ft2_font_map_new()};
    std::unique_ptr<PangoLayout, Unref> layout;
};

std::string Typesetter::faultOf(const std::string &font)
{
    if (pango_font_description_get_size(fontOf(font).get()) <= kLargestFont * PANGO_SCALE)
        return {};
    return "The size in font-desc may be at most " + std::to_string(kLargestFont) +
           ". The old font stays";
}

Typesetter::Typesetter(const std::string &font) : pango_(std::make_unique<Pango>())
{
    pango_ft2_font_map_set_resolution(PANGO_FT2_FONT_MAP(pango_->fonts.get()), kDotsPerInch,
                                      kDotsPerInch);
    const std::unique_ptr<PangoContext, Unref> context(
        pango_font_map_create_context(pango_->fonts.get()));
    pango_->layout.reset(pango_layout_new(context.get()));
    pango_layout_set_font_description(pango_->layout.get(), fontOf(font).get());
    pango_layout_set_single_paragraph_mode(pango_->layout.get(), TRUE);
}

Typesetter::~Typesetter() = default;

Typesetter::Line Typesetter::draw(const std::string &text)
{
    PangoLayout *layout = pango_->layout.get();
    const Ref<gchar> valid(g_utf8_make_valid(text.c_str(), -1));
    const gchar *end = g_utf8_offset_to_pointer(
        valid.get(), std::min(g_utf8_strlen(valid.get(), -1), kMostCharacters));
    pango_layout_set_text(layout, valid.get(), static_cast<int>(end - valid.get()));
    Size own;
    pango_layout_get_pixel_size(layout, &own.width, &own.height);
    const int margin = divideUp(own.height, 8);

    Line line{{std::min(roundUp(own.width + 2 * margin, 4), kLargestLine.width),
               std::min(roundUp(own.height, 2), kLargestLine.height)},
              {}};
    line.ink.resize(line.size.area());
    FT_Bitmap bitmap{};
    bitmap.width = bitmap.pitch = line.size.width;
    bitmap.rows = line.size.height;
    bitmap.buffer = line.ink.data();
    bitmap.num_grays = 256;
    bitmap.pixel_mode = FT_PIXEL_MODE_GRAY;
    pango_ft2_render_layout(&bitmap, layout, margin, 0);
    return line;
}

} // namespace clvideo
