// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/clcompositor/settings.h"

#include "base/scale_properties.h"

namespace clvideo::compositor {
namespace {

using blend::Operator;
using compose::Background;

GParamSpec *intSpec(const char *name, const char *nick, const char *blurb, int initial)
{
    return g_param_spec_int(name, nick, blurb, G_MININT, G_MAXINT, initial, kControllable);
}

void addSide(const Properties<PadSettings> &properties, GParamSpec *spec, int PadSettings::*side)
{
    properties.add(spec, side, [=](PadSettings &settings, const GValue *value) {
        if ((settings.*side = g_value_get_int(value)) > kMaxDimension) {
            throw BadSetting(std::string("A pad's ") + spec->name + " may be at most " +
                             std::to_string(kMaxDimension) + ", so " +
                             std::to_string(settings.*side) + " is ignored");
        }
    });
}

void addStockThreads(GstElementClass *klass)
{
    installProperty(
        klass,
        g_param_spec_uint("max-threads", "Most threads", "Another name for n-threads", 0, G_MAXUINT,
                          0, kAnyState),
        [](GObject *element, GValue *value) { g_object_get_property(element, "n-threads", value); },
        [](GObject *element, const GValue *value) {
            g_object_set_property(element, "n-threads", value);
        });
}

void addInactivePads([[maybe_unused]] GstElementClass *klass)
{
#if GST_CHECK_VERSION(1, 20, 0)
    installProperty(
        klass,
        g_param_spec_boolean("ignore-inactive-pads", "Ignore inactive pads",
                             "In a live pipeline, do not wait for pads that never had a buffer",
                             FALSE, kAnyState),
        [](GObject *element, GValue *value) {
            g_value_set_boolean(value,
                                gst_aggregator_get_ignore_inactive_pads(GST_AGGREGATOR(element)));
        },
        [](GObject *element, const GValue *value) {
            gst_aggregator_set_ignore_inactive_pads(GST_AGGREGATOR(element),
                                                    g_value_get_boolean(value));
        });
#endif
}

} // namespace

void addProperties(GstElementClass *klass, const Properties<Settings> &properties)
{
    const Settings defaults;
    properties.add(enumSpec("background", "Background", "What shows where no picture is",
                            defaults.background,
                            enumType("GstClCompositorBackground",
                                     {{Background::Checker, "checker", "Grey squares"},
                                      {Background::Black, "black", "Black"},
                                      {Background::White, "white", "White"},
                                      {Background::Transparent, "transparent",
                                       "Transparent, or black in a format without alpha"}})),
                   &Settings::background);
    properties.addBoolean(
        "zero-size-is-unscaled", "Zero size is unscaled",
        "A pad's width or height of 0 means the input's own, and does not hide it",
        &Settings::zeroSizeIsUnscaled);
    properties.add(
        enumSpec("layout", "Layout", "Where the pictures go", defaults.layout,
                 enumType("GstClCompositorLayout",
                          {{Layout::Manual, "manual", "As each pad's position and size say"},
                           {Layout::Grid, "grid", "Into equal cells, row by row, in zorder"}})),
        &Settings::layout);
    properties.addUint(
        "columns", "Columns",
        "The columns of the grid (0 = the square root of the number of pads, rounded up)", 0,
        kMaxDimension, &Settings::columns);
    addStockThreads(klass);
    addInactivePads(klass);
}

void addPadProperties(const Properties<PadSettings> &properties)
{
    const PadSettings defaults;
    properties.add(intSpec("xpos", "X position", "The picture's left edge in the output", 0),
                   &PadSettings::x);
    properties.add(intSpec("ypos", "Y position", "The picture's top edge in the output", 0),
                   &PadSettings::y);
    addSide(properties, intSpec("width", "Width", "The picture's width (-1 = its own)", -1),
            &PadSettings::width);
    addSide(properties, intSpec("height", "Height", "The picture's height (-1 = its own)", -1),
            &PadSettings::height);
    properties.addDouble("alpha", "Alpha", "How opaque the picture is", 0, 1, &PadSettings::alpha,
                         kControllable);
    properties.add(
        enumSpec("operator", "Operator", "How the picture is blended onto those below", defaults.op,
                 enumType("GstClCompositorOperator",
                          {{Operator::Source, "source", "It replaces them"},
                           {Operator::Over, "over", "It lies over them"},
                           {Operator::Add, "add", "It lies over them, and the alphas are added"}}),
                 kControllable),
        &PadSettings::op);
    properties.add(enumSpec("sizing-policy", "Sizing policy",
                            "How the picture fills its width and height", defaults.sizing,
                            enumType("GstClCompositorSizingPolicy",
                                     {{SizingPolicy::None, "none", "It is stretched"},
                                      {SizingPolicy::KeepAspectRatio, "keep-aspect-ratio",
                                       "It keeps its shape, and is centred"}}),
                            kControllable),
                   &PadSettings::sizing);
    properties.add(numbersSpec("crop", "Crop",
                               "<x,y,width,height> of the input to use (empty = the whole frame)"),
                   &PadSettings::crop);
    properties.add(newDirectionSpec(defaults.direction), &PadSettings::direction,
                   [](PadSettings &settings, const GValue *value) {
                       settings.direction = directionIn(value);
                   });
    properties.add(newScaleMethodSpec(defaults.method), &PadSettings::method);
}

} // namespace clvideo::compositor
