// SPDX-License-Identifier: LGPL-2.1-or-later
// This is the layout in which kernels/match/match.cl reads patterns.
#pragma once

#include "match/pattern.h"

namespace clvideo::match {

// A column is a vertical run of a pattern's words that all have the same mask.
struct Column {
    uint32_t place; // This is y << 16 | x, for the top word.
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
    // This holds the index of each pattern's first column, and then the number of columns.
    std::vector<int> starts;
};

} // namespace clvideo::match
