// SPDX-License-Identifier: LGPL-2.1-or-later
#include "flat_field.h"

#include "smoothness.h"
#include "tuning/tuning_file.h"

#include <cmath>

namespace clvideo::doctor {
namespace {

constexpr int kNodes = tuning::kYamlShadingNodes;
// The frame is measured in up to this many blocks along each axis.
constexpr int kBlocks = 4 * (kNodes - 1);
constexpr double kMaxGain = 7.99;

// Divides one axis of the frame into blocks of whole cells.
class Axis {
public:
    explicit Axis(int pixels) : pixels_(pixels), blocks_(std::min(kBlocks, pixels / 2)) {}

    int blocks() const { return blocks_; }
    int start(int block) const { return 2 * (block * (pixels_ / 2) / blocks_); }
    int length(int block) const { return start(block + 1) - start(block); }

    // Returns the value at a node of a straight line through the four nearest blocks. A mean would
    // be wrong at the frame's edge, where all those lie on one side. `parity` is that of the
    // samples' positions, and value(block) gives their level.
    template <typename Value>
    double atNode(int node, int parity, const Value &value) const
    {
        const double position = static_cast<double>(node) * pixels_ / (kNodes - 1);
        const int count = std::min(4, blocks_);
        const int first = std::clamp(node * blocks_ / (kNodes - 1) - count / 2, 0, blocks_ - count);
        double sumX = 0;
        double sumY = 0;
        double sumXX = 0;
        double sumXY = 0;
        for (int block = first; block < first + count; block++) {
            const double x = start(block) + length(block) / 2.0 + parity - 0.5 - position;
            sumX += x;
            sumY += value(block);
            sumXX += x * x;
            sumXY += x * value(block);
        }
        return count == 1 ? sumY : (sumY * sumXX - sumX * sumXY) / (count * sumXX - sumX * sumX);
    }

private:
    int pixels_;
    int blocks_;
};

// Returns a channel's level above black at each node.
std::vector<double> nodeLevels(const RawFrame &flat, int channel, double black)
{
    const Axis across(flat.description().width);
    const Axis down(flat.description().height);
    std::vector<double> blocks;
    for (int y = 0; y < down.blocks(); y++) {
        for (int x = 0; x < across.blocks(); x++) {
            const Rect area{across.start(x), down.start(y), across.length(x), down.length(y)};
            blocks.push_back(flat.typical(area, channel) - black);
        }
    }
    const int place = debayer::channelAt(flat.description().format.pattern, 0, 0) ^ channel;
    std::vector<double> nodes(size_t{kNodes} * kNodes);
    for (int node = 0; node < kNodes * kNodes; node++) {
        nodes[node] = down.atNode(node / kNodes, place / 2, [&](int y) {
            return across.atNode(node % kNodes, place % 2,
                                 [&](int x) { return blocks[y * across.blocks() + x]; });
        });
    }
    return nodes;
}

} // namespace

tuning::ChannelTables measureShading(const RawFrame &flat, SensorLevels levels)
{
    if (flat.partAtLeast(flat.whole(), levels.saturated()) > 0.01)
        flat.refuse("the wall is clipped. Take it with a shorter exposure, or check --format");

    tuning::ChannelTables gains;
    for (int channel = 0; channel < 4; channel++) {
        gains[channel] = nodeLevels(flat, channel, levels.black);
        if (*std::max_element(gains[channel].begin(), gains[channel].end()) < levels.span() / 32)
            flat.refuse(
                "the wall is too dark. Take it with a longer exposure, or set --white-level");
    }
    requireSmoothWall(flat, levels.black);

    for (std::vector<double> &nodes : gains) {
        const double darkest = *std::min_element(nodes.begin(), nodes.end());
        const double brightest = *std::max_element(nodes.begin(), nodes.end());
        if (darkest * kMaxGain < brightest) {
            flat.refuse(
                "some part has less than an eighth of the brightest part's light. An evenly "
                "lit wall must fill the frame");
        }
        for (double &node : nodes)
            node = brightest / node;
    }
    return gains;
}

} // namespace clvideo::doctor
