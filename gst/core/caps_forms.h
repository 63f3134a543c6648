// SPDX-License-Identifier: LGPL-2.1-or-later
// The forms that caps have for dmabufs. Elements see only the plain form.
#pragma once

#include "core/ref.h"

namespace clvideo {

bool promisesDmabuf(const GstCaps *fixed);

// The same frames, with no feature and GStreamer's names for formats.
Ref<GstCaps> plainForm(const GstCaps *caps);
// Of the video among plain caps: as linear DMA_DRM where GStreamer has that, and by feature alone.
Ref<GstCaps> dmabufForms(const GstCaps *plain);
// The plain caps, and then those.
Ref<GstCaps> everyForm(const GstCaps *plain);
// The structures that are plain already.
Ref<GstCaps> withoutDmabuf(const GstCaps *caps);

} // namespace clvideo
