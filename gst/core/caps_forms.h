// SPDX-License-Identifier: LGPL-2.1-or-later
// The forms that caps have for dmabufs. Elements see only the plain form.
#pragma once

#include "core/ref.h"

#include <string>

namespace clvideo {

// Returns whether buffers under these caps must be dmabufs.
bool promisesDmabuf(const GstCaps *fixed);

// Returns the same frames, with no feature and GStreamer's names for formats.
Ref<GstCaps> plainForm(const GstCaps *caps);
// Returns the video among plain caps as dmabufs: as linear DMA_DRM where GStreamer has that, and
// with only the caps feature.
Ref<GstCaps> dmabufForms(const GstCaps *plain);
// Returns the plain caps, followed by their dmabuf forms.
Ref<GstCaps> everyForm(const GstCaps *plain);
// Returns the structures that are plain already.
Ref<GstCaps> withoutDmabuf(const GstCaps *caps);

// Returns what both caps allow, in the order of the first.
Ref<GstCaps> intersect(GstCaps *first, GstCaps *second);
// Returns the part of the caps that the pad's template allows.
Ref<GstCaps> possibleOn(GstPad *pad, GstCaps *caps);
// Applies the filter of a caps query to the answer. `direction` is as in transform_caps().
Ref<GstCaps> applyFilter(GstCaps *caps, GstCaps *filter, GstPadDirection direction);

std::string textOf(const GstCaps *caps);

} // namespace clvideo
