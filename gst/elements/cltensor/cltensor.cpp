// SPDX-License-Identifier: LGPL-2.1-or-later
// cltensor: a neural network's input from a video frame. See docs/cltensor.md.
#include "base/scaling_filter.h"
#include "base/synchronized.h"
#include "caps/caps_forms.h"
#include "caps/video_caps.h"
#include "caps/video_formats.h"
#include "elements/cltensor/tensor_caps.h"
#include "elements/cltensor/tensor_meta.h"
#include "elements/cltensor/tensor_properties.h"
#include "elements/elements.h"

namespace clvideo {
namespace {

// Detectors were trained on upright pictures that were scaled and padded in this way.
ScalingSettings detectorDefaults()
{
    ScalingSettings settings;
    settings.method = chain::ScaleMethod::Bilinear;
    settings.fit = Fit::Letterbox;
    settings.background = 0xff727272;
    settings.direction = GST_VIDEO_ORIENTATION_AUTO;
    return settings;
}

class Tensor final : public ScalingFilter {
public:
    explicit Tensor(GstElement *element)
        : ScalingFilter(element, Purpose::Analysis, detectorDefaults())
    {
    }

    static void initClass(GstElementClass *klass)
    {
        gst_element_class_set_static_metadata(
            klass, "Tensor maker", "Filter/Converter/Video/Scaler/Tensor",
            "Crops, scales, pads and normalises video into a neural network's input, with OpenCL "
            "or SIMD",
            kElementAuthor);
        addPads(klass, readableCaps(), tensorSourceCaps());
        addTensorProperties(propertiesOf(klass, &Tensor::tensor_),
                            ScalingFilter::initClass(klass, detectorDefaults()));
        initWarp(klass);
    }

    bool start() override
    {
        lastToInput_.edit([](std::optional<AffineMap> &map) { map.reset(); });
        return ScalingFilter::start();
    }

    Renewal inspect(const Configuration &current, GstBuffer *input) override
    {
        Renewal renewal = ScalingFilter::inspect(current, input);
        renewal.caps = renewal.caps || !(chosenFor_ == *tensor_);
        return renewal;
    }

    Ref<GstBuffer> finish(const FinishedFrame &frame, Ref<GstBuffer> output) override
    {
        std::optional<AffineMap> toInput = frame.move->affine();
        if (toInput) {
            toInput->c -= frame.layout.geometry.picture.x;
            toInput->f -= frame.layout.geometry.picture.y;
        }
        addTensorMeta(output.get(), toInput);
        lastToInput_.edit([&](std::optional<AffineMap> &map) { map = toInput; });
        return ScalingFilter::finish(frame, std::move(output));
    }

    void addStats(GstStructure *stats) const override
    {
        ScalingFilter::addStats(stats);
        if (const std::optional<AffineMap> map = lastToInput_.get())
            setNumbers(stats, "to-input",
                       std::array{map->a, map->b, map->c, map->d, map->e, map->f});
    }

private:
    Ref<GstCaps> otherPlainCaps(GstPadDirection direction, const GstCaps *caps,
                                const Framing & /*framing*/) const override
    {
        if (direction == GST_PAD_SINK)
            return withFrameRatesOf(wholeFramesOf(caps).get(), tensorSourceCaps().get());
        return withFrameRatesOf(caps, readableCaps().get());
    }

    OutputChoice choosePlainOutput(const OutputRequest &offer) override
    {
        // Caps that lack dimensions look fixed, so GstBaseTransform has not asked downstream.
        const Ref<GstCaps> ours(gst_caps_copy(offer.choices));
        const Ref<GstCaps> allowed(gst_pad_peer_query_caps(transform()->srcpad, ours.get()));
        Ref<GstCaps> choices = intersect(allowed.get(), ours.get());
        if (gst_caps_is_empty(choices.get()))
            return {std::move(choices)};

        TensorChoice choice =
            chooseTensorCaps(choices.get(), *tensor_, {offer.shown.width, offer.shown.height});
        chosenFor_ = *tensor_;
        const chain::TensorType type = tensorShapeOf(choice.caps.get(), chosenFor_).type;
        tensor_.edit([&](TensorSettings &tensor) { tensor.negotiated = type; });
        return {std::move(choice.caps), choice.sizeIsFixed};
    }

    ScaledOutput describeOutput(const GstCaps *out) const override
    {
        const TensorShape shape = tensorShapeOf(out, chosenFor_);
        const Colorimetry fullRange{Matrix::Bt601, true};
        return {std::make_unique<TightFormat>(shape.geometry()),
                {findFormat(shape.videoFormat()), fullRange},
                {shape.width, shape.height},
                ColorSpace{},
                true,
                shape.type,
                tensor_->normalizationFor(shape.type)};
    }

    Latched<TensorSettings> tensor_{core().latch()};
    // The caps were chosen for this request. It says what they cannot, such as the channels' order.
    TensorRequest chosenFor_;
    Synchronized<std::optional<AffineMap>> lastToInput_;
};

} // namespace
} // namespace clvideo

GType gst_cl_tensor_get_type()
{
    return clvideo::scalingFilterType<clvideo::Tensor>("GstClTensor");
}
