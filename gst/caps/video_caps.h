// SPDX-License-Identifier: LGPL-2.1-or-later
// These functions build, read and fixate video/x-raw caps. None takes ownership of its arguments.
#pragma once

#include "base/ref.h"
#include "image/colorimetry.h"

#include <gst/video/video.h>

#include <vector>

namespace clvideo {

using FormatNames = std::vector<const char *>;

template <typename Format>
FormatNames namesOf(const std::vector<Format> &formats)
{
    FormatNames names;
    names.reserve(formats.size());
    for (const Format &format : formats)
        names.push_back(format.name);
    return names;
}

FormatNames rgbFamilyNames();

// Returns caps for these formats, with any frame rate and every supported size. `minDimension` is
// the smallest width and height, in pixels.
Ref<GstCaps> templateCaps(const char *mediaType, const FormatNames &formats, int minDimension = 1);

// Returns caps for the formats that Channels can describe: the RGB family and 8-bit YUV.
Ref<GstCaps> analysisCaps();

// Returns the caps without the structures that store each interlaced field in its own buffer. Those
// with the caps feature for that stay, since only a pad template can have let them in.
Ref<GstCaps> wholeFramesOf(const GstCaps *caps);

// Returns the sizes, rates and other fields of `from`, with the media type and formats of `to`.
Ref<GstCaps> withFormatsOf(const GstCaps *from, const GstCaps *to);

// Adds the interlace modes that the other pad can have, if interlaced frames can become
// progressive. The structure is from a pad of this direction. Its own modes stay first.
void allowDeinterlacing(GstStructure *structure, GstPadDirection direction);
// The caps must be fixed.
bool isProgressive(const GstCaps *caps);

// Returns the caps with each structure's features replaced by ANY.
Ref<GstCaps> withAnyFeatures(Ref<GstCaps> caps);

// These narrow the caps to those that allow what is wanted, unless none does. They keep the order,
// and return whether they did.
bool narrow(Ref<GstCaps> &caps, Ref<GstCaps> wanted);
template <typename... Fields>
bool narrow(Ref<GstCaps> &caps, const char *field, Fields... rest)
{
    return narrow(caps, Ref<GstCaps>(gst_caps_new_simple("video/x-raw", field, rest..., nullptr)));
}
inline bool prefer(Ref<GstCaps> &caps, const char *field, const char *value)
{
    return value && narrow(caps, field, G_TYPE_STRING, value);
}

// Prefers square pixels and progressive, mono video in the fields that downstream has added. Plain
// fixation would choose their lowest values.
Ref<GstCaps> preferDefaults(const GstCaps *choices);

// Fixates to the first structure that allows the RGB family, and prefers BGRx within it. If there
// is none, it fixates as usual.
Ref<GstCaps> fixatePreferringRgb(const GstCaps *choices);

// These functions return what fixed caps say, with "unknown" for the rest. A range or a matrix that
// we do not know throws std::invalid_argument.
const GstVideoFormatInfo *formatInfoOf(const GstCaps *caps);
GstVideoColorimetry statedColorimetry(const GstCaps *caps);

// These functions fill in what fixed caps leave unknown. They use our own rule, because GStreamer's
// defaults differ between versions. RGB and grey have full range unless the caps say otherwise.
Colorimetry colorimetryOf(const GstCaps *caps);
ChromaSite chromaSiteOf(const GstCaps *caps);

bool statesLimitedRange(const GstCaps *caps);
// Throws std::invalid_argument if the caps would label our full-range RGB as limited range.
void requireFullRange(const GstCaps *rgb);

// Adds the default colorimetry of colorimetryOf() and a centred chroma site to fixed YUV caps. A
// field that downstream has set stays as it is.
void labelYuv(GstCaps *yuv);

// Copies the transfer and primaries of `in` to fixed RGB caps, unless they have a colorimetry.
void inheritColorimetry(GstCaps *rgb, const GstCaps *in);

} // namespace clvideo
