// SPDX-License-Identifier: LGPL-2.1-or-later
// clconvertscale: converts, crops, turns, scales and pads video. See docs/clconvertscale.md.
#include "base/property.h"
#include "base/scale_properties.h"
#include "base/scaler.h"
#include "caps/caps_forms.h"
#include "caps/scale_caps.h"
#include "caps/video_format.h"
#include "caps/video_formats.h"
#include "elements/elements.h"

using namespace clvideo;
using convert::Resampler;

struct GstClConvertScale {
    GstClVideoScaler parent;
    // The object lock guards these.
    Resampler resampler;
    bool addBorders;
};

struct GstClConvertScaleClass {
    GstClVideoScalerClass parent;
};

G_DEFINE_TYPE(GstClConvertScale, gst_cl_convert_scale, gst_clvideo_scaler_get_type())

namespace {

enum Property : guint { kAddBorders = 1, kResampler };

GstClConvertScale *self(gpointer object)
{
    return static_cast<GstClConvertScale *>(object);
}

void setProperty(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    if (id != kAddBorders && id != kResampler) {
        G_OBJECT_CLASS(gst_cl_convert_scale_parent_class)->set_property(object, id, value, spec);
        return;
    }
    const ObjectLock lock(object);
    if (id == kAddBorders)
        self(object)->addBorders = g_value_get_boolean(value);
    else if (change(self(object)->resampler, g_value_get_enum(value)))
        gst_clvideo_filter_reconfigure(&self(object)->parent.parent.parent);
}

void getProperty(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    if (id != kAddBorders && id != kResampler) {
        G_OBJECT_CLASS(gst_cl_convert_scale_parent_class)->get_property(object, id, value, spec);
        return;
    }
    const ObjectLock lock(object);
    if (id == kAddBorders)
        g_value_set_boolean(value, self(object)->addBorders);
    else
        g_value_set_enum(value, static_cast<gint>(self(object)->resampler));
}

Ref<GstCaps> otherCaps(GstClVideoFilter *filter, GstPadDirection direction, const GstCaps *caps)
{
    return scaledCaps(caps, direction, gst_clvideo_scaler_get_framing(&self(filter)->parent));
}

OutputChoice chooseOutput(GstClVideoScaler * /*scaler*/, const OutputRequest &request)
{
    return chooseScaledCaps(request);
}

ScalerOutput describeOutput(GstClVideoScaler *scaler, const GstCaps *out)
{
    ScalerOutput output{VideoFormat(out).type(Access::Write), shapeOf(out)};
    const ObjectLock lock(scaler);
    output.resampler = self(scaler)->resampler;
    return output;
}

void completeSettings(GstClVideoScaler *scaler, convert::ScaleSettings &settings)
{
    const ObjectLock lock(scaler);
    settings.framing.fit = self(scaler)->addBorders ? convert::Fit::Borders : convert::Fit::Stretch;
}

// The last structure is for frames that only pass through, such as those in a GPU's own memory.
void addPad(GstElementClass *klass, const char *name, GstPadDirection direction,
            const Ref<GstCaps> &plain)
{
    const Ref<GstCaps> caps = everyForm(plain.get());
    GstStructure *any = gst_structure_copy(gst_caps_get_structure(plain.get(), 0));
    gst_structure_remove_field(any, "format");
    gst_caps_append_structure_full(caps.get(), any, gst_caps_features_new_any());
    GST_MINI_OBJECT_FLAG_SET(caps.get(), GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
    gst_element_class_add_pad_template(
        klass, gst_pad_template_new(name, direction, GST_PAD_ALWAYS, caps.get()));
}

} // namespace

static void gst_cl_convert_scale_class_init(GstClConvertScaleClass *klass)
{
    GstClVideoScalerClass &scaler = klass->parent;
    GObjectClass *object = G_OBJECT_CLASS(klass);
    object->set_property = setProperty;
    object->get_property = getProperty;
    g_object_class_install_property(
        object, kAddBorders,
        g_param_spec_boolean("add-borders", "Add borders",
                             "Add borders if that is needed to keep the picture's shape", TRUE,
                             kAnyState));
    g_object_class_install_property(object, kResampler, newResamplerSpec());
    gst_clvideo_scaler_class_set_background(&scaler, 0xff000000);

    GstElementClass *element = GST_ELEMENT_CLASS(klass);
    gst_element_class_set_static_metadata(
        element, "Video converter and scaler", "Filter/Converter/Video/Scaler/Colorspace",
        "Converts, crops, turns, scales and pads video in one pass, with OpenCL or SIMD",
        kElementAuthor);
    addPad(element, "sink", GST_PAD_SINK, readableCaps());
    addPad(element, "src", GST_PAD_SRC, writableCaps());

    scaler.parent.other_caps = otherCaps;
    scaler.choose_output = chooseOutput;
    scaler.describe_output = describeOutput;
    scaler.complete_settings = completeSettings;
    scaler.keeps_bytes = haveSameBytes;
}

static void gst_cl_convert_scale_init(GstClConvertScale *self)
{
    self->resampler = Resampler::Nearest;
    self->addBorders = true;
    gst_base_transform_set_qos_enabled(GST_BASE_TRANSFORM(self), TRUE);
}
