// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/refusal.h"

#include "base/messages.h"
#include "base/pads.h"
#include "caps/caps_difference.h"

#include <utility>

namespace clvideo {
namespace {

// A frame with no side above this is under 2 GiB in every format.
constexpr int kSideWithinLimits = 8192;

bool isLarge(const GstCaps *caps)
{
    for (guint index = 0; index < gst_caps_get_size(caps); index++) {
        for (const char *field : {"width", "height"}) {
            int side = 0;
            gst_structure_get_int(gst_caps_get_structure(caps, index), field, &side);
            if (side > kSideWithinLimits)
                return true;
        }
    }
    return false;
}

// The limits are named only where they can be the cause.
std::string limitsText(const GstCaps *in, const GstCaps *out)
{
    if (!isLarge(in) && !isLarge(out))
        return "";
    const std::string side = std::to_string(kMaxDimension);
    return ". A frame may be up to " + side + "x" + side + ", and must be under 2 GiB";
}

std::string explainInput(const Filter &filter, GstCaps *in)
{
    const GstBaseTransform &pads = *filter.transform();
    const Ref<GstCaps> takes(gst_pad_get_pad_template_caps(pads.sinkpad));
    if (!gst_caps_can_intersect(in, takes.get())) {
        const CapsDifference difference = differenceOf(in, takes.get());
        return "Cannot take " + difference.first + ". The element takes " + difference.second +
               limitsText(in, takes.get());
    }

    const Ref<GstCaps> wanted(gst_pad_peer_query_caps(pads.srcpad, nullptr));
    const Ref<GstCaps> made = capsAcross(filter, GST_PAD_SINK, in);
    const CapsDifference difference = differenceOf(wanted.get(), made.get());
    return "Downstream asks for " + difference.first + ", but the element can make " +
           difference.second + ". Its input is " + outlineOf(in) + limitsText(in, wanted.get());
}

std::string explainOutput(const Filter &filter, GstCaps *out)
{
    const Ref<GstCaps> in(gst_pad_peer_query_caps(filter.transform()->sinkpad, nullptr));
    const CapsDifference difference =
        differenceOf(out, capsAcross(filter, GST_PAD_SINK, in.get()).get());
    return "Cannot make " + difference.first +
           ". From what upstream offers, the element can make " + difference.second +
           limitsText(in.get(), out);
}

// Returns the caps that a query was about if the answer is no, or else null.
Ref<GstCaps> refusedBy(GstQuery *query)
{
    GstCaps *asked = nullptr;
    if (GST_QUERY_TYPE(query) == GST_QUERY_ACCEPT_CAPS) {
        gboolean accepted = FALSE;
        gst_query_parse_accept_caps_result(query, &accepted);
        if (!accepted)
            gst_query_parse_accept_caps(query, &asked);
    } else if (GST_QUERY_TYPE(query) == GST_QUERY_CAPS) {
        GstCaps *answer = nullptr;
        gst_query_parse_caps_result(query, &answer);
        if (!answer || !gst_caps_is_empty(answer))
            return nullptr;
        gst_query_parse_caps(query, &asked);
        if (!asked)
            return Ref<GstCaps>(gst_caps_new_any());
    }
    return Ref<GstCaps>(asked && !gst_caps_is_empty(asked) ? gst_caps_ref(asked) : nullptr);
}

// A pad stores its caps event before it asks its peer to accept them.
bool upstreamIsSending(GstPad *sinkpad, GstCaps *caps)
{
    const Ref<GstPad> peer = realPeerOf(sinkpad);
    const Ref<GstCaps> sent(peer ? gst_pad_get_current_caps(peer.get()) : nullptr);
    return sent && gst_caps_is_equal(sent.get(), caps);
}

} // namespace

void RefusalReporter::reviewAnswer(GstPadDirection direction, GstQuery *query)
{
    const Ref<GstCaps> refused = refusedBy(query);
    if (!refused)
        return;
    if (direction == GST_PAD_SINK &&
        upstreamIsSending(filter_.transform()->sinkpad, refused.get())) {
        report(refused.get());
        return;
    }
    guarded(filter_.element(), [&] {
        GST_WARNING_OBJECT(
            filter_.element(), "%s",
            (direction == GST_PAD_SINK ? explainInput : explainOutput)(filter_, refused.get())
                .c_str());
    });
}

void RefusalReporter::report(GstCaps *in)
{
    // Every negotiation fails while the pipeline stops.
    if (isFlushing(filter_.transform()->srcpad) || !remember(in))
        return;
    guarded(filter_.element(), [&] {
        postWarning(filter_.element(), GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION,
                    explainInput(filter_, in));
    });
}

void RefusalReporter::reportCause(GstCaps *in, const std::string &cause)
{
    const bool newCause = std::exchange(lastCause_, cause) != cause;
    if (remember(in) || newCause)
        postError(filter_.element(), GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION, cause.c_str());
}

void RefusalReporter::noteExplained(GstCaps *in)
{
    remember(in);
}

bool RefusalReporter::remember(GstCaps *in)
{
    const ObjectLock lock(filter_.element());
    const bool isNew = !lastRefused_ || !gst_caps_is_equal(lastRefused_.get(), in);
    lastRefused_.reset(gst_caps_ref(in));
    return isNew;
}

void RefusalReporter::forget()
{
    const ObjectLock lock(filter_.element());
    lastRefused_.reset();
}

} // namespace clvideo
