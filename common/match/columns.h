// SPDX-License-Identifier: LGPL-2.1-or-later
// Patterns as kernels/match.cl reads them.
#pragma once

#include "match/pattern.h"

namespace clvideo::match {

// Words of a pattern that lie one below the other, and leave out the same bytes.
struct Column {
    uint32_t place; // y << 16 | x
    uint32_t length;
    uint32_t firstWord;
    uint32_t mask;
};

struct ColumnTable {
    static constexpr int kMaxLength = 64;

    ColumnTable() = default;
    ColumnTable(const Patterns &patterns, Method method, int tolerance);

    std::vector<Column> columns;
    std::vector<uint32_t> words;
    std::vector<int> starts; // Each pattern's first column, and then the end.
};

} // namespace clvideo::match
