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

bool batches(const TensorRequest &request)
{
    return request.source != TensorSource::Frame;
}

// Returns the shape that the input gives, where nobody asks for another.
TensorShape naturalShape(const TensorRequest &request, const OutputRequest &offer)
{
    TensorShape shape{offer.shown.width, offer.shown.height};
    if (request.source != TensorSource::Tiles)
        return shape;
    // Tiles count before the turn, and this size is after it.
    convert::Tiling tiling = request.tiling;
    if (offer.framing.orientation.transposed)
        std::swap(tiling.columns, tiling.rows);
    const Size tile = tiling.tileSize({shape.width, shape.height});
    shape.width = tile.width;
    shape.height = tile.height;
    shape.batch = std::min(tiling.count(), kMaxBatch);
    return shape;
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
                            propertiesOf(klass, &Tensor::regions_),
                            ScalingFilter::initClass(klass, detectorDefaults()));
        initWarp(klass);
    }

    bool start() override
    {
        lastToInput_.set({});
        warnedOfRegions_ = false;
        return ScalingFilter::start();
    }

    Renewal inspect(const Configuration &current, GstBuffer *input) override
    {
        const Renewal renewal = ScalingFilter::inspect(current, input);
        // The negotiation says why a warp and a batch do not go together.
        if (!(chosenFor_ == *tensor_) || (batches(*tensor_) && warps()))
            return {true};
        return renewal;
    }

    size_t countOutputs(const Configuration &current, GstBuffer *input, const Geometry &in) override
    {
        const size_t batch = slotsOf(current);
        if (batch == 0) {
            slots_.assign(1, {});
            return 1;
        }
        const Rect area = croppedArea(current, in.picture);
        slots_ = chosenFor_.source == TensorSource::Tiles
                     ? tileSlots(chosenFor_.tiling, area)
                     : regionSlots(*regions_, input, in.picture, area);
        if (slots_.size() > kMaxRegions && !std::exchange(warnedOfRegions_, true)) {
            core().warn("A frame has " + std::to_string(slots_.size()) +
                        " regions. Only the first " + std::to_string(kMaxRegions) +
                        " of each frame are taken");
        }
        slots_.resize(std::min(slots_.size(), kMaxRegions));
        return divideUp(slots_.size(), batch);
    }

    void beginOutput(const Configuration &current, const BufferFrame & /*input*/,
                     size_t index) override
    {
        const size_t batch = slotsOf(current);
        firstSlot_ = index * batch;
        if (batch == 0)
            return;
        std::vector<Rect> parts;
        for (size_t slot = firstSlot_; slot < std::min(firstSlot_ + batch, slots_.size()); slot++)
            parts.push_back(slots_[slot].box);
        fillSlots(current, parts);
    }

    Ref<GstBuffer> finish(const FinishedFrame &frame, Ref<GstBuffer> output) override
    {
        output = ScalingFilter::finish(frame, std::move(output));
        const std::vector<PictureMap> &maps = *mapsOn(output.get());
        addTensorMeta(output.get(), maps, &slots_[firstSlot_],
                      firstSlot_ + maps.size() == slots_.size());
        lastToInput_.set(maps.front().affine());
        return output;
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

        if (batches(*tensor_) && warps()) {
            throw std::invalid_argument("Regions and tiles cannot be combined with a warp. Put "
                                        "clwarp first, and give it the warp's properties");
        }
        TensorChoice choice =
            chooseTensorCaps(choices.get(), *tensor_, naturalShape(*tensor_, offer));
        chosenFor_ = *tensor_;
        const chain::TensorType type = tensorShapeOf(choice.caps.get(), chosenFor_).type;
        tensor_.edit([&](TensorSettings &tensor) { tensor.negotiated = type; });
        return {std::move(choice.caps), choice.sizeIsFixed};
    }

    ScaledOutput describeOutput(const GstCaps *out) const override
    {
        const TensorShape shape = tensorShapeOf(out, chosenFor_);
        const Colorimetry fullRange{Matrix::Bt601, true};
        const int slots = batches(chosenFor_) ? shape.batch : 0;
        const Geometry slot = shape.slotGeometry();
        return {std::make_unique<TightFormat>(slots > 0 ? convert::batchOf(slot, slots) : slot),
                {findFormat(shape.videoFormat()), fullRange},
                {shape.width, shape.height},
                ColorSpace{},
                true,
                shape.type,
                tensor_->normalizationFor(shape.type),
                slots};
    }

    Latched<TensorSettings> tensor_{core().latch()};
    Latched<RegionSettings> regions_{core().latch()};
    // The caps were chosen for this request. It says what they cannot, such as the channels' order.
    TensorRequest chosenFor_;
    std::vector<FoundObject> slots_; // These are for all buffers of the latest frame.
    size_t firstSlot_ = 0;           // The latest buffer starts with this one.
    bool warnedOfRegions_ = false;
    Synchronized<std::optional<AffineMap>> lastToInput_;
};

} // namespace
} // namespace clvideo

GType gst_cl_tensor_get_type()
{
    return clvideo::scalingFilterType<clvideo::Tensor>("GstClTensor");
}
