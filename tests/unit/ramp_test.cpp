// SPDX-License-Identifier: LGPL-2.1-or-later
// A ramp is a shortcut in integers, so it must give exactly the taps that real numbers give.
#include "image/image.h"
#include "resample/ramp.h"
#include "support/random.h"

namespace clvideo::test {
namespace {

using namespace chain;

// Long sides that are powers of two put weights exactly between two steps.
int randomLength(Random &random)
{
    const int kind = random.between(0, 39);
    return kind == 0   ? 1 << random.between(12, 14)
           : kind == 1 ? random.between(1, kMaxDimension)
           : kind < 10 ? random.between(1, 5)
                       : random.between(1, 200);
}

Sampling randomSampling(int pixels, Random &random)
{
    const int shift = random.between(0, 2);
    return {shift, shift > 0 && random.coin(), divideUp(pixels, 1 << shift)};
}

std::vector<int> numbersOf(const TapTable &table)
{
    std::vector numbers = {table.step, table.maxCount, table.begin, table.end};
    for (const auto &[first, count] : table.entries)
        numbers.insert(numbers.end(), {first, count});
    numbers.insert(numbers.end(), table.weights.begin(), table.weights.end());
    return numbers;
}

TEST(Ramps, GiveTheDesignedTaps)
{
    Random random;
    int ramps = 0;
    for (int round = 0; round < 6000 && !HasFailure(); round++) {
        const Filter filter{
            random.pick(std::array{ScaleMethod::Nearest, ScaleMethod::Bilinear, ScaleMethod::Auto}),
            random.between(0, 5) != 0, random.coin(), random.coin()};
        const int from = randomLength(random);
        const int to = filter.scales ? randomLength(random) : from;
        const auto begin = [&](int length) {
            return std::min(randomLength(random) - 1, kMaxDimension - length);
        };
        AxisMap map{begin(from), from, begin(to), to, random.coin(), false};
        if (filter.scales && from > 1 && random.between(0, 3) == 0)
            map.field = random.between(0, 1);
        const Sampling in = randomSampling(map.sourceBegin + from + random.between(0, 3), random);
        const Sampling out = randomSampling(map.begin + to + random.between(0, 3), random);
        const std::optional<TapRamp> ramp = makeRamp(map, in, out, filter);
        if (!ramp)
            continue;
        ramps++;
        EXPECT_TRUE(numbersOf(ramp->table()) == numbersOf(designTaps(map, in, out, filter)))
            << from << " at " << map.sourceBegin << " to " << to << " at " << map.begin;
    }
    EXPECT_GT(ramps, 4000);
}

} // namespace
} // namespace clvideo::test
