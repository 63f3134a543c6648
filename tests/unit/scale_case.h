// SPDX-License-Identifier: LGPL-2.1-or-later
// Makes random work for a Scaler, and checks its results.
#pragma once

#include "convert/scaler.h"
#include "unit/backends.h"

namespace clvideo::test {

// The methods are numbered from 0, up to Auto.
inline constexpr int kScaleMethods = 11;
inline chain::ScaleMethod scaleMethod(int index)
{
    return index == kScaleMethods - 1 ? chain::ScaleMethod::Auto
                                      : static_cast<chain::ScaleMethod>(index);
}

inline constexpr ColorSpace kPq{Transfer::Pq, kBt2020Primaries};
inline constexpr ColorSpace kHlg{Transfer::Hlg, kBt2020Primaries};
inline constexpr ColorSpace kWideSdr{Transfer::Sdr, kBt2020Primaries};

// These return the formats that the Scaler reads and writes, less those that GStreamer lacks.
std::vector<const PixelFormat *> scalerInputs();
std::vector<const PixelFormat *> scalerOutputs();

struct ScaleCase {
    chain::Request parameters;
    chain::Settings settings;
    Geometry in;
    int width = 0; // This is the size of the output.
    int height = 0;
    TestFrame::Placement placement{};

    // Returns a case that stretches a whole frame. RGB and grey have full range.
    static ScaleCase plain(const char *from, int inWidth, int inHeight, const char *to,
                           int outWidth, int outHeight);

    void turn(Orientation orientation);
    Transform transform() const { return settings.framing.transform(in.picture, width, height); }
    Geometry out() const;
    std::shared_ptr<TestFrame> noise(Random &random) const;
    // Returns noise that is opaque but for a few patches of one alpha each.
    std::shared_ptr<TestFrame> patches(Random &random) const;
};

std::ostream &operator<<(std::ostream &stream, const ScaleCase &work);

chain::Request randomParameters(const PixelFormat &in, const PixelFormat &out, Random &random);

// Puts a source of this size into a crop, a picture and a stored frame.
void placeSource(ScaleCase &work, int width, int height, Random &random);

enum class Sizing {
    Scaled,
    Kept,
    KeptWithBorders,
};

ScaleCase randomCase(const chain::Request &parameters, Sizing sizing, Random &random);
// Half of these cases keep the picture's size.
ScaleCase randomCase(const chain::Request &parameters, Random &random);

// Returns the output on which all variants agree.
std::shared_ptr<TestFrame> scaledOutput(const std::vector<Variant> &variants, const ScaleCase &work,
                                        const std::shared_ptr<TestFrame> &in, Random &random);

// Does the same, and compares the output with the reference.
std::shared_ptr<TestFrame> checkedOutput(const std::vector<Variant> &variants,
                                         const ScaleCase &work,
                                         const std::shared_ptr<TestFrame> &in, Random &random);

} // namespace clvideo::test
