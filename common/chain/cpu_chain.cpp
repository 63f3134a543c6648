// SPDX-License-Identifier: LGPL-2.1-or-later
#include "chain/cpu_chain.h"

#include "chain/fast_paths.h"

namespace clvideo::chain {
namespace {

constexpr int kStripRows = 4;

// Returns an image with this geometry that holds only the rows of a strip.
HostImage stripOf(const Geometry &geometry, cpu::Scratch<uint8_t> &memory)
{
    HostImage strip{geometry};
    size_t size = 0;
    for (PlaneShape &plane : strip.planes) {
        plane.stride = roundUp(plane.rowBytes, kCacheLine);
        size += size_t{kStripRows} * plane.stride;
    }
    uint8_t *next = memory.reserve(size);
    for (int plane = 0; plane < strip.planeCount; plane++)
        strip.data[plane] =
            std::exchange(next, next + ptrdiff_t{kStripRows} * strip.planes[plane].stride);
    return strip;
}

size_t bytesOf(const Geometry &image)
{
    size_t bytes = 0;
    for (int plane = 0; plane < image.planeCount; plane++)
        bytes += size_t{1} * image.planes[plane].rowBytes * image.planes[plane].rows;
    return bytes;
}

} // namespace

const CpuPlan &CpuChain::planFor(const Picture &picture, size_t index)
{
    const PlanKey key(request_, *picture.settings, picture.source->geometry(), picture.out);
    std::optional<CpuPlan> &kept = plans_[index];
    return kept && kept->key == key ? *kept : kept.emplace(request_, color_, key);
}

// Returns how many threads should take whole pictures, or 0 if they should share each one's rows.
int CpuChain::threadsForWhole(Span<Picture> pictures, const cpu::RowBands &bands) const
{
    // With fewer pictures than this for each thread, the last ones would leave many threads idle.
    constexpr size_t kLeastForThread = 3;
    // This is the time for a sample of a picture that has no plan yet, in bytes that could be
    // copied.
    constexpr size_t kSampleCost = 8;
    size_t cost = 0;
    for (const Picture &picture : pictures) {
        // A warp gathers its source for all threads. And a stop must not wait for a huge picture.
        if (picture.settings->framing.warp || picture.out.height > cpu::RowBands::kMostBandRows)
            return 0;
        cost += kSampleCost * 3 * picture.out.width * picture.out.height;
    }
    const int threads = bands.workers(1, cost);
    return pictures.size() >= kLeastForThread * threads ? threads : 0;
}

void CpuChain::begin(const Picture &picture, const CpuPlan &plan, int thread,
                     Workspace &workspace) const
{
    workspace.source = &picture.source->open(thread, plan.access);
    if (plan.loop)
        workspace.scratch.reserve(plan.scratchBytes);
    workspace.codes.update(request_, color_, *picture.settings);
    if (picture.sink)
        workspace.strip = stripOf(picture.out, workspace.stripBytes);
    if (plan.takesSteps)
        workspace.steps.begin(plan, *workspace.source, workspace.samplers,
                              picture.sink ? workspace.strip : picture.out,
                              workspace.codes.tensor(), workspace.codes.background());
}

void CpuChain::write(const Picture &picture, const CpuPlan &plan, RowRange rows, bool streaming,
                     Workspace &workspace)
{
    if (!picture.sink) {
        writeRows(picture.out, plan, rows, streaming && plan.streams, workspace);
        return;
    }
    const PixelFormat &format = *plan.request.out.format;
    HostImage &strip = workspace.strip;
    for (int y = rows.begin; y < rows.end; y += kStripRows) {
        const RowRange part{y, std::min(y + kStripRows, rows.end)};
        strip.firstRow.fill(y);
        if (format.chromaShiftY != 0)
            strip.firstRow[format.u().plane] = strip.firstRow[format.v().plane] = y / 2;
        writeRows(strip, plan, part, false, workspace);
        picture.sink->take(strip, part);
    }
}

void CpuChain::writeRows(const HostImage &out, const CpuPlan &plan, RowRange rows, bool streaming,
                         Workspace &workspace)
{
    if (!plan.loop) {
        workspace.steps.write(rows, streaming);
        return;
    }
    const int edge = plan.loop->edgeRows();
    const int top = std::clamp(edge, rows.begin, rows.end);
    const int bottom = edge == 0 ? rows.end : std::clamp((out.height - edge) & ~1, top, rows.end);
    if (rows.begin < top)
        workspace.steps.write({rows.begin, top}, streaming);
    if (top < bottom)
        plan.loop->write({*workspace.source,
                          out,
                          {top, bottom},
                          streaming,
                          workspace.scratch.data(),
                          workspace.samplers.data(),
                          workspace.codes});
    if (bottom < rows.end)
        workspace.steps.write({bottom, rows.end}, streaming);
    if (plan.loop->leavesChroma())
        workspace.steps.writeChroma(rows);
}

void CpuChain::runInBands(const Picture &picture, const CpuPlan &plan, bool streaming,
                          cpu::RowBands &bands)
{
    Source &source = *picture.source;
    const int height = picture.out.height;
    const Rect &read = plan.key.transform.source;
    const uint64_t sourceCost = uint64_t{source.pixelCost()} * read.width * read.height;
    const HostImage *whole = plan.key.warp ? source.gather(plan.access.area, bands) : nullptr;
    const RowRange due = picture.borders
                             ? picture.borders->rowsToWrite(picture.out, *picture.settings,
                                                            plan.key.transform.destination)
                             : RowRange{0, height};
    driver_.run(
        bands,
        {due.end - due.begin, plan.rowCost + static_cast<size_t>(sourceCost / height), streaming},
        [&](int thread, Workspace &workspace) {
            for (const int grid : {kFullGrid, kChromaGrid}) {
                if (const std::optional<Mesh> &mesh = plan.grids[grid].mesh; mesh && whole)
                    workspace.samplers[grid].begin(*mesh, *request_.in.format, *whole,
                                                   plan.weightsByAlpha());
            }
            begin(picture, plan, thread, workspace);
        },
        [&](RowRange rows, Workspace &workspace) {
            write(picture, plan, {due.begin + rows.begin, due.begin + rows.end}, streaming,
                  workspace);
        });
    if (picture.borders && !bands.cancelled())
        picture.borders->noteWritten(picture.out);
}

const std::string &CpuChain::run(Span<Picture> pictures, cpu::RowBands &bands)
{
    plans_.resize(std::max(plans_.size(), pictures.size()));
    const CpuPlan &first = planFor(pictures[0], 0);
    const auto planOf = [&](size_t index) -> const CpuPlan & {
        return index == 0 ? first : planFor(pictures[index], index);
    };
    const int threads = threadsForWhole(pictures, bands);
    size_t bytes = 0;
    for (const Picture &picture : pictures) {
        bytes += bytesOf(picture.out);
        picture.source->share(threads);
    }

    stores_.run(first.streams && !pictures[0].sink ? bytes : 0, [&](bool streaming) {
        if (threads == 0) {
            for (size_t index = 0; index < pictures.size() && !bands.cancelled(); index++)
                runInBands(pictures[index], planOf(index), streaming, bands);
            return;
        }
        driver_.runEach(bands, static_cast<int>(pictures.size()), threads, streaming,
                        [&](int index, int thread, Workspace &workspace) {
                            const Picture &picture = pictures[index];
                            const CpuPlan &plan = planOf(index);
                            begin(picture, plan, thread, workspace);
                            write(picture, plan, {0, picture.out.height}, streaming, workspace);
                        });
    });
    return first.text();
}

} // namespace clvideo::chain
