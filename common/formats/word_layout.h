// SPDX-License-Identifier: LGPL-2.1-or-later
// Says where the samples lie in the rows that a RowReader gives, and that a FrameWriter writes.
#pragma once

#include "rows/row.h"

namespace clvideo::chain {

// RGB16's channels of 5 and 6 bits are multiplied by these, and shifted right by their number of
// bits. White then has the sample of the code 255.
constexpr int kFiveBitScale = 33693;
constexpr int kSixBitScale = 33159;

// Describes a row of words, which each have one sample for every channel.
struct WordLayout {
    int channels = 1;
    // At 8 a channel is a byte, and above that two bytes. At 6 the word is a pixel of RGB16, with
    // blue in its first channel.
    int depth = 8;
    int shift = 0; // This is the position of a sample's lowest bit in its two bytes.
    bool bigEndian = false;

    // Returns the layout of `wordBytes` that hold this component.
    static WordLayout of(const PixelFormat &format, const Component &component, int wordBytes)
    {
        if (format.depth <= 8)
            return {format.depth < 8 ? 3 : wordBytes, format.depth};
        return {wordBytes / 2, format.depth, component.shift % 16, format.bigEndian};
    }

    int channelBytes() const { return depth > 8 ? 2 : 1; }
    int bytes() const { return depth < 8 ? 2 : channels * channelBytes(); }
    int channelOf(const Component &component) const
    {
        return depth < 8 ? component.shift / 5 : component.shift / (8 * channelBytes()) % channels;
    }
};

// An element is what a quarter turn moves as a whole: the smallest word in its plane.
inline int elementBytesOf(const PixelFormat &format, int plane)
{
    int bytes = INT32_MAX;
    for (const Component &component : format.components) {
        if (component.wordBytes != 0 && component.plane == plane)
            bytes = std::min(bytes, component.wordBytes);
    }
    return bytes;
}

// Says where a component lies in a source's rows.
struct ComponentView {
    ComponentView(const PixelFormat &format, int component, bool transposed)
    {
        const Component &own = format.components[component];
        const int bytes = transposed ? elementBytesOf(format, own.plane) : own.wordBytes;
        plane = own.plane;
        layout = WordLayout::of(format, own, bytes);
        channel = layout.channelOf(own);
        rowStep = own.wordBytes / bytes;
        rowOffset = own.shift / 8 / bytes;
    }

    int rowOf(int sampleRow) const { return sampleRow * rowStep + rowOffset; }

    int plane;
    WordLayout layout;
    int channel;
    // When packed 4:2:2 is transposed, U and V lie in alternate rows.
    int rowStep;
    int rowOffset;
};

// The wanted components that lie in the same words.
struct WordRead {
    // Returns the rows of those components, by their channels.
    Row channelsOf(const Row &components) const
    {
        Row channels{};
        for (int channel = 0; channel < 4; channel++)
            channels[channel] =
                componentOf[channel] < 0 ? nullptr : components[componentOf[channel]];
        return channels;
    }

    ComponentView view;
    std::array<int, 4> componentOf; // This is for each channel, and -1 if it is not wanted.
};

// `components` are bits, of one grid.
inline std::vector<WordRead> readsOf(const PixelFormat &format, int components, bool transposed)
{
    std::vector<WordRead> reads;
    for (int component = 0; component < 4; component++) {
        if ((components >> component & 1) == 0)
            continue;
        const ComponentView view(format, component, transposed);
        auto read = std::find_if(reads.begin(), reads.end(), [&](const WordRead &other) {
            return other.view.plane == view.plane && other.view.rowOffset == view.rowOffset;
        });
        if (read == reads.end())
            read = reads.insert(read, {view, {-1, -1, -1, -1}});
        read->componentOf[view.channel] = component;
    }
    return reads;
}

// In a mirrored row, stored row y of a component is at this number - 1 - y. Luma is padded to whole
// chroma samples, so that both still start together.
inline int mirrorExtent(const PixelFormat &format, int component, int height)
{
    const int chromaRows = divideUp(height, 1 << format.chromaShiftY);
    return format.isSubsampled(component) ? chromaRows : chromaRows << format.chromaShiftY;
}

} // namespace clvideo::chain
