// SPDX-License-Identifier: LGPL-2.1-or-later
#include "match/selector.h"

#include "match/score.h"

#include <cmath>
#include <tuple>

namespace clvideo::match {
namespace {

constexpr int kWordBits = 32;
// For each square of this side, only the best position is in the heap. Its Block has the side
// kBestOfSquare.
constexpr int kSquare = 4;
constexpr int kBestOfSquare = 0;
// A run of neighbouring cells shares one entry in the heap, whose Block has the side kRun. Most
// cells never need an entry of their own.
constexpr int kRunCells = 16;
constexpr int kRun = kRunCells * kCell;

// A block's corner is its first position in raster order, so this comparison also orders ties.
struct After {
    bool operator()(const Block &a, const Block &b) const
    {
        return std::tie(a.score, b.y, b.x) < std::tie(b.score, a.y, a.x);
    }
};

void push(std::vector<Block> &heap, Block block)
{
    heap.push_back(block);
    std::push_heap(heap.begin(), heap.end(), After());
}

Block pop(std::vector<Block> &heap)
{
    std::pop_heap(heap.begin(), heap.end(), After());
    const Block block = heap.back();
    heap.pop_back();
    return block;
}

// A method whose results have no fixed range always gives 1.
float confidenceOf(Method method, const Pattern &pattern, double result)
{
    if (method == Method::Mismatch)
        return static_cast<float>(1 - result / static_cast<double>(pattern.count));
    return isNormed(method) ? static_cast<float>(std::max(result, 0.0)) : 1;
}

uint32_t lowBits(int count)
{
    return count >= kWordBits ? ~0U : (1U << count) - 1;
}

} // namespace

template <typename Use>
void Selector::forRuledOut(Block hit, const Use &use)
{
    const int rows = static_cast<int>(reach_.size());
    for (int y = std::max(0, hit.y - rows + 1); y < std::min(positions_.height, hit.y + rows);
         y++) {
        const int reach = reach_[std::abs(y - hit.y)];
        const int left = std::max(0, hit.x - reach);
        const int right = std::min(positions_.width, hit.x + reach + 1);
        uint32_t *row = &covered_[size_t{1} * y * wordsPerRow_];
        for (int x = left - left % kWordBits; x < right; x += kWordBits)
            use(row[x / kWordBits], lowBits(right - x) & ~lowBits(std::max(0, left - x)));
    }
}

void Selector::start(const Query &query, const Pattern &pattern, double minScore)
{
    // Only the last hits' areas are cleared. Clearing the whole map would be slow compared with a
    // GPU's search.
    for (const Block &hit : hits_)
        forRuledOut(hit, [](uint32_t &word, uint32_t /*bits*/) { word = 0; });
    hits_.clear();

    positions_ = query.positions(pattern);
    minScore_ = minScore;
    wanted_ = query.limits(pattern).wanted();
    wordsPerRow_ = divideUp(positions_.width, kWordBits);
    covered_.resize(size_t{1} * wordsPerRow_ * positions_.height);
    bounds_.clear();
    exact_.clear();
    cells_.clear();
    cellIndices_.resize(positions_.inUnitsOf(kCell).area());

    const auto overlaps = [&](int dx, int dy) {
        const double shared = (pattern.width - dx) * (pattern.height - dy);
        return shared / (pattern.width * pattern.height) > query.settings.maxOverlap;
    };
    reach_.clear();
    for (int dy = 0, dx = pattern.width - 1; overlaps(0, dy); dy++) {
        while (!overlaps(dx, dy))
            dx--;
        reach_.push_back(dx);
    }
    if (reach_.empty())
        reach_.push_back(0);
}

void Selector::addBound(Block block)
{
    if (block.score >= minScore_)
        push(bounds_, block);
}

void Selector::addCellBounds(const float *bounds)
{
    cellBounds_ = bounds;
    const Size cells = positions_.inUnitsOf(kCell);
    for (int y = 0; y < cells.height; y++, bounds += cells.width) {
        for (int x = 0; x < cells.width; x += kRunCells) {
            const float highest =
                *std::max_element(bounds + x, bounds + std::min(x + kRunCells, cells.width));
            if (highest >= minScore_)
                bounds_.emplace_back(highest, x * kCell, y * kCell, kRun);
        }
    }
    std::make_heap(bounds_.begin(), bounds_.end(), After());
}

void Selector::splitRun(Block run)
{
    for (int x = run.x; x < std::min(run.x + kRun, positions_.width); x += kCell)
        addBound({cellBounds_[cellAt(x, run.y)], x, run.y, kCell});
}

void Selector::addExact(Block block)
{
    if (block.score < minScore_)
        return;
    push(exact_, block);
    if (wanted_ == 1)
        minScore_ = block.score;
}

void Selector::addCell(int left, int top, const CellScores &scores)
{
    cellIndices_[cellAt(left, top)] = static_cast<int>(cells_.size());
    cells_.push_back(scores);
    for (int y = top; y < top + kCell; y += kSquare) {
        for (int x = left; x < left + kCell; x += kSquare)
            addBestOfSquare(x, y);
    }
}

void Selector::addBestOfSquare(int x, int y)
{
    const int left = x & -kSquare;
    const int top = y & -kSquare;
    if (left >= positions_.width || top >= positions_.height)
        return;
    const CellScores &scores = cells_[cellIndices_[cellAt(left, top)]];
    Block best(-HUGE_VAL, 0, 0, kBestOfSquare);
    for (int row = top; row < top + kSquare; row++) {
        for (uint32_t bits = freeBits(left, row, kSquare); bits != 0; bits &= bits - 1) {
            const int column = left + __builtin_ctz(bits);
            if (const double score = scores[row % kCell * kCell + column % kCell];
                score > best.score)
                best = {score, column, row, kBestOfSquare};
        }
    }
    addExact(best);
}

uint32_t Selector::freeBits(int x, int y, int side) const
{
    if (x >= positions_.width || y >= positions_.height)
        return 0;
    const uint32_t word = covered_[size_t{1} * y * wordsPerRow_ + x / kWordBits];
    return ~word >> x % kWordBits & lowBits(std::min(side, positions_.width - x));
}

std::optional<Block> Selector::firstFree(Block block) const
{
    const int left = block.x & -block.side;
    for (int y = block.y; y < (block.y & -block.side) + block.side; y++) {
        if (const uint32_t bits = freeBits(left, y, block.side))
            return Block(block.score, left + __builtin_ctz(bits), y, block.side);
    }
    return std::nullopt;
}

void Selector::exposeBestBound()
{
    while (!bounds_.empty()) {
        if (bounds_.front().side == kRun)
            splitRun(pop(bounds_));
        else if (!firstFree(bounds_.front()))
            pop(bounds_);
        else
            break;
    }
}

std::optional<Block> Selector::takeBound()
{
    exposeBestBound();
    if (bounds_.empty() || bounds_.front().score < minScore_)
        return std::nullopt;
    return pop(bounds_);
}

bool Selector::takeHits()
{
    while (!full()) {
        exposeBestBound();
        if (!bounds_.empty() && (exact_.empty() || After()(exact_.front(), bounds_.front())))
            return false;
        if (exact_.empty())
            break;

        const Block block = pop(exact_);
        if (block.side == kBestOfSquare) {
            if (freeBits(block.x, block.y, 1) != 0)
                keep(block);
            addBestOfSquare(block.x, block.y);
            continue;
        }

        // The positions of a block become hits one at a time, in order with those of the other
        // blocks.
        const std::optional<Block> next = firstFree(block);
        if (next && next->x == block.x && next->y == block.y)
            keep(block);
        if (next && block.side > 1)
            push(exact_, *next);
    }
    return true;
}

void Selector::keep(Block hit)
{
    hits_.push_back(hit);
    forRuledOut(hit, [](uint32_t &word, uint32_t bits) { word |= bits; });
}

void report(const Query &query, const Pattern &pattern, const std::vector<Block> &hits,
            Findings &findings)
{
    const size_t share = query.limits(pattern).share();
    findings.truncated |= hits.size() > share;
    for (size_t index = 0; index < std::min(hits.size(), share); index++) {
        const Block &hit = hits[index];
        const double result = resultOf(query.method, hit.score);
        findings.hits.push_back(
            {&pattern,
             {query.area.x + hit.x, query.area.y + hit.y, pattern.width, pattern.height},
             result,
             confidenceOf(query.method, pattern, result)});
        findings.hits.back().passedThreshold = query.hasThreshold(pattern);
    }
}

} // namespace clvideo::match
