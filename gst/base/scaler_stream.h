// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/passthrough.h"
#include "base/scaler.h"
#include "convert/scaler.h"

namespace clvideo {

// The properties of a GstClVideoScaler.
struct ScalerProperties {
    pipeline::ScaleMethod method = pipeline::ScaleMethod::Bilinear;
    std::optional<Rect> crop;
    Orientation orientation; // This comes from the direction or from the tag.
    bool followsTags = false;
    guint32 background = 0;

    bool leavePictureAlone() const { return !crop && orientation.isIdentity(); }
};

// The part of a GstClVideoScaler that belongs to the streaming thread. It keeps the caps, the
// operation and passthrough in step with the properties, so that no frame has new properties and
// old caps. A function that takes properties gets those of the negotiation in progress.
class ScalerStream {
public:
    explicit ScalerStream(GstClVideoScaler *element) : element_(element) {}

    // Says that upstream is sending new caps, so the last buffer says nothing about the next.
    void forgetInput();
    // The caps are plain.
    Ref<GstCaps> chooseOutput(const ScalerProperties &properties, const GstCaps *in,
                              const GstCaps *choices);
    // Says that the output has the input's own caps, without a choice.
    void keepInput(const GstCaps *in);

    // These serve the base classes' functions of the same names.
    bool beginCaps(const ScalerProperties &properties, GstCaps *in, GstCaps *out);
    void prepareInput(const ScalerProperties &properties, GstBuffer *input);
    std::shared_ptr<Operation> createOperation(const GstCaps *out) const;
    void beginFrame() const;
    void finishFrame(const Geometry &in, GstBuffer *input, GstBuffer *output);

    // Returns the map from the latest output to the input, as upstream's caps describe it.
    AffineMap toUpstream() const;

private:
    // What the output caps were chosen for.
    struct Basis {
        PictureShape shown;
        std::optional<Rect> crop{};
        bool transposed = false;
        bool swapsFields = false;
        bool sizeIsFixed = false;
    };

    const GstClVideoScalerClass &klass() const { return classOf<GstClVideoScalerClass>(element_); }
    GstClVideoFilter *filter() const { return &element_->parent.parent; }

    convert::ScaleSettings settingsFor(const ScalerProperties &properties, const PictureShape &in,
                                       const PictureShape &out) const;
    void updateTransform();
    bool changesNothing() const;
    bool needsNewCaps() const;
    void warnOfMissedCrop();
    Rect capsPicture() const;

    GstClVideoScaler *const element_;
    ScalerProperties properties_;
    Basis basis_;
    bool keepsCaps_ = false; // The next negotiation is only for the pools.
    // The first caps are chosen before the orientation tag is known, and bind nobody until then.
    bool hasSentFrames_ = false;

    // This group follows the caps. `input_` is empty if the frames can only pass through.
    std::optional<VideoFormat> input_;
    PictureShape inShape_;
    PictureShape outShape_;
    bool capsKeepBytes_ = false;
    bool passing_ = false;
    PassthroughGate gate_;

    // This group follows the latest buffer.
    std::optional<Rect> picture_;
    bool frameIsPlain_ = true;
    convert::ScaleSettings settings_;
    Transform transform_;
    std::optional<Rect> missedCrop_;
};

// Returns whether frames under these fixed caps can be read, and not only passed through.
bool canProcess(const GstCaps *caps);

} // namespace clvideo
