// SPDX-License-Identifier: LGPL-2.1-or-later
// cldebayer: demosaics raw Bayer frames to RGB or YUV. See docs/cldebayer.md.
#include "core/converter.h"
#include "core/number_array.h"
#include "core/property.h"
#include "core/video_caps.h"
#include "core/video_format.h"
#include "debayer/demosaicer.h"
#include "elements/bayer_format.h"
#include "elements/elements.h"

#include <cmath>

using namespace clvideo;
using debayer::Gamma;
using debayer::Method;
using debayer::Pattern;
using debayer::Settings;

struct GstClDebayer {
    GstClVideoConverter parent;
    std::shared_ptr<debayer::Controls> controls;
    // The object lock guards these two.
    Method method;
    guint stride;
};

struct GstClDebayerClass {
    GstClVideoConverterClass parent;
};

G_DEFINE_TYPE(GstClDebayer, gst_cl_debayer, gst_clvideo_converter_get_type())

namespace {

enum Property : guint {
    kMethod = 1,
    kStride,
    kPattern,
    kBlackLevel,
    kWhiteLevel,
    kGainRed,
    kGainGreen,
    kGainBlue,
    kAwb,
    kColorMatrix,
    kGamma,
};

// The pattern property is 0 to use the pattern in the caps, and otherwise the Pattern plus 1.
constexpr gint patternValue(std::optional<Pattern> pattern)
{
    return pattern ? static_cast<gint>(*pattern) + 1 : 0;
}

GstClDebayer *self(gpointer object)
{
    return static_cast<GstClDebayer *>(object);
}

GType methodType()
{
    static constexpr GEnumValue kValues[] = {
        enumValue(Method::Bilinear, "bilinear", "The mean of the neighbours: fastest"),
        enumValue(Method::Malvar, "malvar", "Malvar-He-Cutler 5x5: sharper"),
        enumValue(Method::Directional, "directional", "Edge-directed: best quality"),
        {},
    };
    return enumType<Method>("GstClVideoDemosaicMethod", kValues);
}

GType patternType()
{
    static constexpr GEnumValue kValues[] = {
        enumValue(0, "caps", "Use the order in the caps"),
        enumValue(patternValue(Pattern::Rggb), "rggb", "Red at the top left"),
        enumValue(patternValue(Pattern::Grbg), "grbg", "Red at the top right"),
        enumValue(patternValue(Pattern::Gbrg), "gbrg", "Red at the bottom left"),
        enumValue(patternValue(Pattern::Bggr), "bggr", "Red at the bottom right"),
        {},
    };
    return enumType<Pattern>("GstClVideoBayerPattern", kValues);
}

GType gammaType()
{
    static constexpr GEnumValue kValues[] = {
        enumValue(Gamma::None, "none", "Linear"),
        enumValue(Gamma::Srgb, "srgb", "The sRGB curve"),
        enumValue(Gamma::Bt709, "bt709", "The BT.709 curve"),
        {},
    };
    return enumType<Gamma>("GstClVideoGamma", kValues);
}

void setMatrix(GstClDebayer *element, const GValue *value)
{
    const auto numbers = numbersIn(value);
    const auto inRange = [](double entry) { return std::abs(entry) <= debayer::kMaxMatrixEntry; };
    if (!numbers || numbers->size() != 9 ||
        !std::all_of(numbers->begin(), numbers->end(), inRange)) {
        gst_clvideo_filter_warn(
            &element->parent.parent,
            "color-matrix takes nine numbers from -16 to 16, row by row. These " +
                std::to_string(gst_value_array_get_size(value)) + " values are ignored");
        return;
    }
    element->controls->change([&](Settings &settings) {
        std::copy(numbers->begin(), numbers->end(), settings.matrix.begin());
    });
}

// Returns false for an id that is not one of the Settings.
bool setSetting(Settings &settings, guint id, const GValue *value)
{
    switch (id) {
    case kPattern:
        settings.pattern.reset();
        if (const gint pattern = g_value_get_enum(value))
            settings.pattern = static_cast<Pattern>(pattern - 1);
        break;
    case kBlackLevel:
        settings.blackLevel = g_value_get_uint(value);
        break;
    case kWhiteLevel:
        settings.whiteLevel = g_value_get_uint(value);
        break;
    case kAwb:
        settings.autoWhiteBalance = g_value_get_boolean(value);
        break;
    case kGamma:
        settings.gamma = static_cast<Gamma>(g_value_get_enum(value));
        break;
    case kGainRed:
    case kGainGreen:
    case kGainBlue:
        settings.gains[id - kGainRed] = g_value_get_double(value);
        break;
    default:
        return false;
    }
    return true;
}

void setProperty(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    GstClDebayer *element = self(object);
    if (id == kColorMatrix) {
        guarded(object, [&] { setMatrix(element, value); });
    } else if (id == kMethod || id == kStride) {
        const ObjectLock lock(object);
        if (id == kMethod ? change(element->method, g_value_get_enum(value))
                          : change(element->stride, g_value_get_uint(value)))
            gst_clvideo_filter_reconfigure(&element->parent.parent);
    } else {
        element->controls->change([&](Settings &settings) {
            if (!setSetting(settings, id, value))
                G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
        });
    }
}

void getProperty(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    const Settings settings = self(object)->controls->settings();
    const ObjectLock lock(object);
    switch (id) {
    case kMethod:
        g_value_set_enum(value, static_cast<gint>(self(object)->method));
        break;
    case kStride:
        g_value_set_uint(value, self(object)->stride);
        break;
    case kPattern:
        g_value_set_enum(value, patternValue(settings.pattern));
        break;
    case kBlackLevel:
        g_value_set_uint(value, settings.blackLevel);
        break;
    case kWhiteLevel:
        g_value_set_uint(value, settings.whiteLevel);
        break;
    case kAwb:
        g_value_set_boolean(value, settings.autoWhiteBalance);
        break;
    case kColorMatrix:
        appendNumbers(value, settings.matrix);
        break;
    case kGamma:
        g_value_set_enum(value, static_cast<gint>(settings.gamma));
        break;
    case kGainRed:
    case kGainGreen:
    case kGainBlue:
        g_value_set_double(value, settings.gains[id - kGainRed]);
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
    }
}

void installProperties(GObjectClass *klass)
{
    const auto install = [&](guint id, GParamSpec *spec) {
        g_object_class_install_property(klass, id, spec);
    };
    const auto gain = [](const char *name, const char *nick) {
        return g_param_spec_double(name, nick, "Multiplies this colour, above the black level", 0,
                                   debayer::kMaxGain, 1,
                                   paramFlags(kAnyState | GST_PARAM_CONTROLLABLE));
    };
    install(kMethod, g_param_spec_enum("method", "Method", "How missing colours are interpolated",
                                       methodType(), 0, kAnyState));
    install(kStride, g_param_spec_uint("stride", "Stride", "Bytes per input row (0 = automatic)", 0,
                                       G_MAXINT, 0, kAnyState));
    install(kPattern, g_param_spec_enum("pattern", "Pattern",
                                        "Overrules the colour order in the caps, for a sensor "
                                        "whose order changes when the image is flipped",
                                        patternType(), 0, kAnyState));
    install(kBlackLevel, g_param_spec_uint("black-level", "Black level", "The input value of black",
                                           0, G_MAXUINT16, 0, kAnyState));
    install(kWhiteLevel,
            g_param_spec_uint("white-level", "White level",
                              "The input value of full scale (0 = the largest sample value)", 0,
                              G_MAXUINT16, 0, kAnyState));
    install(kGainRed, gain("gain-red", "Red gain"));
    install(kGainGreen, gain("gain-green", "Green gain"));
    install(kGainBlue, gain("gain-blue", "Blue gain"));
    install(kAwb,
            g_param_spec_boolean("awb", "Automatic white balance",
                                 "Find the red and blue gains from the picture", FALSE, kAnyState));
    // There is no element spec, because GStreamer 1.14 would then refuse integers.
    install(kColorMatrix,
            gst_param_spec_array("color-matrix", "Colour matrix",
                                 "Nine numbers, row by row, from sensor RGB to output RGB", nullptr,
                                 kAnyState));
    install(kGamma, g_param_spec_enum("gamma", "Gamma", "The transfer curve, which is applied last",
                                      gammaType(), 0, kAnyState));
}

void finalize(GObject *object)
{
    std::destroy_at(&self(object)->controls);
    G_OBJECT_CLASS(gst_cl_debayer_parent_class)->finalize(object);
}

gboolean start(GstBaseTransform *transform)
{
    self(transform)->controls->setInUse({});
    return GST_BASE_TRANSFORM_CLASS(gst_cl_debayer_parent_class)->start(transform);
}

Ref<GstCaps> outputCaps()
{
    FormatNames names = rgbFamilyNames();
    names.insert(names.end(), {"NV12", "I420", "GRAY8"});
    Ref<GstCaps> caps = templateCaps("video/x-raw", names, 2);

    // Only at the very largest size does a frame of ARGB64 reach 2 GiB.
    for (const char *shorter : {"height", "width"}) {
        Ref<GstCaps> deep = templateCaps("video/x-raw", {kArgb64.name}, 2);
        gst_caps_set_simple(deep.get(), shorter, GST_TYPE_INT_RANGE, 2, kMaxDimension - 1, nullptr);
        gst_caps_append(caps.get(), deep.release());
    }
    return caps;
}

Ref<GstCaps> otherCaps(GstClVideoFilter * /*filter*/, GstPadDirection direction,
                       const GstCaps *caps)
{
    return withFormatsOf(caps,
                         (direction == GST_PAD_SINK ? outputCaps() : BayerFormat::allCaps()).get());
}

Ref<GstCaps> chooseOutput(const GstCaps * /*in*/, const GstCaps *choices)
{
    const Ref<GstCaps> yuvCaps = templateCaps("video/x-raw", {"NV12", "I420"});
    Ref<GstCaps> out = fixatePreferringRgb(choices);
    // Our RGB has full range, so downstream gets YUV if it asks for limited range and allows YUV.
    if (statesLimitedRange(out.get()) && gst_caps_can_intersect(choices, yuvCaps.get())) {
        out.reset(gst_caps_fixate(gst_caps_intersect_full(
            const_cast<GstCaps *>(choices), yuvCaps.get(), GST_CAPS_INTERSECT_FIRST)));
    }
    if (VideoFormat(out.get()).pixels().hasChroma())
        labelYuv(out.get());
    return out;
}

std::unique_ptr<BufferFormat> describe(GstClVideoFilter *filter, const GstCaps *caps)
{
    if (gst_structure_has_name(gst_caps_get_structure(caps, 0), "video/x-raw"))
        return std::make_unique<VideoFormat>(caps);
    const ObjectLock lock(filter);
    return std::make_unique<BayerFormat>(caps, self(filter)->stride);
}

std::shared_ptr<Operation> createOperation(GstClVideoFilter *filter, const GstCaps *in,
                                           const GstCaps *out)
{
    const BayerFormat input(in, 0);
    const VideoFormat output(out);
    debayer::Parameters parameters;
    parameters.in = &input.raw();
    parameters.pattern = input.pattern();
    parameters.out = &output.pixels();
    if (parameters.out->hasChroma()) {
        parameters.colorimetry = colorimetryOf(out);
    } else {
        requireFullRange(out);
        parameters.colorimetry = {Matrix::Bt601, true};
    }

    const ObjectLock lock(filter);
    parameters.method = self(filter)->method;
    return std::make_shared<debayer::Demosaicer>(parameters, self(filter)->controls);
}

void addStats(GstClVideoFilter *filter, GstStructure *stats)
{
    const debayer::Controls::InUse inUse = self(filter)->controls->inUse();
    gst_structure_set(stats, "stride", G_TYPE_UINT, static_cast<guint>(inUse.stride), "gain-red",
                      G_TYPE_DOUBLE, inUse.gains[debayer::kRed], "gain-blue", G_TYPE_DOUBLE,
                      inUse.gains[debayer::kBlue], nullptr);
}

} // namespace

static void gst_cl_debayer_class_init(GstClDebayerClass *klass)
{
    GObjectClass *object = G_OBJECT_CLASS(klass);
    object->set_property = setProperty;
    object->get_property = getProperty;
    object->finalize = finalize;
    installProperties(object);

    gst_element_class_set_static_metadata(
        GST_ELEMENT_CLASS(klass), "Bayer demosaicer", "Filter/Converter/Video",
        "Demosaics raw Bayer frames to RGB or YUV, with OpenCL or SIMD. The number in an input "
        "format's name is the bits in a sample. With le or be, as in 12le, each sample is a 16-bit "
        "word. 10m and 12m are MIPI CSI-2 packed, 12p is GenICam 12p, and 12sp is GigE Vision "
        "12Packed",
        kElementAuthor);

    GstClVideoFilterClass &filter = klass->parent.parent;
    gst_clvideo_filter_class_add_pads(&filter, BayerFormat::allCaps().get(), outputCaps().get());
    filter.parent.start = start;
    filter.describe = describe;
    filter.create_operation = createOperation;
    klass->parent.other_caps = otherCaps;
    klass->parent.choose_output = chooseOutput;
    filter.add_stats = addStats;
}

static void gst_cl_debayer_init(GstClDebayer *self)
{
    new (&self->controls) std::shared_ptr(std::make_shared<debayer::Controls>());
    self->method = Method::Bilinear;
    gst_base_transform_set_qos_enabled(GST_BASE_TRANSFORM(self), TRUE);
}
