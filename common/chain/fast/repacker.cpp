// SPDX-License-Identifier: LGPL-2.1-or-later
// The loops that only move, repeat and average bytes.
#include "chain/fast/byte_rows.h"
#include "chain/fast_paths.h"

#include <cstring>

namespace clvideo::chain {
namespace {

// One channel of the input's words.
struct Pick {
    // This is null for alpha or padding that is always 255.
    const PreparedResampling *resampling = nullptr;
    int plane = 0;
    int rowStep = 1;
    int rowOffset = 0;
    int wordBytes = 1;
    int channel = 0;
    int firstByte = 0;
    int count = 0;
    bool doubled = false; // Each byte is repeated.

    bool sharesWordsWith(const Pick &other) const
    {
        return resampling && other.resampling && plane == other.plane &&
               rowOffset == other.rowOffset && !doubled && !other.doubled;
    }
};

// How one plane of the output is made.
struct PlaneRecipe {
    enum class Kind { Interleave, PixelPairs, Shuffle };

    int plane = 0;
    int shiftY = 0;
    int count = 0; // This is the number of words in a row.
    Kind kind = Kind::Interleave;
    // There is a pick for each byte of a word. For PixelPairs they are luma and the two chromas.
    std::vector<Pick> picks{};
    std::array<int, 4> sources{}; // These are for Shuffle.
};

bool copiesOrAverages(const TapTable &down)
{
    for (int entry = 0; entry < down.size(); entry++) {
        if (down.entries[entry].count > 1 && down.weightsOf(entry)[0] != kWholeWeight / 2)
            return false;
    }
    return down.maxCount <= 2;
}

bool isChromaPlane(const PixelFormat &format, int plane)
{
    return format.isSubsampled(1) && plane != format.y().plane &&
           (plane == format.u().plane || plane == format.v().plane);
}

class Repacker final : public FusedLoop {
public:
    explicit Repacker(const CpuPlan &plan)
        : in_(*plan.request.in.format), out_(*plan.request.out.format), plan_(plan)
    {
        for (int plane = 0; plane < out_.planeCount; plane++) {
            if (!isChromaPlane(out_, plane))
                recipes_.push_back(recipeFor(plane));
        }
        // Chroma that shares its words with the luma would be read twice.
        const bool mayLeaveChroma =
            possible_ && in_.packing != Packing::External && isChromaPlane(in_, in_.u().plane);
        const size_t withoutChroma = recipes_.size();
        for (int plane = 0; plane < out_.planeCount; plane++) {
            if (isChromaPlane(out_, plane))
                recipes_.push_back(recipeFor(plane));
        }
        if (!possible_ && mayLeaveChroma) {
            recipes_.resize(withoutChroma);
            possible_ = leavesChroma_ = true;
        }
        splitsPairs_ = possible_ && splitsRowPairs();
    }

    bool possible() const { return possible_; }
    bool streams() const { return splitsPairs_ && !isPlanar(); }
    bool leavesChroma() const override { return leavesChroma_; }

    void write(const Band &band) const override
    {
        for (int y = band.rows.begin; y < band.rows.end; y++) {
            if (splitsPairs_ && y % 2 == 0 && y + 1 < band.rows.end && writeRowPair(y, band)) {
                y++;
                continue;
            }
            for (const PlaneRecipe &recipe : recipes_) {
                // A row of chroma follows the rows that it covers, while those are in the cache.
                if (y == band.out.height - 1) {
                    for (int row = y >> recipe.shiftY; row < band.out.planes[recipe.plane].rows;
                         row++)
                        writeRow(recipe, row, band);
                } else if ((y + 1) % (1 << recipe.shiftY) == 0) {
                    writeRow(recipe, y >> recipe.shiftY, band);
                }
            }
        }
    }

private:
    Pick pickFor(int component)
    {
        const int grid = out_.isSubsampled(component) ? kChromaGrid : kFullGrid;
        const PreparedResampling *resampling =
            plan_.resampling(grid, in_.isSubsampled(component) ? kChromaGrid : kFullGrid);
        if (!plan_.color.formulas[component].copies) {
            possible_ &= component == PixelFormat::kAlpha && !in_.hasAlpha();
            return {};
        }
        const ComponentView view(in_, component, plan_.access.transposed);
        const TapTable &across = resampling->across;
        const int bytes = view.layout.bytes();
        possible_ &= bytes != 3 && (!resampling->filtersAcross || across.copies(2)) &&
                     copiesOrAverages(resampling->down) &&
                     resampling->down.size() == plan_.grids[grid].height;
        return {resampling,
                view.plane,
                view.rowStep,
                view.rowOffset,
                bytes,
                view.channel,
                across.begin * bytes,
                across.end - across.begin,
                resampling->filtersAcross};
    }

    PlaneRecipe recipeFor(int plane)
    {
        PlaneRecipe recipe{plane};
        const bool pairs = out_.planeCount == 1 && out_.hasChroma();
        for (int component = 0; component < 4; component++) {
            const Component &own = out_.components[component];
            if (!out_.has(component) || own.plane != plane)
                continue;
            const bool subsampled = out_.isSubsampled(component);
            recipe.shiftY = subsampled ? out_.chromaShiftY : 0;
            recipe.count = plan_.grids[subsampled ? kChromaGrid : kFullGrid].width;
            recipe.picks.resize(pairs ? 3 : own.wordBytes);
            recipe.picks[!pairs       ? own.shift / 8
                         : subsampled ? 1 + own.shift / 16
                                      : 0] = pickFor(component);
        }
        recipe.kind = pairs ? PlaneRecipe::Kind::PixelPairs : PlaneRecipe::Kind::Interleave;
        if (possible_ && recipe.picks.size() > 1)
            mergePicks(recipe);
        return recipe;
    }

    // Where all the bytes come from the same words, one pass is enough.
    void mergePicks(PlaneRecipe &recipe) const
    {
        std::vector<Pick> &picks = recipe.picks;
        const Pick model = picks[1];
        const auto fits = [&](const Pick &pick) {
            return !pick.resampling || pick.sharesWordsWith(model);
        };
        if (!std::all_of(picks.begin(), picks.end(), fits) ||
            (picks.size() > 2 && model.resampling->down.maxCount > 1))
            return;

        if (picks.size() == 2 && picks[1].channel == picks[0].channel + model.wordBytes / 2) {
            picks.pop_back();
            picks[0].wordBytes /= 2;
            picks[0].count *= 2;
        } else if (picks.size() == 4 && model.wordBytes == 4) {
            recipe.kind = PlaneRecipe::Kind::Shuffle;
            for (int byte = 0; byte < 4; byte++)
                recipe.sources[byte] = picks[byte].resampling ? picks[byte].channel : -1;
        } else if (recipe.kind == PlaneRecipe::Kind::PixelPairs && model.wordBytes == 4 &&
                   picks[0].firstByte == model.firstByte && plan_.key.out[0] % 2 == 0) {
            const int luma = out_.y().shift / 8;
            recipe.kind = PlaneRecipe::Kind::Shuffle;
            for (int half = 0; half < 2; half++) {
                recipe.sources[2 * half + luma] = 2 * half + picks[0].channel;
                recipe.sources[2 * half + 1 - luma] = picks[1 + half].channel;
            }
        }
    }

    // From packed 4:2:2 to 4:2:0, all planes come from the same words, so one pass is enough.
    bool splitsRowPairs() const
    {
        const Pick &luma = recipes_[0].picks[0];
        const auto fits = [&](const PlaneRecipe &recipe) {
            const Pick &chroma = recipe.picks[0];
            const int planes = static_cast<int>(recipes_.size()) - 1;
            return recipe.picks.size() == 1 && recipe.shiftY == 1 && chroma.plane == luma.plane &&
                   chroma.wordBytes == 2 * planes && chroma.firstByte == luma.firstByte &&
                   chroma.count * planes == luma.count && !chroma.doubled;
        };
        return recipes_.size() > 1 && recipes_[0].picks.size() == 1 && luma.wordBytes == 2 &&
               luma.count == plan_.key.out[0] && !plan_.key.interlaced &&
               !plan_.access.transposed && std::all_of(recipes_.begin() + 1, recipes_.end(), fits);
    }

    // Returns false, and does nothing, unless the chroma is the mean of the luma's two rows.
    bool writeRowPair(int y, const Band &band) const
    {
        const Pick &luma = recipes_[0].picks[0];
        const int top = luma.resampling->down.entries[y].first;
        const int bottom = luma.resampling->down.entries[y + 1].first;
        const auto [first, taps] = recipes_[1].picks[0].resampling->down.entries[y / 2];
        uint8_t *const pairs = isPlanar() ? band.scratch : band.out.row(1, y / 2);
        if (taps != 2 || first != std::min(top, bottom) ||
            !splitRowPair(luma.channel, {inputRow(luma, top, band), inputRow(luma, bottom, band)},
                          luma.count, {band.out.row(0, y), band.out.row(0, y + 1), pairs},
                          band.streaming && !isPlanar()))
            return false;
        for (size_t index = 1; isPlanar() && index < recipes_.size(); index++) {
            const PlaneRecipe &recipe = recipes_[index];
            pickBytes(2, recipe.picks[0].channel / 2, pairs, nullptr, recipe.count,
                      band.out.row(recipe.plane, y / 2));
        }
        return true;
    }

    bool isPlanar() const { return recipes_.size() > 2; }

    static const uint8_t *inputRow(const Pick &pick, int row, const Band &band)
    {
        return band.source.row(pick.plane, row * pick.rowStep + pick.rowOffset) + pick.firstByte;
    }

    // Returns the address of `count` bytes, which is `out` unless the input has them already.
    static const uint8_t *bytesOf(const Pick &pick, int y, int count, const Band &band,
                                  uint8_t *out, uint8_t *spare)
    {
        if (!pick.resampling)
            return static_cast<uint8_t *>(std::memset(out, 255, count));
        const TapTable &down = pick.resampling->down;
        const auto [first, taps] = down.entries[y];
        const uint8_t *bytes = inputRow(pick, first, band);
        if (pick.wordBytes > 1 || taps > 1) {
            uint8_t *picked = pick.doubled ? spare : out;
            pickBytes(pick.wordBytes, pick.channel, bytes,
                      taps > 1 ? inputRow(pick, first + down.step, band) : nullptr, pick.count,
                      picked);
            bytes = picked;
        }
        if (!pick.doubled)
            return bytes;
        interleaveBytes(2, {bytes, bytes}, count / 2, out);
        out[count - 1] = bytes[(count - 1) / 2];
        return out;
    }

    void writeRow(const PlaneRecipe &recipe, int y, const Band &band) const
    {
        uint8_t *out = band.out.row(recipe.plane, y);
        const std::vector<Pick> &picks = recipe.picks;
        const ptrdiff_t pitch = Band::scratchPitch(plan_.key);
        const auto scratch = [&](size_t row) { return band.scratch + row * pitch; };
        uint8_t *const spare = scratch(4);

        if (recipe.kind == PlaneRecipe::Kind::Shuffle) {
            shuffleBytes(recipe.sources,
                         inputRow(picks[1], picks[1].resampling->down.entries[y].first, band),
                         recipe.count, out);
        } else if (picks.size() == 1) {
            const int count = band.out.planes[recipe.plane].rowBytes;
            if (const uint8_t *bytes = bytesOf(picks[0], y, count, band, out, spare); bytes != out)
                std::memcpy(out, bytes, count);
        } else {
            ByteRows rows{};
            for (size_t index = 0; index < picks.size(); index++)
                rows[index] = bytesOf(picks[index], y, recipe.count, band, scratch(index), spare);
            if (recipe.kind == PlaneRecipe::Kind::PixelPairs)
                writePixelPairs(rows, band.out.width, spare, out);
            else
                interleaveBytes(static_cast<int>(picks.size()), rows, recipe.count, out);
        }
    }

    void writePixelPairs(const ByteRows &rows, int width, uint8_t *chroma, uint8_t *out) const
    {
        const int luma = out_.y().shift / 8;
        interleaveBytes(2, {rows[1], rows[2]}, out_.chromaWidth(width), chroma);
        interleaveBytes(2, {luma == 0 ? rows[0] : chroma, luma == 0 ? chroma : rows[0]}, width,
                        out);
        if (width % 2 != 0) {
            out[2 * width + luma] = rows[0][width - 1];
            out[2 * width + 1 - luma] = chroma[width];
        }
    }

    const PixelFormat &in_;
    const PixelFormat &out_;
    const CpuPlan &plan_;
    std::vector<PlaneRecipe> recipes_;
    bool possible_ = true;
    bool leavesChroma_ = false;
    bool splitsPairs_ = false;
};

} // namespace

std::unique_ptr<FusedLoop> makeRepacker(CpuPlan &plan)
{
    plan.makeTaps();
    auto repacker = std::make_unique<Repacker>(plan);
    plan.streams |= repacker->streams();
    return repacker->possible() ? std::move(repacker) : nullptr;
}

} // namespace clvideo::chain
