// SPDX-License-Identifier: LGPL-2.1-or-later
// clhoggrad: histograms of oriented gradients. See docs/clhoggrad.md.
#include "base/converter.h"
#include "base/property.h"
#include "caps/video_caps.h"
#include "caps/video_format.h"
#include "elements/clhoggrad/hog_caps.h"
#include "elements/elements.h"
#include "hog/extractor.h"

using namespace clvideo;

struct GstClHogGrad {
    GstClVideoConverter parent;
    // The object lock guards both copies. Negotiation reads capsSettings: see update_caps_settings.
    hog::Settings settings;
    hog::Settings capsSettings;
};

struct GstClHogGradClass {
    GstClVideoConverterClass parent;
};

G_DEFINE_TYPE(GstClHogGrad, gst_cl_hog_grad, gst_clvideo_converter_get_type())

namespace {

enum Property : guint { kBins = 1, kSigned, kGamma, kCellSize };

GstClHogGrad *self(gpointer object)
{
    return static_cast<GstClHogGrad *>(object);
}

hog::Settings settingsOf(gpointer object)
{
    const ObjectLock lock(object);
    return self(object)->settings;
}

void setProperty(GObject *object, guint id, const GValue *value, GParamSpec * /*spec*/)
{
    {
        const ObjectLock lock(object);
        hog::Settings &settings = self(object)->settings;
        const bool changed =
            id == kBins || id == kCellSize
                ? change(id == kBins ? settings.bins : settings.cellSize, g_value_get_uint(value))
                : change(id == kSigned ? settings.isSigned : settings.gamma,
                         g_value_get_boolean(value));
        if (!changed)
            return;
    }
    gst_clvideo_filter_reconfigure(&self(object)->parent.parent);
    if (id != kGamma)
        gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(object));
}

void getProperty(GObject *object, guint id, GValue *value, GParamSpec * /*spec*/)
{
    const hog::Settings settings = settingsOf(object);
    if (id == kBins || id == kCellSize)
        g_value_set_uint(value, id == kBins ? settings.bins : settings.cellSize);
    else
        g_value_set_boolean(value, id == kSigned ? settings.isSigned : settings.gamma);
}

void installProperties(GObjectClass *klass)
{
    const hog::Settings defaults;
    g_object_class_install_property(klass, kBins,
                                    g_param_spec_uint("bins", "Bins", "The number of orientations",
                                                      hog::kMinBins, hog::kMaxBins, defaults.bins,
                                                      kAnyState));
    g_object_class_install_property(
        klass, kSigned,
        g_param_spec_boolean("signed", "Signed", "Spread the bins over 360 degrees instead of 180",
                             defaults.isSigned, kAnyState));
    g_object_class_install_property(klass, kGamma,
                                    g_param_spec_boolean("gamma-correction", "Gamma correction",
                                                         "Take each sample's square root first",
                                                         defaults.gamma, kAnyState));
    g_object_class_install_property(
        klass, kCellSize,
        g_param_spec_uint("cell-size", "Cell size", "A cell's side in pixels; a block is 2x2 cells",
                          hog::kMinCellSize, hog::kMaxCellSize, defaults.cellSize, kAnyState));
}

Ref<GstCaps> otherCaps(GstClVideoFilter *filter, GstPadDirection direction, const GstCaps *caps)
{
    const hog::Settings settings = [&] {
        const ObjectLock lock(filter);
        return self(filter)->capsSettings;
    }();
    return (direction == GST_PAD_SINK ? hogOutputsFor : hogInputsFor)(caps, settings);
}

bool updateCapsSettings(GstClVideoFilter *filter)
{
    const hog::Settings &now = self(filter)->settings;
    const hog::Settings before = std::exchange(self(filter)->capsSettings, now);
    return now.bins != before.bins || now.isSigned != before.isSigned ||
           now.cellSize != before.cellSize;
}

Ref<GstCaps> chooseOutput(const GstCaps * /*in*/, const GstCaps *choices)
{
    if (hogOutputOf(choices) == hog::Output::Glyphs)
        return fixatePreferringRgb(choices);
    return Ref<GstCaps>(gst_caps_fixate(gst_caps_copy(choices)));
}

std::unique_ptr<BufferFormat> describe(GstClVideoFilter * /*filter*/, const GstCaps *caps)
{
    if (gst_structure_has_name(gst_caps_get_structure(caps, 0), "video/x-raw"))
        return std::make_unique<VideoFormat>(caps);
    return std::make_unique<HogFormat>(caps);
}

std::shared_ptr<Operation> createOperation(GstClVideoFilter *filter, const GstCaps *in,
                                           const GstCaps *out)
{
    hog::Parameters parameters{hogSettingsOf(out, settingsOf(filter)), VideoFormat(in).channels(),
                               hogOutputOf(out)};
    if (parameters.output == hog::Output::Glyphs)
        parameters.glyphFormat = &VideoFormat(out).pixels();
    return std::make_shared<hog::Extractor>(parameters);
}

} // namespace

static void gst_cl_hog_grad_class_init(GstClHogGradClass *klass)
{
    GObjectClass *object = G_OBJECT_CLASS(klass);
    object->set_property = setProperty;
    object->get_property = getProperty;
    installProperties(object);

    gst_element_class_set_static_metadata(
        GST_ELEMENT_CLASS(klass), "HOG extractor", "Filter/Analyzer/Video",
        "Computes OpenCV's HOG gradients or blocks, or draws them, with OpenCL or SIMD",
        kElementAuthor);

    GstClVideoFilterClass &filter = klass->parent.parent;
    gst_clvideo_filter_class_add_pads(&filter, analysisCaps().get(), hogSourceCaps().get());
    filter.update_caps_settings = updateCapsSettings;
    filter.describe = describe;
    filter.create_operation = createOperation;
    filter.needs_clean_frames = true;
    klass->parent.other_caps = otherCaps;
    klass->parent.choose_output = chooseOutput;
}

static void gst_cl_hog_grad_init(GstClHogGrad *self)
{
    self->settings = self->capsSettings = {};
}
