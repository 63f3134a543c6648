// SPDX-License-Identifier: LGPL-2.1-or-later
// An element with one input and one output is a subclass of Filter. It says which caps it can make,
// and turns its settings and caps into a Configuration. One GstBaseTransform drives all filters: it
// negotiates, keeps the configuration in step with the properties, and runs the frames.
#pragma once

#include "base/element_core.h"
#include "base/messages.h"
#include "base/property.h"
#include "metas/picture_move.h"

#include <gst/base/gstbasetransform.h>

namespace clvideo {

// All that frames need under one pair of caps and one set of property values. It never changes, and
// replaces its predecessor whole or not at all. A filter may derive from it, to keep more in it.
struct Configuration {
    virtual ~Configuration() = default;

    // Returns how a picture with this geometry moves, for metas and navigation events. If there is
    // no result, they are passed on as they are.
    virtual std::optional<PictureMove> moveOf(const Geometry & /*in*/) const { return {}; }

    // If this is true, buffers go on untouched, and the other members may be null.
    bool passesThrough = false;
    std::unique_ptr<const BufferFormat> in;
    // If this is null, the operation makes no frame, and the input buffer goes on.
    std::unique_ptr<const BufferFormat> out;
    // With no `out`, this says that the operation's output is its input. If that is shared, the
    // output is a new frame with the same layout and metas.
    bool modifiesInput = false;
    // An operation that is taken over from the previous configuration keeps its kernels and times.
    std::shared_ptr<Operation> operation;
    // This optional function runs once the configuration is accepted. It gives the operation the
    // settings that compile nothing.
    std::function<void()> activate;
};

// What a filter makes a configuration for.
struct Link {
    // These are the fixed caps of the two pads, and the same in their plain forms.
    GstCaps *padIn;
    GstCaps *padOut;
    const GstCaps *in;
    const GstCaps *out;
    // If the caps are not new but for their HDR metadata, this is the configuration that they have
    // had so far.
    const Configuration *previous;

    // Returns that configuration's operation, or null.
    template <typename Subclass>
    std::shared_ptr<Subclass> previousOperation() const
    {
        return previous ? std::static_pointer_cast<Subclass>(previous->operation) : nullptr;
    }
};

// A frame that the operation has finished.
struct FinishedFrame {
    const Configuration &configuration;
    const BufferLayout &layout;             // This is the input's.
    GstBuffer *input;                       // This is null if the input goes on as the output.
    const std::optional<PictureMove> &move; // The metas have been moved by this.
    bool hadWork;                           // This is the result of Operation::beginFrame().
};

// The virtual functions may throw, which posts an error. Unless a comment says otherwise, they run
// on the streaming thread, where they read the stream's snapshot of the settings.
class Filter {
public:
    // Who the output is for. A viewer's late frames are dropped by default. Frames that are
    // analysed are not, and analyzers upstream leave their boxes undrawn: see
    // metas/waiting_boxes.h. They also leave them to a filter that draws boxes itself.
    enum class Purpose { Viewing, Analysis, Drawing };

    // What must be renewed before a buffer can be processed.
    struct Renewal {
        bool caps = false;
        // Ask for this only to start or to end passthrough. New settings or caps imply it.
        bool configuration = false;
    };

    Filter(GstElement *element, Purpose purpose);
    virtual ~Filter() = default;

    // Returns the filter of an element that filterType() has defined.
    template <typename Subclass = Filter>
    static Subclass &of(gpointer element);

    GstElement *element() const { return element_; }
    GstBaseTransform *transform() const { return GST_BASE_TRANSFORM_CAST(element_); }
    Purpose purpose() const { return purpose_; }
    ElementCore &core() { return core_; }
    const ElementCore &core() const { return core_; }

    // Returns the caps that the other pad can have, if the pad of this direction has `caps`, which
    // are within its template. Any thread calls it, so it reads settings by Latched::held().
    virtual Ref<GstCaps> otherCaps(GstPadDirection direction, GstCaps *caps) const = 0;
    // Returns fixed output caps for the fixed caps `in`, from among downstream's choices. If none
    // will do, it returns empty caps, or throws std::invalid_argument with the cause.
    virtual Ref<GstCaps> chooseOutput(GstCaps *in, GstCaps *choices) = 0;
    // This is called for new caps, and before a frame if any property has been set.
    virtual std::unique_ptr<Configuration> configure(const Link &link) const = 0;

    // The rest are optional.

    // Returns how buffers under these plain caps hold their frames. The default is a VideoFormat.
    virtual std::unique_ptr<BufferFormat> describeInput(const GstCaps *caps) const;
    // Sees each buffer first, with the new settings and the configuration so far. So no frame has
    // new properties and old caps.
    virtual Renewal inspect(const Configuration & /*current*/, GstBuffer * /*input*/) { return {}; }
    // Returns how many buffers to make from an input. If it is 0, a gap event goes out.
    virtual size_t countOutputs(const Configuration & /*current*/, GstBuffer * /*input*/,
                                const Geometry & /*in*/)
    {
        return 1;
    }
    // Comes before the operation makes each of them.
    virtual void beginOutput(const Configuration & /*current*/, const BufferFrame & /*input*/,
                             size_t /*index*/)
    {
    }
    // Returns the buffer to push. A buffer that the filter has made is writable.
    virtual Ref<GstBuffer> finish(const FinishedFrame & /*frame*/, Ref<GstBuffer> output)
    {
        return output;
    }
    // Has the last word in upstream's allocation query.
    virtual void amendProposal(GstQuery * /*query*/) const {}
    // Sees each event from upstream first, and may replace it.
    virtual void noteEvent(Ref<GstEvent> & /*event*/) {}

    // These run while there is no streaming thread. start() returns false after it posts an error.
    virtual bool start() { return true; }
    virtual void stop() {}
    // Adds fields to `stats`. Any thread calls it.
    virtual void addStats(GstStructure * /*stats*/) const {}

private:
    GstElement *const element_;
    const Purpose purpose_;
    ElementCore core_;
};

// Returns otherCaps() for the part of any caps that the pad's template allows.
Ref<GstCaps> capsAcross(const Filter &filter, GstPadDirection direction, GstCaps *caps);

// With these two, otherCaps() and chooseOutput() see only plain caps. They handle the forms for
// dmabufs.
Ref<GstCaps> mapEveryForm(GstPadDirection direction, GstCaps *caps,
                          const std::function<Ref<GstCaps>(const GstCaps *plain)> &map);
Ref<GstCaps> chooseAmongForms(
    GstCaps *in, GstCaps *choices,
    const std::function<Ref<GstCaps>(const GstCaps *in, const GstCaps *choices)> &choose);

// Adds the two pad templates, with these plain caps and their forms for dmabufs.
void addPads(GstElementClass *klass, const Ref<GstCaps> &sink, const Ref<GstCaps> &source);
// Adds a pad template with just these caps.
void addPad(GstElementClass *klass, GstPadDirection direction, const Ref<GstCaps> &caps);

bool isFilter(GstElement *element);

// These three serve the templates below.
GType registerFilterType(const char *name, GClassInitFunc initClass, GInstanceInitFunc init);
void attachFilter(GTypeInstance *element, std::unique_ptr<Filter> filter);
Filter &attachedFilter(gpointer element);

// Returns the element type for a filter, which is constructed from its GstElement. Its static
// function initClass(GstElementClass *) adds the metadata, the pads and the properties.
template <typename Subclass>
GType filterType(const char *name)
{
    static const GType type = registerFilterType(
        name, [](gpointer klass, gpointer) { Subclass::initClass(GST_ELEMENT_CLASS(klass)); },
        [](GTypeInstance *element, gpointer) {
            attachFilter(element, std::make_unique<Subclass>(GST_ELEMENT_CAST(element)));
        });
    return type;
}

// Returns the means to add properties for a group of settings that is a member of a filter.
template <typename Subclass, typename Values>
Properties<Values> propertiesOf(GstElementClass *klass, Latched<Values> Subclass::*member)
{
    const auto find = [member](GObject *element) -> Latched<Values> & {
        return Filter::of<Subclass>(element).*member;
    };
    return {klass, find};
}

template <typename Subclass>
Subclass &Filter::of(gpointer element)
{
    return static_cast<Subclass &>(attachedFilter(element));
}

} // namespace clvideo
