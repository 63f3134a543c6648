// SPDX-License-Identifier: LGPL-2.1-or-later
// clyuv2rgb: converts YUV to RGB. See docs/clyuv2rgb.md.
#include "base/converter.h"
#include "base/property.h"
#include "base/scale_properties.h"
#include "caps/video_caps.h"
#include "caps/video_format.h"
#include "caps/video_formats.h"
#include "convert/scaler.h"
#include "elements/elements.h"

#include <algorithm>

using namespace clvideo;
using convert::Resampler;

struct GstClYuv2Rgb {
    GstClVideoConverter parent;
    Resampler resampler; // The object lock guards this.
};

struct GstClYuv2RgbClass {
    GstClVideoConverterClass parent;
};

G_DEFINE_TYPE(GstClYuv2Rgb, gst_cl_yuv2rgb, gst_clvideo_converter_get_type())

namespace {

enum Property : guint { kResampler = 1 };

GstClYuv2Rgb *self(gpointer object)
{
    return static_cast<GstClYuv2Rgb *>(object);
}

void setProperty(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    if (id != kResampler) {
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
        return;
    }
    const ObjectLock lock(object);
    if (change(self(object)->resampler, g_value_get_enum(value)))
        gst_clvideo_filter_reconfigure(&self(object)->parent.parent);
}

void getProperty(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    if (id != kResampler) {
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
        return;
    }
    const ObjectLock lock(object);
    g_value_set_enum(value, static_cast<gint>(self(object)->resampler));
}

bool isUncommonYuv(const PixelFormat &format)
{
    return !format.isRgb() &&
           std::none_of(yuvFormats().begin(), yuvFormats().end(),
                        [&](const PixelFormat &common) { return &common == &format; });
}

bool isUncommonYuvWithKernel(const PixelFormat &format)
{
    return isUncommonYuv(format) && format.packing != Packing::External;
}

Ref<GstCaps> yuvCaps(bool needsKernel = false)
{
    // Upstream prefers the first structure, so the common formats are there.
    Ref<GstCaps> caps = templateCaps("video/x-raw", namesOf(yuvFormats()));
    gst_caps_append(caps.get(),
                    readableCaps(needsKernel ? isUncommonYuvWithKernel : isUncommonYuv).release());
    return caps;
}

Ref<GstCaps> rgbCaps()
{
    return templateCaps("video/x-raw", namesOf(rgbFormats()));
}

Ref<GstCaps> otherCaps(GstClVideoFilter *filter, GstPadDirection direction, const GstCaps *caps)
{
    if (direction == GST_PAD_SRC) {
        // Under backend=opencl, a converter upstream must go on converting what has no kernel.
        gint backend = 0;
        g_object_get(filter, "backend", &backend, nullptr);
        return withFormatsOf(caps, yuvCaps(static_cast<Policy>(backend) == Policy::OpenCl).get());
    }
    const Ref<GstCaps> yuv(gst_caps_intersect_full(const_cast<GstCaps *>(caps), yuvCaps().get(),
                                                   GST_CAPS_INTERSECT_FIRST));
    return withFormatsOf(yuv.get(), rgbCaps().get());
}

Ref<GstCaps> chooseOutput(const GstCaps *in, const GstCaps *choices)
{
    Ref<GstCaps> out = fixatePreferringRgb(choices);
    inheritColorimetry(out.get(), in);
    return out;
}

std::unique_ptr<BufferFormat> describe(GstClVideoFilter * /*filter*/, const GstCaps *caps)
{
    return std::make_unique<VideoFormat>(caps);
}

std::shared_ptr<Operation> createOperation(GstClVideoFilter *filter, const GstCaps *in,
                                           const GstCaps *out)
{
    const convert::VideoType yuv = VideoFormat(in).type(Access::Read);
    const convert::VideoType rgb = VideoFormat(out).type(Access::Write);
    if (yuv.format->isRgb() || !rgb.format->isRgb())
        throw std::invalid_argument("clyuv2rgb converts from YUV to RGB only");
    const Resampler resampler = [&] {
        const ObjectLock lock(filter);
        return self(filter)->resampler;
    }();

    convert::ScaleParameters general{yuv, rgb};
    general.resampler = resampler;
    general.sameSize = true;
    return std::make_shared<convert::Scaler>(general);
}

} // namespace

static void gst_cl_yuv2rgb_class_init(GstClYuv2RgbClass *klass)
{
    GObjectClass *object = G_OBJECT_CLASS(klass);
    object->set_property = setProperty;
    object->get_property = getProperty;
    g_object_class_install_property(object, kResampler, newResamplerSpec());

    gst_element_class_set_static_metadata(
        GST_ELEMENT_CLASS(klass), "YUV to RGB converter", "Filter/Converter/Video",
        "Converts YUV to RGB with OpenCL or SIMD. Both give the same pixels", kElementAuthor);

    GstClVideoFilterClass &filter = klass->parent.parent;
    const Ref<GstCaps> sink(gst_caps_merge(yuvCaps().release(), rgbCaps().release()));
    gst_clvideo_filter_class_add_pads(&filter, sink.get(), rgbCaps().get());
    filter.passes_equal_caps = true;
    filter.describe = describe;
    filter.create_operation = createOperation;
    klass->parent.other_caps = otherCaps;
    klass->parent.choose_output = chooseOutput;
}

static void gst_cl_yuv2rgb_init(GstClYuv2Rgb *self)
{
    self->resampler = Resampler::Nearest;
    gst_base_transform_set_qos_enabled(GST_BASE_TRANSFORM(self), TRUE);
}
