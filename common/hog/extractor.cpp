// SPDX-License-Identifier: LGPL-2.1-or-later
#include "hog/extractor.h"

#include "hog/opencl.h"

#include <algorithm>
#include <cmath>

namespace clvideo::hog {
namespace {

// Two backends' floats may differ by this much, which is twice the error that each may have.
constexpr float kTolerance = 0.004F;

const float *floatsIn(const HostImage &image, int y)
{
    return reinterpret_cast<const float *>(image.row(0, y));
}

bool blocksAgree(const HostImage &first, const HostImage &second, int y)
{
    const float *values = floatsIn(first, y);
    return std::equal(values, values + first.planes[0].rowBytes / sizeof(float),
                      floatsIn(second, y),
                      [](float a, float b) { return std::abs(a - b) <= kTolerance; });
}

// An angle on the edge between two bins may name either pair, so votes are compared bin by bin.
bool votesAgree(const HostImage &first, const HostImage &second, int y)
{
    for (int x = 0; x < 2 * first.width; x += 2) {
        const auto share = [&](const HostImage &image, uint8_t bin) {
            const float *votes = floatsIn(image, y) + x;
            const uint8_t *bins = image.row(1, y) + x;
            return (bins[0] == bin ? votes[0] : 0) + (bins[1] == bin ? votes[1] : 0);
        };
        const float limit = kTolerance * (floatsIn(second, y)[x] + floatsIn(second, y)[x + 1] + 1);
        for (const uint8_t bin : {first.row(1, y)[x], first.row(1, y)[x + 1], second.row(1, y)[x],
                                  second.row(1, y)[x + 1]}) {
            if (!(std::abs(share(first, bin) - share(second, bin)) <= limit))
                return false;
        }
    }
    return true;
}

} // namespace

void Extractor::runOnCpu(HostImages inputs, const HostImage &out, cpu::RowBands &bands)
{
    const HostImage &in = inputs[0];
    const bool gradient = plan_.output == Output::Gradient;
    const int cellRows = gradient ? 1 : plan_.cellSize;
    const int rows = plan_.output == Output::Glyphs ? divideUp(out.height, cellRows) : out.height;

    // Each strip reads the same rows, so uncached ones are copied, a short band at a time. A
    // gradient reads one row above and one below. A block also reads the next row of cells.
    const int bandRows = !in.uncached ? rows : gradient ? 64 : 12;
    const int below = 1 + (plan_.output == Output::Blocks ? cellRows : 0);
    const size_t rowCost = size_t{1} * in.picture.width * (gradient ? 12 : 32 * cellRows);
    const auto prepare = [&](int /*thread*/, Worker &worker) {
        worker.workspace.reserve(plan_, in.picture.width);
        worker.reader.beginBytes(in, bandRows * cellRows + below);
    };
    stores_.run(gradient ? static_cast<size_t>(out.planes[0].span()) : 0, [&](bool streaming) {
        driver_.run(bands, {rows, rowCost, streaming}, prepare, [&](RowRange band, Worker &worker) {
            for (int begin = band.begin; begin < band.end; begin += bandRows) {
                const int end = std::min(begin + bandRows, band.end);
                worker.reader.preload(
                    0, {in.picture.y + std::max(begin * cellRows - 1, 0),
                        in.picture.y + std::min(end * cellRows + below, in.picture.height)});
                extractRows(
                    {plan_, in, worker.reader, out, begin, end, worker.workspace, streaming});
            }
        });
    });
}

std::string_view Extractor::plan() const
{
    return plan_.output == Output::Gradient ? "gradient"
           : plan_.output == Output::Blocks ? "gradient -> cells -> blocks"
                                            : "gradient -> cells -> glyphs";
}

std::unique_ptr<Launcher> Extractor::compile(opencl::Builder &builder) const
{
    if constexpr (kHasOpenCl)
        return makeLauncher(plan_, builder);
    return nullptr;
}

std::vector<SelfCheck> Extractor::selfChecks() const
{
    const int height = 3 * plan_.cellSize + 1;
    std::vector<SelfCheck> checks;
    for (const int width : kSelfCheckWidths) {
        const Geometry out =
            plan_.output == Output::Gradient ? gradientGeometry(width, height)
            : plan_.output == Output::Blocks
                ? blockGeometry(plan_.blocksIn(width), plan_.blocksIn(height), plan_.bins)
                : tightGeometry(*plan_.glyphFormat, width, height);
        checks.push_back(
            {snapshot(), {tightGeometry(width * plan_.in.pixelBytes, width, height)}, out});
    }
    return checks;
}

std::string Extractor::kind() const
{
    std::string text = "hog";
    for (const int number : {static_cast<int>(plan_.output), plan_.in.count, plan_.in.pixelBytes,
                             plan_.bins, plan_.cellSize, int{plan_.gamma}})
        text += " " + std::to_string(number);
    return text;
}

std::unique_ptr<Operation> Extractor::snapshot() const
{
    return std::make_unique<Extractor>(static_cast<const Parameters &>(plan_));
}

bool Extractor::agrees(const HostImage &out, const Operation &reference,
                       const HostImage &expected) const
{
    if (plan_.output == Output::Glyphs)
        return Operation::agrees(out, reference, expected);
    for (int y = 0; y < out.height; y++) {
        if (!(plan_.output == Output::Blocks ? blocksAgree : votesAgree)(out, expected, y))
            return false;
    }
    return true;
}

} // namespace clvideo::hog
