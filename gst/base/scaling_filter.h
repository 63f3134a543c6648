// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/filter.h"
#include "base/orientation.h"
#include "base/passthrough.h"
#include "base/scale_properties.h"
#include "base/warp_properties.h"
#include "caps/scale_caps.h"

namespace clvideo {

struct ScalingSettings {
    chain::ScaleMethod method = chain::ScaleMethod::Auto;
    chain::ChromaResampler resampler = chain::ChromaResampler::Nearest;
    ColorManagement management = ColorManagement::Auto;
    Fit fit = Fit::Borders;
    double coverFraction = 1;
    guint32 background = 0xff000000;
    std::optional<Rect> crop;
    GstVideoOrientationMethod direction = GST_VIDEO_ORIENTATION_IDENTITY;
    Orientation tagged; // This is what the stream's tags ask for.

    bool followsTags() const { return direction == GST_VIDEO_ORIENTATION_AUTO; }
    Orientation orientation() const { return followsTags() ? tagged : orientationOf(direction); }
};

// What a convert::Scaler makes under some caps.
struct ScaledOutput {
    std::unique_ptr<BufferFormat> format;
    VideoType type;
    PictureShape shape;
    ColorSpace space{};
    bool progressive = true;
    std::optional<chain::TensorType> tensor{};
    chain::Normalization normalization{};
    int slots = 0; // This is 0 unless the output is a batch.
};

// A filter that converts, warps, crops, turns and scales video of any format, with a
// convert::Scaler. Its input is readableCaps(). A subclass says what the output is, which need not
// be video.
class ScalingFilter : public Filter {
public:
    // For viewing, buffers pass through while nothing would change their bytes.
    ScalingFilter(GstElement *element, Purpose purpose, const ScalingSettings &defaults);

    // Adds `method`, `color-management`, `crop`, `video-direction` and `background-color`, and the
    // signal `map-to-input`. Returns the means to add properties for the other settings.
    static Properties<ScalingSettings> initClass(GstElementClass *klass,
                                                 const ScalingSettings &defaults);

    // Adds the properties of a warp.
    static void initWarp(GstElementClass *klass);

    // Returns null unless the element is a ScalingFilter.
    static const ScalingFilter *find(GstElement *element);
    // Returns how many pictures a buffer from this element has. Any thread may call it.
    size_t slotsIn(GstBuffer *buffer) const;
    // Maps a point of a buffer that comes from this element to its input's picture. Returns nothing
    // if the point has no source. Any thread may call it.
    std::optional<Point> sourceOf(GstBuffer *buffer, guint slot, Point point) const;

    Ref<GstCaps> otherCaps(GstPadDirection direction, GstCaps *caps) const final;
    Ref<GstCaps> chooseOutput(GstCaps *in, GstCaps *choices) final;
    std::unique_ptr<Configuration> configure(const Link &link) const final;
    std::unique_ptr<BufferFormat> describeInput(const GstCaps *caps) const final;
    Renewal inspect(const Configuration &current, GstBuffer *input) override;
    Ref<GstBuffer> finish(const FinishedFrame &frame, Ref<GstBuffer> output) override;
    void noteEvent(Ref<GstEvent> &event) final;
    bool start() override;
    void stop() final;
    void addStats(GstStructure *stats) const override;

protected:
    // The first two are otherCaps() and chooseOutput() for plain caps that can be processed.
    virtual Ref<GstCaps> otherPlainCaps(GstPadDirection direction, const GstCaps *caps,
                                        const Framing &framing) const = 0;
    virtual OutputChoice choosePlainOutput(const OutputRequest &request) = 0;
    virtual ScaledOutput describeOutput(const GstCaps *out) const = 0;

    // Builds the kernels of a warp even before any of its properties is set.
    void expectWarp();
    bool warps() const { return warp_.settings()->warps(); }

    // Returns the maps that finish() has given to a buffer, or null.
    const std::vector<PictureMap> *mapsOn(GstBuffer *buffer) const;
    // Returns the number of slots, or 0 if the output is no batch.
    static size_t slotsOf(const Configuration &configuration);
    // These two are for a batch, and their rectangles count from the corner of the input's picture.
    // The first returns what `crop` leaves of that picture.
    static Rect croppedArea(const Configuration &configuration, const Rect &picture);
    // Shows each part in a slot of the next output, as `crop` would. The other slots are spare.
    static void fillSlots(const Configuration &configuration, const std::vector<Rect> &parts);

private:
    struct Scaling;

    // What the output caps were chosen for.
    struct Basis {
        PictureShape shown;
        ColorManagement management = ColorManagement::Auto;
        std::optional<Rect> crop{};
        bool transposed = false;
        bool warps = false;
        bool swapsFields = false;
        bool sizeIsFixed = false;
    };

    // What the streaming thread has seen since the element started.
    struct History {
        OrientationTags tags;
        Basis basis;
        bool keepsCaps = false; // The next negotiation is only for the pools.
        // The first caps are chosen before the orientation tag is known, and bind nobody until
        // then.
        bool hasSentFrames = false;
        MissedCropWarning missedCrop;

        // These describe the latest buffer.
        std::optional<Rect> picture;
        bool frameIsPlain = true;
        bool passes = false;
    };

    // These two give the settings that this thread holds. The first has no shapes and no warp.
    Framing plainFraming() const;
    bool mayPassAnything() const;
    // Returns the stream's framing for the latest picture. `out` is null while it is not known.
    Framing framingFor(const PictureShape &in, const PictureShape *out, bool sizeIsFixed) const;
    Ref<GstCaps> chooseScaledOutput(const GstCaps *in, const GstCaps *choices);
    bool changesNothing(const Scaling &scaling, const Framing &framing) const;
    bool needsNewCaps(const Scaling &scaling, const Framing &framing, const Rect &picture) const;
    void followTags();

    Latched<ScalingSettings> settings_{core().latch()};
    WarpProperties warp_{core().latch()};
    const uint64_t id_; // It marks this element's metas.
    History seen_;
    mutable Synchronized<PictureMap> lastMap_; // This is for `stats`.
};

// Returns the type for a subclass of ScalingFilter.
template <typename Subclass>
GType scalingFilterType(const char *name)
{
    static const GType type = [&] {
        const GInterfaceInfo noMethods{};
        g_type_add_interface_static(filterType<Subclass>(name), GST_TYPE_VIDEO_DIRECTION,
                                    &noMethods);
        return filterType<Subclass>(name);
    }();
    return type;
}

} // namespace clvideo
