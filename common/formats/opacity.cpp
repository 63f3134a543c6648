// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/opacity.h"

#include <cstring>

namespace clvideo::chain {

bool allOpaque(const uint8_t *words, size_t bytes, const ComponentView &alpha)
{
    using Bytes = uint8_t __attribute__((vector_size(16)));
    std::array<Bytes, 4> common{~Bytes{}, ~Bytes{}, ~Bytes{}, ~Bytes{}};
    const auto take = [&](const uint8_t *from) {
#pragma GCC unroll 4
        for (size_t part = 0; part < common.size(); part++) {
            Bytes loaded;
            std::memcpy(&loaded, from + part * sizeof loaded, sizeof loaded);
            common[part] &= loaded;
        }
    };
    for (; bytes >= sizeof common; bytes -= sizeof common, words += sizeof common)
        take(words);
    std::array<uint8_t, sizeof common> tail;
    tail.fill(UINT8_MAX);
    std::memcpy(tail.data(), words, bytes);
    take(tail.data());

    // An alpha fills its bytes, and a vector holds whole words.
    const Bytes all = common[0] & common[1] & common[2] & common[3];
    const WordLayout &layout = alpha.layout;
    bool opaque = true;
    for (int byte = 0; byte < int{sizeof all}; byte += layout.bytes()) {
        const int first = byte + alpha.channel * layout.channelBytes();
        opaque &= (all[first] & all[first + layout.channelBytes() - 1]) == UINT8_MAX;
    }
    return opaque;
}

} // namespace clvideo::chain
