// SPDX-License-Identifier: LGPL-2.1-or-later
#include "raw_frame.h"

#include "files/text_file.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <numeric>
#include <stdexcept>

namespace clvideo::doctor {
namespace {

// A file holds one frame with padded rows, or any number of frames without padding.
int strideIn(uint64_t size, const RawDescription &description)
{
    const int rowBytes = description.format.raw->rowBytes(description.width);
    const auto frameBytes = [&](int stride) {
        return static_cast<uint64_t>(stride) * description.height;
    };
    int stride = description.stride;
    if (stride != 0 && stride < rowBytes) {
        throw std::runtime_error("a stride of " + std::to_string(stride) +
                                 " cannot hold its rows of " + std::to_string(rowBytes) + " bytes");
    }
    // Two frames with rows of 1024 bytes have the size of one frame that is padded to 2048.
    if (stride == 0 && size % frameBytes(rowBytes) != 0)
        stride = debayer::strideFromSize(size, {0, rowBytes, description.height});
    if (stride == 0)
        stride = rowBytes;
    if (frameBytes(stride) >= kFrameByteLimit)
        throw std::runtime_error("a frame must be under 2 GiB");
    if (size < frameBytes(stride) || (description.stride == 0 && size % frameBytes(stride) != 0)) {
        throw std::runtime_error("it has " + std::to_string(size) + " bytes, and a frame needs " +
                                 std::to_string(frameBytes(stride)) +
                                 ". Check --format and --size, or set --stride");
    }
    return stride;
}

} // namespace

RawFrame::RawFrame(const std::string &path, const RawDescription &description)
    : path_(path), description_(description)
{
    try {
        fileSize_ = files::requireRegularFile(path);
        description_.stride = strideIn(fileSize_, description);
    } catch (const std::runtime_error &cause) {
        refuse(cause.what());
    }
    bytes_.resize(size_t{1} * description_.stride * description_.height);
    std::ifstream file(path, std::ios::binary);
    if (!file.read(reinterpret_cast<char *>(bytes_.data()),
                   static_cast<std::streamsize>(bytes_.size())))
        refuse(std::strerror(errno));
}

double RawFrame::typical(const Rect &area, int channel) const
{
    std::vector<uint16_t> samples;
    forEachSample(area, channel,
                  [&](int, int, int sample) { samples.push_back(static_cast<uint16_t>(sample)); });
    const auto quarter = static_cast<ptrdiff_t>(samples.size() / 4);
    const auto first = samples.begin() + quarter;
    const auto last = samples.end() - quarter;
    std::nth_element(samples.begin(), first, samples.end());
    std::nth_element(first, last, samples.end());
    return std::accumulate(first, last, 0.0) / static_cast<double>(last - first);
}

double RawFrame::partAtLeast(const Rect &area, double value) const
{
    double largest = 0;
    for (int channel = 0; channel < 4; channel++) {
        double all = 0;
        double high = 0;
        forEachSample(area, channel, [&](int, int, int sample) {
            all++;
            high += sample >= value ? 1 : 0;
        });
        largest = std::max(largest, high / all);
    }
    return largest;
}

void RawFrame::refuse(const std::string &problem) const
{
    throw std::runtime_error("Cannot use \"" + path_ + "\": " + problem);
}

} // namespace clvideo::doctor
