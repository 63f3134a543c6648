// SPDX-License-Identifier: LGPL-2.1-or-later
// These functions convert between dmabuf caps and plain caps, which have no memory feature.
// Elements see only plain caps. No function takes ownership of its arguments.
#pragma once

#include "base/ref.h"

#include <string>

namespace clvideo {

// GStreamer 1.14 has no name for this feature, under which each buffer holds one field.
constexpr const char *kFieldsFeature = "format:Interlaced";

// Returns whether a structure names the feature. ANY does not count.
bool namesFeature(const GstCaps *caps, guint index, const char *feature);

// Returns whether buffers under these caps must be dmabufs.
bool promisesDmabuf(const GstCaps *fixed);

// Returns the same caps without the feature, and with GStreamer's format names in place of DRM's.
// Only the features for single fields and for overlays stay.
Ref<GstCaps> plainForm(const GstCaps *caps);
// Returns the video structures of plain caps in two dmabuf forms: as DMA_DRM, if GStreamer
// has such a name, and with only the caps feature added.
Ref<GstCaps> dmabufForms(const GstCaps *plain);
// Returns the plain caps, followed by their dmabuf forms.
Ref<GstCaps> everyForm(const GstCaps *plain);
// Returns the caps, followed by their forms with the feature for overlays.
Ref<GstCaps> alsoWithOverlays(const GstCaps *caps);
// Returns the same structures without that feature.
Ref<GstCaps> withoutOverlays(const GstCaps *caps);

// Returns the structures that are plain already.
Ref<GstCaps> withoutDmabuf(const GstCaps *caps);

// Returns the structures for frames in system memory or in dmabufs, whose features we know.
Ref<GstCaps> mappableOf(const GstCaps *caps);

// Returns what both caps allow, in the order of the first.
Ref<GstCaps> intersect(const GstCaps *first, const GstCaps *second);
// Returns the part of the caps that the pad's template allows.
Ref<GstCaps> possibleOn(GstPad *pad, GstCaps *caps);
// Applies the filter of a caps query to the answer. `direction` is as in transform_caps().
Ref<GstCaps> applyFilter(GstCaps *caps, GstCaps *filter, GstPadDirection direction);

std::string textOf(const GstCaps *caps);

} // namespace clvideo
