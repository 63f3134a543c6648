// SPDX-License-Identifier: LGPL-2.1-or-later
#include "match/columns.h"

#include <algorithm>

namespace clvideo::match {
namespace {

// Packs a pattern into 32-bit words. A word holds one colour pixel or four neighbouring grey
// pixels, with one byte for each sample. For Method::Mismatch it always holds one pixel.
class WordPacker {
public:
    WordPacker(const Pattern &pattern, Method method, int tolerance)
        : pixels(pattern.channels == 1 && method != Method::Mismatch ? 4 : 1), pattern_(pattern),
          ranges_(method == Method::Mismatch), tolerance_(tolerance)
    {
    }

    uint32_t mask(int x, int y) const
    {
        return join(8, [&](int, int dx) { return pattern_.mask(y)[x + dx] * 255; });
    }

    void append(int x, int y, std::vector<uint32_t> &words) const
    {
        const auto value = [&](int channel, int dx) { return pattern_.row(channel, y)[x + dx]; };
        if (!ranges_) {
            words.push_back(join(8, value));
            return;
        }
        // Each channel has a field of 10 bits. The kernel adds the frame's sample to the first word
        // and subtracts it from the second. Both keep the field's top bit only if the sample is in
        // range.
        words.push_back(
            join(10, [&](int channel, int) { return 512 - value(channel, 0) + tolerance_; }));
        words.push_back(
            join(10, [&](int channel, int) { return 512 + value(channel, 0) + tolerance_; }));
    }

    const int pixels;

private:
    template <typename Field>
    uint32_t join(int bits, const Field &field) const
    {
        uint32_t word = 0;
        for (int index = 0; index < pixels * pattern_.channels; index++)
            word |= static_cast<uint32_t>(field(index / pixels, index % pixels)) << (bits * index);
        return word;
    }

    const Pattern &pattern_;
    const bool ranges_;
    const int tolerance_;
};

} // namespace

ColumnTable::ColumnTable(const Patterns &patterns, Method method, int tolerance) : starts{0}
{
    for (const Pattern &pattern : patterns) {
        const WordPacker source(pattern, method, tolerance);
        for (const Rect &area : pattern.distinctiveAreas({source.pixels, kMaxLength})) {
            uint32_t above = 0;
            for (int y = area.y; y < area.y + area.height; y++) {
                const uint32_t mask = source.mask(area.x, y);
                if (mask != 0 && mask != above) {
                    columns.push_back({static_cast<uint32_t>(y << 16 | area.x), 0,
                                       static_cast<uint32_t>(words.size()), mask});
                }
                if (mask != 0) {
                    columns.back().length++;
                    source.append(area.x, y, words);
                }
                above = mask;
            }
        }
        starts.push_back(static_cast<int>(columns.size()));
    }
}

} // namespace clvideo::match
