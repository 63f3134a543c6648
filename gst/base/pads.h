// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/ref.h"

namespace clvideo {

// Returns the pad at the other end of a link, through any ghost pads, or null.
inline Ref<GstPad> realPeerOf(GstPad *pad)
{
    Ref<GstPad> peer(gst_pad_get_peer(pad));
    while (peer && GST_IS_PROXY_PAD(peer.get())) {
        const Ref<GstPad> inner(GST_PAD(gst_proxy_pad_get_internal(GST_PROXY_PAD(peer.get()))));
        peer.reset(inner ? gst_pad_get_peer(inner.get()) : nullptr);
    }
    return peer;
}

// A pad flushes during a flushing seek, and from the start of a stop on.
inline bool isFlushing(GstPad *pad)
{
    const ObjectLock lock(pad);
    return GST_PAD_IS_FLUSHING(pad);
}

} // namespace clvideo
