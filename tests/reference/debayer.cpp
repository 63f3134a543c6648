// SPDX-License-Identifier: LGPL-2.1-or-later
#include "reference/debayer.h"

#include <algorithm>
#include <cmath>
#include <memory>

namespace clvideo::reference {
namespace {

using debayer::Method;

double unit(double value)
{
    return std::clamp(value, 0.0, 1.0);
}

int mirror(int index, int count)
{
    const int folded = std::abs(index) % (2 * count - 2);
    return folded < count ? folded : 2 * count - 2 - folded;
}

// This is a plane of the stored frame. It is mirrored at its borders.
class Plane {
public:
    template <typename Value>
    Plane(const HostImage &frame, const Value &value) : width_(frame.width), height_(frame.height)
    {
        for (int y = 0; y < height_; y++) {
            for (int x = 0; x < width_; x++)
                values_.push_back(value(x, y));
        }
    }

    double operator()(int x, int y) const
    {
        return values_[mirror(y, height_) * width_ + mirror(x, width_)];
    }

    // Returns the mean of the two pixels at (x, y) +- (dx, dy).
    double pair(int x, int y, int dx, int dy) const
    {
        return ((*this)(x - dx, y - dy) + (*this)(x + dx, y + dy)) / 2;
    }

private:
    int width_;
    int height_;
    std::vector<double> values_;
};

struct Mosaic {
    std::string order;
    Plane samples;

    char colour(int x, int y) const { return order[2 * (y & 1) + (x & 1)]; }

    // Returns the mean of `plane` over the nearest pixels of this colour.
    double nearest(const Plane &plane, char wanted, int x, int y) const
    {
        double sum = 0;
        int count = 0;
        for (int at = 0; at < 9; at++) {
            if (colour(x + at % 3 - 1, y + at / 3 - 1) == wanted) {
                sum += plane(x + at % 3 - 1, y + at / 3 - 1);
                count++;
            }
        }
        return sum / count;
    }
};

// These are the filters of Malvar, He and Cutler, in eighths.
double malvar(const Mosaic &mosaic, char wanted, int x, int y)
{
    const auto both = [&](int dx, int dy) { return 2 * mosaic.samples.pair(x, y, dx, dy); };
    const double centre = mosaic.samples(x, y);
    const double corners = both(1, 1) + both(1, -1);
    if (wanted == 'g')
        return (4 * centre + 2 * (both(1, 0) + both(0, 1)) - both(2, 0) - both(0, 2)) / 8;
    if (mosaic.colour(x, y) != 'g')
        return (6 * centre + 2 * corners - 1.5 * (both(2, 0) + both(0, 2))) / 8;
    const int dx = mosaic.colour(x + 1, y) == wanted ? 1 : 0;
    const int dy = 1 - dx;
    return (5 * centre + 4 * both(dx, dy) - corners - both(2 * dx, 2 * dy) +
            both(2 * dy, 2 * dx) / 2) /
           8;
}

Plane directionalGreen(const HostImage &frame, const Mosaic &mosaic)
{
    const Plane &m = mosaic.samples;
    const auto estimate = [&](int x, int y, int dx, int dy) {
        return unit(m.pair(x, y, dx, dy) + (m(x, y) - m.pair(x, y, 2 * dx, 2 * dy)) / 2);
    };
    const auto differences = [&](int dx, int dy) {
        return Plane(frame, [&](int x, int y) {
            return (estimate(x, y, dx, dy) - m(x, y)) * (mosaic.colour(x, y) == 'g' ? -1 : 1);
        });
    };
    const std::array planes = {differences(1, 0), differences(0, 1)};

    return {frame, [&](int x, int y) -> double {
                if (mosaic.colour(x, y) == 'g')
                    return m(x, y);
                std::array<double, 2> green{};
                std::array<double, 2> change{};
                for (int dy = 0; dy < 2; dy++) {
                    const int dx = 1 - dy;
                    const Plane &d = planes[dy];
                    green[dy] = unit(estimate(x, y, dx, dy) + (d.pair(x, y, dx, dy) - d(x, y)) / 2);
                    for (int at = 0; at < 15; at++) {
                        const int along = at % 5 - 2;
                        const int across = at / 5 - 1;
                        const int px = x + along * dx + across * dy;
                        const int py = y + along * dy + across * dx;
                        change[dy] += (std::abs(along) == 2 ? 1 : 2) * (across == 0 ? 2 : 1) *
                                      std::abs(d(px - dx, py - dy) - d(px + dx, py + dy)) / 32;
                    }
                }
                double votes = 0;
                for (const double ratio : {1 / 2.5, 1 / 1.25, 1.25, 2.5}) {
                    const double lead = change[1] - ratio * change[0];
                    if (std::abs(lead) < 32.0 / 65535 && std::abs(green[0] - green[1]) > 1e-9)
                        return NAN;
                    votes += lead > 0 ? 1 : 0;
                }
                return (votes * green[0] + (4 - votes) * green[1]) / 4;
            }};
}

// A decision cannot be near to another, so this works on whole numbers, and rounds as the product
// does.
int withoutDefect(const HostImage &in, const RawLayout &layout, int x, int y, int threshold)
{
    const auto inside = [](int index, int count) {
        for (const int step : {4, 2})
            index += index < 0 ? step : index >= count ? -step : 0;
        return index;
    };
    const auto at = [&](int dx, int dy) {
        return layout.sample(in.row(0, inside(y + dy, in.height)), inside(x + dx, in.width));
    };
    const auto mean = [](int a, int b) { return (a + b + 1) / 2; };
    const auto [lowest, highest] = std::minmax(
        {at(-2, -2), at(0, -2), at(2, -2), at(-2, 0), at(2, 0), at(-2, 2), at(0, 2), at(2, 2)});
    const auto [darker, brighter] = std::minmax(
        {0, at(-1, 0) - mean(at(-1, -2), at(-1, 2)), at(1, 0) - mean(at(1, -2), at(1, 2)),
         at(0, -1) - mean(at(-2, -1), at(2, -1)), at(0, 1) - mean(at(-2, 1), at(2, 1))});
    if (at(0, 0) > highest + threshold + 2 * brighter || at(0, 0) < lowest - threshold + 2 * darker)
        return mean(mean(at(-2, 0), at(2, 0)), mean(at(0, -2), at(0, 2)));
    return at(0, 0);
}

// Returns the mean of one colour in the square whose corner is (x, y).
double binned(const Mosaic &mosaic, const CameraStages &stages, char wanted, int x, int y)
{
    double sum = 0;
    int count = 0;
    for (int row = y; row < y + stages.binning; row++) {
        for (int column = x; column < x + stages.binning; column++) {
            if (stages.mono || mosaic.colour(column, row) == wanted) {
                sum += mosaic.samples(column, row);
                count++;
            }
        }
    }
    return sum / count;
}

Rgb finishColors(const Rgb &sensor, const debayer::Settings &settings, const CameraStages &stages)
{
    Rgb rgb = stages.mono ? sensor : mixColors(sensor, settings);
    for (double &value : rgb) {
        value = stages.curve ? stages.curve(unit(value)) : encode(settings.gamma, unit(value));
        value = 255 * unit(0.5 + settings.contrast * (value - 0.5));
    }
    return rgb;
}

} // namespace

double encode(debayer::Gamma gamma, double x)
{
    if (gamma == debayer::Gamma::Srgb)
        return x <= 0.0031308 ? 12.92 * x : 1.055 * std::pow(x, 1 / 2.4) - 0.055;
    if (gamma == debayer::Gamma::Bt709)
        return x < 0.018 ? 4.5 * x : 1.099 * std::pow(x, 0.45) - 0.099;
    return x;
}

Rgb mixColors(const Rgb &sensor, const debayer::Settings &settings)
{
    Rgb rgb = settings.offsets;
    for (size_t entry = 0; entry < settings.matrix.size(); entry++)
        rgb[entry / 3] += settings.matrix[entry] * sensor[entry % 3];
    const double grey = 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
    for (double &value : rgb)
        value = grey + settings.saturation * (value - grey);
    return rgb;
}

RawLayout::RawLayout(const std::string &suffix)
{
    if (suffix.size() >= 2 && suffix[0] == '1') {
        depth_ = std::stoi(suffix);
        kind_ = suffix.size() == 2 ? "le" : suffix.substr(2);
    }
}

int RawLayout::rowBytes(int width) const
{
    if (depth_ == 8)
        return width;
    if (kind_ == "le" || kind_ == "be")
        return 2 * width;
    return depth_ == 10 ? (width + 3) / 4 * 5 : (width + 1) / 2 * 3;
}

int RawLayout::sample(const uint8_t *row, int x) const
{
    if (depth_ == 8)
        return row[x];
    if (kind_ == "le" || kind_ == "be") {
        const int high = kind_ == "le" ? 1 : 0;
        return (row[2 * x + high] << 8 | row[2 * x + 1 - high]) % (1 << depth_);
    }
    if (depth_ == 10 && kind_ == "p") {
        const int bit = 10 * x;
        return (row[bit / 8] | row[bit / 8 + 1] << 8) >> bit % 8 & 0x3ff;
    }
    if (depth_ == 10)
        return row[x / 4 * 5 + x % 4] << 2 | (row[x / 4 * 5 + 4] >> 2 * (x % 4) & 3);

    const uint8_t *three = row + x / 2 * 3;
    const int second = x % 2;
    if (kind_ == "p")
        return (three[0] | three[1] << 8 | three[2] << 16) >> 12 * second & 0xfff;
    if (kind_ == "m")
        return three[second] << 4 | (three[2] >> 4 * second & 15);
    return three[2 * second] << 4 | (three[1] >> 4 * second & 15);
}

// This inverts sample(). It finds the sample that each bit belongs to, and copies that sample's
// bit.
std::vector<uint8_t> RawLayout::pack(std::vector<int> samples) const
{
    const int width = static_cast<int>(samples.size());
    std::vector<uint8_t> row(rowBytes(width));
    samples.resize(width + 4);
    const int groupBytes = rowBytes(4);
    for (int bit = 0; bit < 8 * groupBytes; bit++) {
        std::array<uint8_t, 8> probe{};
        probe[bit / 8] = static_cast<uint8_t>(1 << bit % 8);
        for (int phase = 0; phase < 4; phase++) {
            const int weight = sample(probe.data(), phase);
            for (int x = phase; weight != 0 && x < width; x += 4) {
                if (samples[x] & weight)
                    row[x / 4 * groupBytes + bit / 8] |= probe[bit / 8];
            }
        }
    }
    return row;
}

Picture debayer(const HostImage &in, const std::string &format, Method method,
                const debayer::Settings &settings, const CameraStages &stages)
{
    const RawLayout layout(format.substr(4));
    const std::string order = format.substr(0, 4);
    const double black = settings.blackLevel;
    const double white = settings.whiteLevel != 0 ? settings.whiteLevel : (1 << layout.depth()) - 1;
    const std::string channels = "rgb";

    const auto mosaic = std::make_shared<Mosaic>(
        Mosaic{order, Plane(in, [&](int x, int y) {
                   const char colour = stages.mono ? 'g' : order[2 * (y % 2) + x % 2];
                   double gain = settings.gains[channels.find(colour)];
                   if (stages.shading) {
                       const bool inBluesRow = order.substr(y % 2 == 0 ? 0 : 2, 2).find('b') < 2;
                       const int channel = colour == 'r'                ? 0
                                           : colour == 'b'              ? 3
                                           : inBluesRow && !stages.mono ? 2
                                                                        : 1;
                       gain *= stages.shading(channel, (x + 0.5) / in.width, (y + 0.5) / in.height);
                   }
                   const int sample =
                       stages.correctsDefects
                           ? withoutDefect(in, layout, x, y, static_cast<int>(white - black) / 32)
                           : layout.sample(in.row(0, y), x);
                   return unit(gain * unit((sample - black) / (white - black)));
               })});
    const bool interpolates = !stages.mono && stages.binning == 1;
    const auto green = interpolates && method == Method::Directional
                           ? std::make_shared<Plane>(directionalGreen(in, *mosaic))
                           : nullptr;

    const auto interpolate = [=](char wanted, int x, int y) {
        if (!interpolates)
            return binned(*mosaic, stages, wanted, x, y);
        if (mosaic->colour(x, y) == wanted)
            return mosaic->samples(x, y);
        if (method == Method::Malvar)
            return unit(malvar(*mosaic, wanted, x, y));
        const double bilinear = mosaic->nearest(mosaic->samples, wanted, x, y);
        if (method == Method::Bilinear)
            return bilinear;
        if (wanted == 'g')
            return (*green)(x, y);
        return unit(bilinear + 0.875 * ((*green)(x, y) - mosaic->nearest(*green, wanted, x, y)));
    };
    return [=, area = in.picture](int x, int y) {
        Rgb sensor{};
        for (size_t channel = 0; channel < 3; channel++)
            sensor[channel] = interpolate(channels[channel], area.x + stages.binning * x,
                                          area.y + stages.binning * y);
        return finishColors(sensor, settings, stages);
    };
}

} // namespace clvideo::reference
