// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/scaler_stream.h"

#include "base/compat.h"
#include "base/messages.h"
#include "base/number_array.h"
#include "caps/caps_forms.h"
#include "caps/video_caps.h"
#include "caps/video_formats.h"
#include "metas/moved_metas.h"

namespace clvideo {
namespace {

Rect wholeOf(const PictureShape &shape)
{
    return {0, 0, shape.width, shape.height};
}

bool sameSize(const PictureShape &first, const PictureShape &second)
{
    return wholeOf(first) == wholeOf(second);
}

// Crop meta plays no part in this, because the caps are chosen before there is a buffer.
PictureShape shownShape(const PictureShape &in, const convert::Framing &framing)
{
    const Rect part = framing.cropped(wholeOf(in));
    if (framing.orientation.transposed)
        return {part.height, part.width, {in.aspect.denominator, in.aspect.numerator}};
    return {part.width, part.height, in.aspect};
}

void setFieldFlags(GstBuffer *output, const GstVideoInfo &in, const Transform &transform)
{
    if (transform.orientation.transposed) {
        GST_BUFFER_FLAG_UNSET(output, GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF |
                                          GST_VIDEO_BUFFER_FLAG_RFF |
                                          GST_VIDEO_BUFFER_FLAG_ONEFIELD);
    } else if (transform.swapsFields()) {
        if (GST_BUFFER_FLAG_IS_SET(output, GST_VIDEO_BUFFER_FLAG_TFF) ||
            GST_VIDEO_INFO_FIELD_ORDER(&in) == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST)
            GST_BUFFER_FLAG_UNSET(output, GST_VIDEO_BUFFER_FLAG_TFF);
        else
            GST_BUFFER_FLAG_SET(output, GST_VIDEO_BUFFER_FLAG_TFF);
    }
}

} // namespace

PictureShape shapeOf(const GstCaps *caps)
{
    const GstStructure *structure = gst_caps_get_structure(caps, 0);
    PictureShape shape;
    gst_structure_get_int(structure, "width", &shape.width);
    gst_structure_get_int(structure, "height", &shape.height);
    gst_structure_get_fraction(structure, "pixel-aspect-ratio", &shape.aspect.numerator,
                               &shape.aspect.denominator);
    // A source that knows no ratio, such as multifilesrc, takes the lowest one that we offer.
    if (shape.aspect.numerator <= 0 || shape.aspect.denominator == G_MAXINT)
        shape.aspect = {};
    return shape;
}

bool canProcess(const GstCaps *caps)
{
    const Ref<GstCaps> plain = wholeFramesOf(plainForm(mappableOf(caps).get()).get());
    return !gst_caps_is_empty(plain.get()) &&
           pixelFormatOf(formatInfoOf(plain.get())->format, Access::Read);
}

void ScalerStream::forgetInput()
{
    picture_.reset();
    frameIsPlain_ = true;
    keepsCaps_ = false;
}

convert::ScaleSettings ScalerStream::settingsFor(const ScalerProperties &properties,
                                                 const PictureShape &in,
                                                 const PictureShape &out) const
{
    convert::ScaleSettings settings;
    settings.framing.crop = properties.crop;
    settings.framing.orientation = properties.orientation;
    settings.framing.inAspect = in.aspect;
    settings.framing.outAspect = out.aspect;
    settings.background = properties.background;
    klass().complete_settings(element_, settings);
    return settings;
}

Ref<GstCaps> ScalerStream::chooseOutput(const ScalerProperties &properties, const GstCaps *in,
                                        const GstCaps *choices)
{
    Ref<GstCaps> current(gst_pad_get_current_caps(filter()->parent.srcpad));
    if (current)
        current = plainForm(current.get());
    if (std::exchange(keepsCaps_, false) && current &&
        gst_caps_can_intersect(current.get(), choices))
        return current;

    const PictureShape inShape = shapeOf(in);
    const Rect picture = picture_.value_or(wholeOf(inShape));
    convert::Framing framing = settingsFor(properties, inShape, {}).framing;
    // A crop that misses has no size of its own, so the output keeps the one that it had.
    if (framing.cropMisses(picture))
        framing.crop = basis_.crop;
    const PictureShape shown = shownShape(inShape, framing);
    OutputChoice choice = klass().choose_output(
        element_, {in, choices, hasSentFrames_ ? current.get() : nullptr, shown, picture, framing});
    if (!gst_caps_is_empty(choice.caps.get())) {
        const PictureShape out = klass().describe_output(element_, choice.caps.get()).shape;
        framing.outAspect = out.aspect;
        basis_ = {shown, framing.crop, framing.orientation.transposed,
                  framing.transform(picture, out.width, out.height).swapsFields(),
                  choice.sizeIsFixed};
    }
    return std::move(choice.caps);
}

void ScalerStream::keepInput(const GstCaps *in)
{
    keepsCaps_ = false;
    basis_ = {shapeOf(in)};
}

bool ScalerStream::beginCaps(const ScalerProperties &properties, GstCaps *in, GstCaps *out)
{
    properties_ = properties;
    input_.reset();
    gate_ = {};
    if (!canProcess(in))
        return passing_ = true;

    const Ref<GstCaps> plain = plainForm(in);
    input_.emplace(plain.get(), CropSizes::Any);
    inShape_ = shapeOf(plain.get());
    outShape_ = klass().describe_output(element_, plainForm(out).get()).shape;
    capsKeepBytes_ = klass().keeps_bytes && klass().keeps_bytes(in, out);
    updateTransform();
    // Downstream does not have these caps yet, so it cannot say whether it takes other frames.
    return passing_ = frameIsPlain_ && changesNothing();
}

void ScalerStream::prepareInput(const ScalerProperties &properties, GstBuffer *input)
{
    GstBaseTransform *base = &filter()->parent;
    const bool newKernels = properties.method != properties_.method ||
                            properties.orientation.transposed != properties_.orientation.transposed;
    // Upstream must draw its overlays itself while the picture is turned.
    if (properties.orientation.isIdentity() != properties_.orientation.isIdentity())
        gst_base_transform_reconfigure_sink(base);
    properties_ = properties;
    if (newKernels)
        gst_clvideo_filter_reconfigure(filter());
    if (!input_) {
        // That negotiation fails, and says why.
        if (passing_ && !properties.leavePictureAlone())
            gst_base_transform_reconfigure_src(base);
        return;
    }

    const BufferLayout layout = input_->layoutOf(input);
    // Metas count the rows of the frame, even if a buffer holds only one field.
    const bool oneField = compat::holdsOneField(input_->info());
    if (layout.defect.empty() && !oneField)
        picture_ = layout.geometry.picture;
    frameIsPlain_ = isPlainFrame(layout, *input_, input);
    updateTransform();
    warnOfMissedCrop();

    const bool newCaps = needsNewCaps() || (oneField && !properties.leavePictureAlone());
    if (newCaps)
        gst_base_transform_reconfigure_src(base);
    else
        hasSentFrames_ = true;
    const bool passes =
        changesNothing() && gate_.admits(base->srcpad, layout, *input_, input, passing_);
    if (passes != passing_) {
        keepsCaps_ = !newCaps && !gst_pad_needs_reconfigure(base->srcpad);
        gst_clvideo_filter_set_passthrough(filter(), passes);
        passing_ = passes;
    }
}

void ScalerStream::updateTransform()
{
    settings_ = settingsFor(properties_, inShape_, outShape_);
    transform_ = settings_.framing.transform(picture_.value_or(wholeOf(inShape_)), outShape_.width,
                                             outShape_.height);
}

// Crop meta is left out of this, because downstream may want to apply it.
bool ScalerStream::changesNothing() const
{
    if (!capsKeepBytes_)
        return false;
    const convert::Framing &framing = settings_.framing;
    const Rect whole = wholeOf(inShape_);
    const Rect picture = picture_.value_or(whole);
    return !framing.cropMisses(picture) && framing.cropped(picture) == picture &&
           framing.transform(whole, whole.width, whole.height) == Transform{whole, whole};
}

bool ScalerStream::needsNewCaps() const
{
    if (properties_.orientation.transposed != basis_.transposed)
        return true;
    if (transform_.destination.empty())
        return false;
    const bool namesFieldOrder =
        GST_VIDEO_INFO_FIELD_ORDER(&input_->info()) != GST_VIDEO_FIELD_ORDER_UNKNOWN;
    return (namesFieldOrder && transform_.swapsFields() != basis_.swapsFields) ||
           (!basis_.sizeIsFixed &&
            !sameSize(shownShape(inShape_, settings_.framing), basis_.shown));
}

void ScalerStream::warnOfMissedCrop()
{
    const Rect picture = picture_.value_or(wholeOf(inShape_));
    const std::optional<Rect> missed =
        settings_.framing.cropMisses(picture) ? properties_.crop : std::nullopt;
    if (std::exchange(missedCrop_, missed) == missed || !missed)
        return;
    postWarning(element_, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
                missedCropText(*missed, picture));
}

std::shared_ptr<Operation> ScalerStream::createOperation(const GstCaps *out) const
{
    if (!input_)
        throw std::invalid_argument("Frames under these caps can only pass through");
    const ScalerOutput output = klass().describe_output(element_, out);
    convert::ScaleParameters parameters{input_->type(Access::Read), output.type};
    parameters.method = properties_.method;
    parameters.resampler = output.resampler;
    parameters.transposed = properties_.orientation.transposed;
    parameters.sameSize = sameSize(inShape_, output.shape) ||
                          sameSize(shownShape(inShape_, settings_.framing), output.shape);
    parameters.tensor = output.tensor;
    return std::make_shared<convert::Scaler>(parameters, settings_);
}

void ScalerStream::beginFrame() const
{
    Operation &operation = *gst_clvideo_filter_get_stream(filter()).config().operation;
    static_cast<convert::Scaler &>(operation).setSettings(settings_);
}

void ScalerStream::finishFrame(const Geometry &in, GstBuffer *input, GstBuffer *output)
{
    if (in.interlaced)
        setFieldFlags(output, input_->info(), transform_);
    const Rect stored{0, 0, in.width, std::max(in.height, inShape_.height)};
    moveMetas(input, output, {transform_, stored, wholeOf(outShape_), capsPicture()});
    if (klass().finish_output)
        klass().finish_output(element_, output, transform_, in.picture);
}

// Crop meta of the caps' size is what the caps describe. With any other, they describe it all.
Rect ScalerStream::capsPicture() const
{
    const bool described =
        picture_ && picture_->width == inShape_.width && picture_->height == inShape_.height;
    return described ? *picture_ : wholeOf(inShape_);
}

AffineMap ScalerStream::toUpstream() const
{
    if (passing_ || !input_)
        return {};
    AffineMap map = transform_.toInput();
    map.c -= capsPicture().x;
    map.f -= capsPicture().y;
    return map;
}

} // namespace clvideo
