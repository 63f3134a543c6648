// SPDX-License-Identifier: LGPL-2.1-or-later
// Weights colours by their alpha, so that those of transparent pixels do not show at an edge. The
// kernels do exactly what is defined here.
//
// A sample of the output is *mixed* if its taps on a grid of the input differ in alpha. Every other
// sample keeps the result of the resamplers, to which the weights would make no difference. For a
// mixed one, the products of both axes' weights, the alpha and the colour are summed exactly. If
// those of the weights and the alpha add up to 0 or less, every alpha counts as 1.
//
// The alpha of subsampled chroma is the sum over the four corners of the pixels that it covers.
#pragma once

#include "chain/alpha_bytes.h"
#include "chain/cpu_plan.h"

namespace clvideo::chain {

// Corrects the resampled rows of one grid of the output, for one thread.
class AlphaWeights {
public:
    // Starts a frame, and allocates what it needs. The arguments must outlive the frame.
    void begin(const CpuPlan &plan, int grid, RowReader &source);
    // Returns whether all the input rows are opaque that this row of the picture needs.
    bool isOpaque(int y);
    // If this row of the picture has mixed samples, `row` is pointed at a corrected copy.
    void apply(int y, ConstRow &row);

private:
    // Three colours times their alpha, and then the alpha.
    using Sums = std::array<int64_t, 4>;
    struct Span {
        int begin;
        int end;
    };

    // One grid of the input. Its arrays count columns from the first tap.
    struct Input {
        const PreparedResampling *taps = nullptr;
        bool subsampled = false;
        std::vector<Span> columns; // These are the pixels that each subsampled column covers.
        std::vector<Span> blocks;  // These are the columns that each block of the output needs.
        // These are the bits of alpha that all of a column's taps have, and that any has.
        cpu::Scratch<uint16_t> inAll;
        cpu::Scratch<uint16_t> inAny;
        std::vector<Sums> sums;
        bool hasBytes = false; // The next member then takes the weighted sums.
        ByteAlphaSums bytes;

        // Returns the columns that these samples of the output need.
        Span tapsOf(Span outputs) const;
        bool hasOneAlpha(Span span) const;
        // Returns a bit for each sample of one block of the output.
        uint32_t mixedOf(Span outputs) const;
    };

    Span pixelsOf(const Input &input, bool alongRows, int sample) const;
    bool isOpaque(const Input &input, int y);
    const uint16_t *alphaOf(const Input &input, int row, Span columns);
    void findAlphaBits(Input &input, int y);
    bool findMixed();
    void unpack(const Input &input, int row, Span columns);
    void sumColumns(Input &input, int y, bool weighted);
    void resolve(const Input &input, bool weighted);

    const CpuPlan *plan_ = nullptr;
    RowReader *source_ = nullptr;
    std::optional<ComponentView> alpha_;
    int width_ = 0;
    std::vector<Input> inputs_;
    Span pixels_{};              // The taps need the alpha of these pixels in a row.
    std::vector<int8_t> opaque_; // This is for each row of alpha, and -1 until it has been read.

    // These are the mixed samples of the row, and some runs that hold them all.
    std::vector<int> mixed_;
    std::vector<Span> runs_;
    std::vector<int> pending_;

    RowSets unpacked_;
    cpu::Scratch<uint16_t> alphas_;
    RowSets result_;
};

} // namespace clvideo::chain
