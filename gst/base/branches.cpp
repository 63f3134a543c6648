// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/branches.h"

#include "base/pads.h"

namespace clvideo {
namespace {

// A tee counts even with one branch, because another may come later.
bool leadsToTee(GstPad *srcpad)
{
    // The limit ends the walk in a pipeline with a loop.
    constexpr int kMostElements = 64;
    Ref<GstPad> pad = share(srcpad);
    for (int count = 0; pad && count < kMostElements; count++) {
        const Ref<GstPad> peer = realPeerOf(pad.get());
        const Ref<GstElement> next(peer ? gst_pad_get_parent_element(peer.get()) : nullptr);
        if (!next)
            return false;
        const GstPadTemplate *outputs = gst_element_get_pad_template(next.get(), "src_%u");
        if (outputs && GST_PAD_TEMPLATE_PRESENCE(outputs) == GST_PAD_REQUEST)
            return true;
        pad.reset(gst_element_get_static_pad(next.get(), "src"));
    }
    return false;
}

gboolean leavesSizeOpen(GstCapsFeatures * /*features*/, GstStructure *choice, gpointer /*data*/)
{
    return !gst_structure_has_field_typed(choice, "width", G_TYPE_INT) &&
           !gst_structure_has_field_typed(choice, "height", G_TYPE_INT);
}

} // namespace

Ref<GstCaps> fairToAllBranches(GstPad *srcpad, GstCaps *choices)
{
    Ref<GstCaps> open(gst_caps_copy(choices));
    gst_caps_filter_and_map_in_place(open.get(), leavesSizeOpen, nullptr);
    if (!gst_caps_is_empty(open.get()) && leadsToTee(srcpad))
        return open;
    return Ref<GstCaps>(gst_caps_ref(choices));
}

} // namespace clvideo
