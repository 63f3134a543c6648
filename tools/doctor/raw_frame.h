// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "debayer/raw_format.h"

#include <string>

namespace clvideo::doctor {

struct RawDescription {
    debayer::NamedFormat format;
    int width;
    int height;
    int stride; // This is in bytes, or 0 to infer it from the file's size.
};

// The first frame of a raw file, for calibration.
class RawFrame {
public:
    // Throws std::runtime_error with a message that names the file and the cause.
    RawFrame(const std::string &path, const RawDescription &description);

    const RawDescription &description() const { return description_; }
    Rect whole() const { return {0, 0, description_.width, description_.height}; }
    const uint8_t *row(int y) const { return &bytes_[size_t{1} * y * description_.stride]; }
    bool hasMoreFrames() const { return fileSize_ >= uint64_t{2} * bytes_.size(); }

    // Calls use(x, y, sample) for each sample of this channel within the area. debayer::channelAt()
    // numbers the channels.
    template <typename Use>
    void forEachSample(const Rect &area, int channel, const Use &use) const
    {
        const int first = debayer::channelAt(description_.format.pattern, area.x, area.y) ^ channel;
        for (int y = area.y + first / 2; y < area.y + area.height; y += 2) {
            for (int x = area.x + first % 2; x < area.x + area.width; x += 2)
                use(x, y, description_.format.raw->sample(row(y), x));
        }
    }

    // Returns the mean of the middle half of a channel's samples, which defects and dust do not
    // move. The area must be at least 2x2.
    double typical(const Rect &area, int channel) const;
    // Returns the part of the area's samples that have at least this value, in the channel where
    // that part is largest.
    double partAtLeast(const Rect &area, double value) const;

    // Throws std::runtime_error. `problem` is a sentence without its full stop.
    [[noreturn]] void refuse(const std::string &problem) const;

private:
    std::string path_;
    RawDescription description_;
    uint64_t fileSize_ = 0;
    std::vector<uint8_t> bytes_;
};

// The sample values that calibration takes for black and for full scale.
struct SensorLevels {
    double black;
    double white;
    bool blackIsKnown; // Otherwise it is 0.

    double span() const { return white - black; }
    // Sensors saturate a little below their white level.
    double saturated() const { return white - span() / 32; }
};

} // namespace clvideo::doctor
