// SPDX-License-Identifier: LGPL-2.1-or-later
// cltensor: a neural network's input from a video frame. See docs/cltensor.md.
#include "base/number_array.h"
#include "base/property.h"
#include "base/scaler.h"
#include "caps/caps_forms.h"
#include "caps/video_caps.h"
#include "caps/video_formats.h"
#include "elements/cltensor/tensor_caps.h"
#include "elements/cltensor/tensor_meta.h"
#include "elements/cltensor/tensor_properties.h"
#include "elements/elements.h"

using namespace clvideo;

namespace clvideo {

// The element's object lock guards all of this.
struct TensorState {
    TensorProperties properties;
    TensorRequest capsRequest; // Negotiation reads this copy: see update_caps_settings.
    // The caps were chosen for this request. It says what they cannot, such as the channels' order.
    TensorRequest chosenFor;
    pipeline::TensorType type = TensorShape().type; // The running operation makes this type.
    std::optional<AffineMap> lastToInput;
};

} // namespace clvideo

struct GstClTensor {
    GstClVideoScaler parent;
    TensorState state;
};

struct GstClTensorClass {
    GstClVideoScalerClass parent;
};

G_DEFINE_TYPE(GstClTensor, gst_cl_tensor, gst_clvideo_scaler_get_type())

namespace {

static_assert(std::is_trivially_destructible_v<TensorState>, "The element has no finalize");

constexpr guint32 kYoloGrey = 0xff727272;

TensorState &stateOf(gpointer object)
{
    return static_cast<GstClTensor *>(object)->state;
}

TensorState copyOfState(gpointer object)
{
    const ObjectLock lock(object);
    return stateOf(object);
}

const GstClVideoFilterClass &parentClass()
{
    return *static_cast<GstClVideoFilterClass *>(gst_cl_tensor_parent_class);
}

// Returns whether the property may change the caps.
bool storeProperty(GObject *object, guint id, const GValue *value)
{
    const ObjectLock lock(object);
    TensorProperties &properties = stateOf(object).properties;
    const TensorRequest before = properties.request;
    properties.set(id, value);
    return !(properties.request == before);
}

void setProperty(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    if (!TensorProperties::has(id)) {
        G_OBJECT_CLASS(gst_cl_tensor_parent_class)->set_property(object, id, value, spec);
        return;
    }
    guarded(object, [&] {
        try {
            if (storeProperty(object, id, value))
                gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(object));
        } catch (const std::invalid_argument &rule) {
            gst_clvideo_filter_warn(reinterpret_cast<GstClVideoFilter *>(object),
                                    std::string(rule.what()) + ". The new value is ignored");
        }
    });
}

void getProperty(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    if (!TensorProperties::has(id)) {
        G_OBJECT_CLASS(gst_cl_tensor_parent_class)->get_property(object, id, value, spec);
        return;
    }
    const TensorState state = copyOfState(object);
    state.properties.get(id, value, state.type);
}

gboolean start(GstBaseTransform *transform)
{
    {
        const ObjectLock lock(transform);
        stateOf(transform).lastToInput.reset();
    }
    return parentClass().parent.start(transform);
}

bool updateCapsSettings(GstClVideoFilter *filter)
{
    TensorState &state = stateOf(filter);
    const bool same =
        std::exchange(state.capsRequest, state.properties.request) == state.properties.request;
    return parentClass().update_caps_settings(filter) || !same;
}

Ref<GstCaps> otherCaps(GstClVideoFilter * /*filter*/, GstPadDirection direction,
                       const GstCaps *caps)
{
    if (direction == GST_PAD_SINK)
        return withFrameRatesOf(wholeFramesOf(caps).get(), tensorSourceCaps().get());
    return withFrameRatesOf(caps, readableCaps().get());
}

OutputChoice chooseOutput(GstClVideoScaler *scaler, const OutputRequest &offer)
{
    // Caps that lack dimensions look fixed, so GstBaseTransform has not asked downstream.
    const Ref<GstCaps> ours(gst_caps_copy(offer.choices));
    const Ref<GstCaps> allowed(
        gst_pad_peer_query_caps(GST_BASE_TRANSFORM_SRC_PAD(scaler), ours.get()));
    Ref<GstCaps> choices = intersect(allowed.get(), ours.get());
    if (gst_caps_is_empty(choices.get()))
        return {std::move(choices)};

    const TensorRequest request = copyOfState(scaler).capsRequest;
    TensorChoice choice =
        chooseTensorCaps(choices.get(), request, {offer.shown.width, offer.shown.height});
    // The caps may be the same as before, and then GStreamer does not set them again.
    const ObjectLock lock(scaler);
    if (!(std::exchange(stateOf(scaler).chosenFor, request) == request))
        gst_clvideo_filter_reconfigure(&scaler->parent.parent);
    return {std::move(choice.caps), choice.sizeIsFixed};
}

std::unique_ptr<BufferFormat> describe(GstClVideoFilter *filter, const GstCaps *caps)
{
    if (gst_structure_has_name(gst_caps_get_structure(caps, 0), "video/x-raw"))
        return parentClass().describe(filter, caps);
    return std::make_unique<TensorFormat>(tensorShapeOf(caps, copyOfState(filter).chosenFor));
}

ScalerOutput describeOutput(GstClVideoScaler *scaler, const GstCaps *out)
{
    const ObjectLock lock(scaler);
    const TensorShape shape = tensorShapeOf(out, stateOf(scaler).chosenFor);
    stateOf(scaler).type = shape.type;
    const Colorimetry fullRange{Matrix::Bt601, true};
    return {{findFormat(shape.videoFormat()), fullRange}, {shape.width, shape.height}, shape.type};
}

void completeSettings(GstClVideoScaler *scaler, convert::ScaleSettings &settings)
{
    const ObjectLock lock(scaler);
    const TensorState &state = stateOf(scaler);
    settings.framing.fit = state.properties.fit;
    settings.normalization = state.properties.normalizationFor(state.type);
}

void finishOutput(GstClVideoScaler *scaler, GstBuffer *output, const Transform &transform,
                  const Rect &picture)
{
    AffineMap toInput = transform.toInput();
    toInput.c -= picture.x;
    toInput.f -= picture.y;
    addTensorMeta(output, toInput);
    const ObjectLock lock(scaler);
    stateOf(scaler).lastToInput = toInput;
}

void addStats(GstClVideoFilter *filter, GstStructure *stats)
{
    const std::optional<AffineMap> &map = stateOf(filter).lastToInput;
    if (!map)
        return;
    GValue array = G_VALUE_INIT;
    appendNumbers(g_value_init(&array, GST_TYPE_ARRAY),
                  std::array{map->a, map->b, map->c, map->d, map->e, map->f});
    gst_structure_take_value(stats, "to-input", &array);
}

} // namespace

static void gst_cl_tensor_class_init(GstClTensorClass *klass)
{
    GObjectClass *object = G_OBJECT_CLASS(klass);
    object->set_property = setProperty;
    object->get_property = getProperty;
    TensorProperties::install(object);

    gst_element_class_set_static_metadata(
        GST_ELEMENT_CLASS(klass), "Tensor maker", "Filter/Converter/Video/Scaler/Tensor",
        "Crops, scales, pads and normalises video into a neural network's input, with OpenCL or "
        "SIMD",
        kElementAuthor);

    GstClVideoScalerClass &scaler = klass->parent;
    gst_clvideo_scaler_class_set_background(&scaler, kYoloGrey);
    scaler.choose_output = chooseOutput;
    scaler.describe_output = describeOutput;
    scaler.complete_settings = completeSettings;
    scaler.finish_output = finishOutput;
    scaler.parent.other_caps = otherCaps;

    GstClVideoFilterClass &filter = scaler.parent.parent;
    gst_clvideo_filter_class_add_pads(&filter, readableCaps().get(), tensorSourceCaps().get());
    filter.update_caps_settings = updateCapsSettings;
    filter.describe = describe;
    filter.add_stats = addStats;
    filter.needs_clean_frames = true;
    filter.parent.start = start;
}

static void gst_cl_tensor_init(GstClTensor *self)
{
    new (&self->state) TensorState();
    gst_base_transform_set_qos_enabled(GST_BASE_TRANSFORM(self), FALSE);
}
