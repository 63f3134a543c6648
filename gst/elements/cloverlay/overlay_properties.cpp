// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cloverlay/overlay_properties.h"

#include "elements/cloverlay/typesetter.h"

#include <memory>

namespace clvideo {
namespace {

constexpr guint kWidestLine = 256;

void setMasks(OverlaySettings &settings, const GValue *value)
{
    settings.masksText = valueAs<std::string>(value);
    settings.masksFault.clear();
    try {
        settings.masks = std::make_shared<std::vector<overlay::Polygon>>(
            overlay::parseMasks(settings.masksText));
    } catch (const std::invalid_argument &fault) {
        settings.masksFault = Ref<gchar>(g_utf8_make_valid(fault.what(), -1)).get();
        if (settings.started)
            throw BadSetting(settings.masksFault + ". The old masks stay");
    }
}

void setLabels(OverlaySettings &settings, const GValue *value)
{
    settings.labelsText = valueAs<std::string>(value);
    settings.hiddenLabels.clear();
    // Somebody who writes a semicolon, as in masks, wants both labels hidden.
    for (const char *separators : {",", ",;"}) {
        const std::unique_ptr<gchar *, decltype(&g_strfreev)> labels(
            g_strsplit_set(settings.labelsText.c_str(), separators, -1), g_strfreev);
        for (gchar **label = labels.get(); *label; label++) {
            if (*g_strstrip(*label) != '\0')
                settings.hiddenLabels.emplace_back(*label);
        }
    }
}

void setFont(OverlaySettings &settings, const GValue *value)
{
    settings.font = valueAs<std::string>(value);
    if (const std::string fault = Typesetter::faultOf(settings.font); !fault.empty())
        throw BadSetting(fault);
}

} // namespace

bool OverlaySettings::hides(GQuark label) const
{
    const gchar *name = g_quark_to_string(label);
    return std::any_of(hiddenLabels.begin(), hiddenLabels.end(), [&](const std::string &hidden) {
        return hidden == "*" || (name && hidden == name);
    });
}

void addOverlayProperties(const Properties<OverlaySettings> &properties)
{
    const OverlaySettings defaults;
    properties.addBoolean("boxes", "Boxes",
                          "Outline each analytics detection, or else each region of interest",
                          &OverlaySettings::boxes);
    properties.addBoolean("captions", "Captions",
                          CLVIDEO_CAPTIONS ? "Write the label, the score and the track beside a box"
                                           : "No effect: this build has no Pango to write captions",
                          &OverlaySettings::captions);
    properties.addUint("line-width", "Line width", "The width of a box's lines, in pixels", 0,
                       kWidestLine, &OverlaySettings::lineWidth);
    properties.add(g_param_spec_string("font-desc", "Font", "The captions' font, as Pango names it",
                                       defaults.font.c_str(), kAnyState),
                   &OverlaySettings::font, setFont);
    properties.add(g_param_spec_string("masks", "Masks",
                                       "Areas to hide, with ; between them: x,y,width,height, or "
                                       "the points of a polygon, x,y,x,y,x,y",
                                       "", kAnyState),
                   &OverlaySettings::masksText, setMasks);
    properties.add(g_param_spec_string("hide-labels", "Hide labels",
                                       "Hide each detection and region of interest that has one of "
                                       "these labels, with commas between them (* = all)",
                                       "", kAnyState),
                   &OverlaySettings::labelsText, setLabels);
    properties.add(
        enumSpec("mask-style", "Mask style", "How an area is hidden", defaults.style,
                 enumType("GstClOverlayMaskStyle",
                          {{MaskStyle::Pixelate, "pixelate", "The means of large blocks"},
                           {MaskStyle::Fill, "fill", "The colour of mask-color"}})),
        &OverlaySettings::style);
    properties.addUint("mask-color", "Mask colour",
                       "The colour for mask-style=fill, as ARGB. It is always opaque", 0,
                       G_MAXUINT32, &OverlaySettings::maskColor);
}

} // namespace clvideo
