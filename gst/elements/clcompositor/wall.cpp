// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/clcompositor/wall.h"

#include "base/messages.h"
#include "caps/color_space_caps.h"
#include "caps/size_fixation.h"
#include "elements/clcompositor/layout.h"
#include "memory/memory.h"
#include "metas/moved_metas.h"

namespace clvideo::compositor {

std::vector<Ref<GstPad>> sinkPadsOf(GstElement *element)
{
    std::vector<Ref<GstPad>> pads;
    const ObjectLock lock(element);
    pads.reserve(element->numsinkpads);
    for (const GList *each = element->sinkpads; each; each = each->next)
        pads.push_back(share(GST_PAD_CAST(each->data)));
    return pads;
}

Wall::Wall(GstElement *element, const GstCaps *caps)
    : element_(element), core_(ElementCore::of(element)), format_(caps), shape_(shapeOf(caps)),
      type_(format_.type(Access::Write))
{
    requireUnder2GiB(format_, caps);
    type_.space = colorSpaceOf(caps);
}

compose::InputKind Wall::kindOf(const InputFormat &format, const PadSettings &pad,
                                const Framing &framing) const
{
    chain::Request colors{format.video.type(Access::Read), type_};
    manageColors(colors, format.caps.get(), type_.space, ColorManagement::Auto);
    return {colors.in, pad.method, framing.orientation.transposed};
}

// Puts the input's picture into the slot. A bad buffer gives way to the last good one.
Input::Picture Wall::admit(Input &input, FrameSlot &slot)
{

    for (Input::Picture picture; (picture = input.picture()).buffer;) {
        std::string defect;
        try {
            GstBuffer *buffer = picture.buffer.get();
            defect = slot.renew(Access::Read)
                         .tryAssign(Ref<GstBuffer>(gst_buffer_ref(buffer)),
                                    picture.format->video.layoutOf(buffer));
        } catch (const LostFrame &lost) {
            defect = lost.what();
        }
        if (defect.empty())
            return picture;
        input.reject(picture, defect);
    }
    return {};
}

// A new operation has to be timed again, so the old one stays while it can take all inputs.
void Wall::useKinds(std::vector<compose::InputKind> kinds)
{
    const auto isKnown = [&](const compose::InputKind &kind) {
        return operation_->recipe().indexOf(kind) < operation_->recipe().kinds().size();
    };
    if (operation_ && std::all_of(kinds.begin(), kinds.end(), isKnown) &&
        (operation_->whyCpuOnly().empty() || kinds.size() == operation_->recipe().kinds().size()))
        return;
    operation_ = std::make_shared<compose::Compositor>(compose::Recipe(type_, std::move(kinds)));
    core_.stream().setOperation(operation_);
}

void Wall::arrange(const Settings &settings, const std::vector<Ref<GstPad>> &pads)
{
    const Arranger arranger(settings, pads.size(), *type_.format, shape_);
    std::vector<compose::InputKind> kinds;
    const auto note = [&](const compose::InputKind &kind) {
        if (std::find(kinds.begin(), kinds.end(), kind) == kinds.end())
            kinds.push_back(kind);
        return kind;
    };
    scene_.background = settings.background;
    scene_.layers.clear();
    sources_.clear();
    slots_.resize(std::max(slots_.size(), pads.size()));
    for (size_t index = 0; index < pads.size(); index++) {
        Input &input = Input::of(pads[index].get());
        const PadSettings pad = input.settings().latest();
        const Input::Picture picture = admit(input, slots_[index]);
        // An input that does not show now has its kernels too, so that it can come at any time.
        const std::shared_ptr<const InputFormat> format =
            picture.buffer ? picture.format : input.format();
        if (!format)
            continue;
        Framing framing = input.framingOf(pad, *format);
        const compose::InputKind kind = note(kindOf(*format, pad, framing));
        if (!picture.buffer)
            continue;
        sources_.push_back({&input, picture, &slots_[index]});
        const Rect &stored = slots_[index].frame()->geometry().picture;
        input.warnOfCrop(element_, framing, stored);
        framing.destination = framing.cropMisses(stored)
                                  ? Rect()
                                  : arranger.placeOf(index, framing.shown(stored), pad);
        scene_.layers.push_back({kind, {framing, 0, {}, format->peak}, pad.alpha, pad.op});
    }
    useKinds(std::move(kinds));
    operation_->setScene(scene_, {shape_.width, shape_.height});
}

GstFlowReturn Wall::run(GstBuffer *&output, Ref<GstBuffer> &replacement, const Acquire &acquire)
{
    std::vector<std::shared_ptr<Frame>> inputs;
    for (const compose::Step &step : operation_->arrangement().steps)
        inputs.push_back(sources_[step.index].slot->frame());
    Stream &stream = core_.stream();
    stream.begin(inputs);
    bool used = false;
    return stream.run(inputs, &output_, [&] {
        BufferFrame &frame = output_.renew(Access::Write);
        if (std::exchange(used, true)) {
            if (const GstFlowReturn flow = acquire(replacement); flow != GST_FLOW_OK)
                return flow;
            output = replacement.get();
        }
        discardContents(output); // A stock pool that holds our memory does not call this.
        const std::string defect =
            frame.tryAssign(Ref<GstBuffer>(gst_buffer_ref(output)), format_.outputLayoutOf(output));
        if (!defect.empty())
            throw std::runtime_error("Downstream's buffer is unusable: " + defect);
        return GST_FLOW_OK;
    });
}

// Returns false if every input can be read.
bool Wall::rejectLostInputs()
{
    bool found = false;
    for (const compose::Step &step : operation_->arrangement().steps) {
        const Source &source = sources_[step.index];
        try {
            source.slot->frame()->map();
        } catch (const LostFrame &lost) {
            found = true;
            source.input->reject(source.picture, lost.what());
        }
    }
    return found;
}

// Detections follow their pictures, and so does the pointer.
void Wall::passOnPlaces(const std::vector<Ref<GstPad>> &pads, GstBuffer *output)
{
    std::vector<Input::Shown> shown(sources_.size());
    for (const compose::Step &step : operation_->arrangement().steps) {
        const Source &source = sources_[step.index];
        const Geometry &in = source.slot->frame()->geometry();
        const PictureMove move{
            {step.layer.settings.framing, in.picture, shape_.width, shape_.height},
            {0, 0, in.width, in.height},
            shape_.whole(),
            capsPictureOf(in.picture, source.picture.format->shape.whole())};
        mergeDetections(source.picture.buffer.get(), output, move);
        shown[step.index] = {move, step.parts};
    }
    size_t next = 0;
    for (const Ref<GstPad> &pad : pads) {
        Input &input = Input::of(pad.get());
        if (next < sources_.size() && sources_[next].input == &input) {
            input.accept(sources_[next].picture);
            input.shown().set(std::move(shown[next++]));
        } else {
            input.shown().set({});
        }
    }
}

void Wall::releaseFrames()
{
    for (FrameSlot &slot : slots_)
        slot.release();
    output_.release();
    sources_.clear();
}

Wall::Result Wall::compose(const Settings &settings, GstBuffer *output, const Acquire &acquire)
{
    const std::vector<Ref<GstPad>> pads = sinkPadsOf(element_);
    // However the frame ends, we keep no buffer longer than the base class does.
    const auto release = [](Wall *wall) { wall->releaseFrames(); };
    const std::unique_ptr<Wall, decltype(release)> scope(this, release);
    Ref<GstBuffer> replacement;
    const auto body = [&] {
        for (;;) {
            arrange(settings, pads);
            try {
                return run(output, replacement, acquire);
            } catch (const LostFrame &) {
                if (!rejectLostInputs())
                    throw;
            }
        }
    };
    const GstFlowReturn flow = core_.stream().makeFrame(core_.settings().latest(),
                                                        GST_BUFFER_PTS(output), std::cref(body));
    output_.release();
    if (flow < GST_FLOW_OK)
        return {flow, std::nullopt};
    if (flow != GST_FLOW_OK)
        return {GST_FLOW_OK, Ref<GstBuffer>()};
    passOnPlaces(pads, output);
    return {flow, replacement ? std::optional(std::move(replacement)) : std::nullopt};
}

} // namespace clvideo::compositor
