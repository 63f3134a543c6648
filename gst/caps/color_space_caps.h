// SPDX-License-Identifier: LGPL-2.1-or-later
// The transfer function, the primaries and the HDR metadata in fixed video caps.
#pragma once

#include "base/ref.h"
#include "chain/request.h"

#include <gst/video/video.h>

namespace clvideo {

enum class ColorManagement { Auto, None };

// Whatever the caps leave unknown is ordinary.
ColorSpace colorSpaceOf(const GstCaps *caps);

// Narrows caps that list colorimetries to the first one of this space, or else of ordinary video.
void preferColorSpace(Ref<GstCaps> &caps, const ColorSpace &wanted);

// Returns the input's caps as a model for this output. Primaries that GStreamer may have made up
// are replaced, if the next element would believe them.
Ref<GstCaps> withTrustedPrimaries(const GstCaps *in, const GstCaps *out,
                                  ColorManagement management);

// Returns whether an output in this format becomes ordinary video, where downstream leaves the
// choice. HDR and wide gamut would show bands in 8 bits.
bool becomesOrdinary(const GstCaps *in, const GstVideoFormatInfo &out, ColorManagement management);

// Sets the spaces of the request's input and output.
void manageColors(chain::Request &request, const GstCaps *in, const ColorSpace &out,
                  ColorManagement management);

// Returns the brightest light in HDR video, in cd/m².
double peakOf(const GstCaps *caps);

void removeHdrMetadata(GstStructure *structure);
// Gives the output the input's metadata, if that still holds. SDR caps get none.
void passHdrMetadata(GstCaps *out, const GstCaps *in);
bool differOnlyInHdrMetadata(const GstCaps *one, const GstCaps *other);

} // namespace clvideo
