// SPDX-License-Identifier: LGPL-2.1-or-later
// The base of elements that convert, crop, turn and scale video of any format. It has the
// properties `method`, `crop`, `video-direction` and `background-color`, and runs a
// convert::Scaler. Metas follow the picture, and navigation events are mapped back. The output need
// not be video.
//
// A subclass adds its pads, with readableCaps() of caps/video_formats.h as the input, and sets the
// converter's other_caps. If it overrides the filter's describe or update_caps_settings, it chains
// up: describe knows every video/x-raw format.
#pragma once

#include "base/converter.h"
#include "convert/scale_parameters.h"

namespace clvideo {

struct ScalerState;

struct PictureShape {
    int width = 0;
    int height = 0;
    convert::PixelAspect aspect{};
};

// What a subclass chooses its output caps from. The caps are plain.
struct OutputRequest {
    const GstCaps *in;
    const GstCaps *choices;   // Downstream allows these.
    const GstCaps *current;   // The frames so far have had these caps. Null at first.
    PictureShape shown;       // This is the input after the crop and the turn.
    Rect picture;             // This is the latest picture's place in its stored frame.
    convert::Framing framing; // Its output aspect is not known yet.
};

struct OutputChoice {
    Ref<GstCaps> caps; // These are fixed, or empty if none of the choices will do.
    // If the size does not follow the input's, a new crop renegotiates nothing.
    bool sizeIsFixed = false;
};

// What the Scaler makes under some caps.
struct ScalerOutput {
    convert::VideoType type;
    PictureShape shape;
    std::optional<pipeline::TensorType> tensor{};
    convert::Resampler resampler = convert::Resampler::Nearest;
};

// Returns the shape that fixed video caps give. Pixels are square unless the caps say otherwise.
PictureShape shapeOf(const GstCaps *caps);

} // namespace clvideo

struct GstClVideoScaler {
    GstClVideoConverter parent;
    clvideo::ScalerState *state;
};

// These functions may throw. They are called on the streaming thread, without the object lock.
struct GstClVideoScalerClass {
    GstClVideoConverterClass parent;

    clvideo::OutputChoice (*choose_output)(GstClVideoScaler *scaler,
                                           const clvideo::OutputRequest &request);
    // If a property changes the answer for the same caps, call gst_clvideo_filter_reconfigure().
    clvideo::ScalerOutput (*describe_output)(GstClVideoScaler *scaler, const GstCaps *out);
    // Sets the fit, and the normalization if there is one. This is called for every frame.
    void (*complete_settings)(GstClVideoScaler *scaler, clvideo::convert::ScaleSettings &settings);

    // This optional function sees each finished output buffer, which is writable. The transform's
    // source counts from the corner of the stored input, and `picture` is what crop meta leaves.
    void (*finish_output)(GstClVideoScaler *scaler, GstBuffer *output,
                          const clvideo::Transform &transform, const clvideo::Rect &picture);

    // This optional function returns whether a frame has the same bytes under both caps, which
    // are not plain. If so, buffers pass through while there is nothing to crop or turn.
    bool (*keeps_bytes)(const GstCaps *in, const GstCaps *out);
};

GType gst_clvideo_scaler_get_type();

// Installs `background-color` with this default. Each subclass calls it from its class_init. The
// property then belongs to the subclass, whose set_property and get_property must chain up for an
// id that is not their own.
void gst_clvideo_scaler_class_set_background(GstClVideoScalerClass *klass, guint32 argb);

// Returns the crop and the orientation that the negotiation in progress works with.
clvideo::convert::Framing gst_clvideo_scaler_get_framing(GstClVideoScaler *scaler);
