// SPDX-License-Identifier: LGPL-2.1-or-later
#include "smoothness.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clvideo::doctor {
namespace {

// Random bits have a grain of two thirds of their level. A sensor's noise is far below that.
constexpr double kMaxGrain = 0.4;

[[noreturn]] void refuseRough(const RawFrame &frame, const std::string &finding)
{
    frame.refuse("the frame is not smooth: " + finding);
}

// One channel of an area, with each row divided into runs. The mean of a run has little noise, so
// it shows whether two rows saw the same light.
class Runs {
public:
    Runs(const RawFrame &frame, const Rect &area, int channel, double black, int length)
        : length_(length), columns_(area.width / 2 / length), rows_(area.height / 2),
          means_(size_t{1} * columns_ * rows_)
    {
        const Rect used{area.x, area.y, 2 * length * columns_, 2 * rows_};
        int previous = 0;
        double steps = 0;
        frame.forEachSample(used, channel, [&](int x, int y, int sample) {
            const int column = (x - area.x) / 2;
            means_[(y - area.y) / 2 * columns_ + column / length] += (sample - black) / length;
            steps += column > 0 ? std::abs(sample - previous) : 0;
            previous = sample;
        });
        grain_ = steps / std::max((length * columns_ - 1) * rows_, 1);
    }

    double level() const
    {
        return std::accumulate(means_.begin(), means_.end(), 0.0) /
               static_cast<double>(means_.size());
    }
    // Returns the mean step between neighbours in a row, which is mostly noise.
    double grain() const { return grain_; }
    // Returns the mean difference between two runs that noise explains. Some of a sensor's noise is
    // common to a row, and no run averages that out.
    double noise() const { return grain_ * (1 / std::sqrt(length_) + 1.0 / 3); }

    // Returns the mean step from a run to the one below it.
    double stepDown() const
    {
        double sum = 0;
        for (size_t at = columns_; at < means_.size(); at++)
            sum += std::abs(means_[at] - means_[at - columns_]);
        return sum / std::max(columns_ * (rows_ - 1), 1);
    }

    // Returns the mean difference from another channel of the area, if that had the same level.
    double differenceFrom(const Runs &other) const
    {
        const double scale = level() / other.level();
        double sum = 0;
        for (size_t at = 0; at < means_.size(); at++)
            sum += std::abs(means_[at] - scale * other.means_[at]);
        return sum / static_cast<double>(means_.size());
    }

    // Returns the mean levels of up to 32 bands, from top to bottom or from left to right.
    std::vector<double> profile(bool down) const
    {
        const size_t lines = down ? rows_ : columns_;
        std::vector<double> levels(std::min<size_t>(lines, 32));
        std::vector<double> counts(levels.size());
        for (size_t at = 0; at < means_.size(); at++) {
            const size_t band = (down ? at / columns_ : at % columns_) * levels.size() / lines;
            levels[band] += (means_[at] - levels[band]) / ++counts[band];
        }
        return levels;
    }

private:
    int length_;
    int columns_;
    int rows_;
    std::vector<double> means_;
    double grain_ = 0;
};

// A lens gives one hill of light. Two rows side by side, or two frames above each other, give two.
bool hasValley(const std::vector<double> &profile)
{
    for (auto band = profile.begin(); band != profile.end(); ++band) {
        if (*band < 0.8 * std::min(*std::max_element(profile.begin(), band + 1),
                                   *std::max_element(band, profile.end())))
            return true;
    }
    return false;
}

// Returns the mean step between neighbours of one colour, as a part of the mean level, if the
// samples are whole words in this byte order.
double relativeGrain(const RawFrame &frame, const debayer::RawFormat &words)
{
    double steps = 0;
    double levels = 1;
    for (int y = 0; y < frame.description().height; y++) {
        for (int x = 2; x < frame.description().width; x++) {
            const int sample = words.sample(frame.row(y), x);
            steps += std::abs(sample - words.sample(frame.row(y), x - 2));
            levels += sample;
        }
    }
    return steps / levels;
}

} // namespace

// The wrong order moves the noise from the low bits to the high ones.
void requireByteOrder(const RawFrame &frame)
{
    const debayer::RawFormat &format = *frame.description().format.raw;
    if (format.groupBytes != 2)
        return;
    const bool big = format.fields[0].highByte == 0;
    const double named = relativeGrain(frame, *debayer::findRawFormat(big ? "16be" : "16le"));
    const double other = relativeGrain(frame, *debayer::findRawFormat(big ? "16le" : "16be"));
    if (named > 4 * other) {
        refuseRough(frame, std::string("its bytes seem to be ") + (big ? "little" : "big") +
                               "-endian. Check the byte order in --format");
    }
}

void requireSmoothWall(const RawFrame &flat, double black)
{
    const auto refuse = [&](const std::string &finding) {
        refuseRough(flat, finding + ". Check --size, --format and --stride. A plain, evenly lit "
                                    "wall must fill the frame");
    };
    const Rect whole = flat.whole();
    const int length = std::clamp(whole.width / 64, 1, 32);
    // Down and up a side, even a lens that loses 7/8 of the light changes by less than three times
    // the mean level. A channel has a sample in every second row.
    const double lensStep = 6.0 / std::min(whole.width, whole.height);

    std::vector<Runs> channels;
    for (int channel = 0; channel < 4; channel++) {
        const Runs &runs = channels.emplace_back(flat, whole, channel, black, length);
        if (runs.grain() > (kMaxGrain + lensStep) * runs.level())
            refuse("it is mostly noise");
        if (runs.stepDown() > runs.noise() + (0.01 + lensStep) * runs.level())
            refuse("its rows do not continue each other");
    }
    // The two greens lie in different rows, and differ by a few percent at most. Without colour
    // filters, they differ less.
    const double imbalance = flat.description().format.mono ? 0.01 : 0.04;
    const Runs &green = channels[1];
    if (green.differenceFrom(channels[2]) > green.noise() + (imbalance + lensStep) * green.level())
        refuse("its even and odd rows show different things");

    const std::vector<double> down = green.profile(true);
    if (hasValley(down) || hasValley(green.profile(false)))
        refuse("a dark band crosses it");
    // A height that is too small cuts the hill off, and leaves the rest as further frames.
    if (flat.hasMoreFrames() && down.back() > 1.25 * down.front() &&
        down.back() > 0.95 * *std::max_element(down.begin(), down.end()))
        refuse("it seems to be the top of a taller frame");
}

void requireSmoothPatches(const RawFrame &chart, const std::vector<Rect> &areas, double black)
{
    double level = 0;
    double grain = 0;
    double unexplained = 0;
    for (const Rect &area : areas) {
        for (int channel = 0; channel < 4; channel++) {
            const Runs runs(chart, area, channel, black, std::max(area.width / 4, 1));
            level += std::abs(runs.level());
            grain += runs.grain();
            unexplained += runs.stepDown() - runs.noise();
        }
    }
    if (grain > kMaxGrain * level || unexplained > 0.05 * level)
        refuseRough(chart,
                    "its patches are uneven. Check --size, --format, --stride and --patches");
}

} // namespace clvideo::doctor
