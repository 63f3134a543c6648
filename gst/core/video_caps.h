// SPDX-License-Identifier: LGPL-2.1-or-later
// Building, reading and fixating video/x-raw caps.
#pragma once

#include "core/ref.h"
#include "image/colorimetry.h"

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

// Every size within the limits, at any rate, in these formats.
Ref<GstCaps> templateCaps(const char *mediaType, const FormatNames &formats, int minDimension = 1);

// The formats that have Channels.
Ref<GstCaps> analysisCaps();

// Less those that store each field in a buffer of its own.
Ref<GstCaps> wholeFramesOf(const GstCaps *caps);

// The sizes, rates and so on that `from` allows, with the media type and formats of `to`.
Ref<GstCaps> withFormatsOf(const GstCaps *from, const GstCaps *to);

// Settles the fields that downstream has added, and fixating would give their lowest values.
Ref<GstCaps> preferDefaults(const GstCaps *choices);

// One of `choices`: of those that downstream lists first, BGRx or else another of the RGB family.
Ref<GstCaps> fixatePreferringRgb(const GstCaps *choices);

// What fixed caps leave unknown is filled in by one rule, which GStreamer's versions do not share.
Colorimetry colorimetryOf(const GstCaps *caps);
ChromaSite chromaSiteOf(const GstCaps *caps);

bool statesLimitedRange(const GstCaps *caps);
// Throws std::invalid_argument for caps that would mislabel full-range RGB.
void requireFullRange(const GstCaps *rgb);

// Unless downstream has chosen, marks fixed YUV caps as colorimetryOf() reads them, with chroma
// amid its pixels.
void labelYuv(GstCaps *yuv);

// Unless downstream has chosen, marks fixed RGB caps with the transfer and primaries of `in`.
void inheritColorimetry(GstCaps *rgb, const GstCaps *in);

} // namespace clvideo
