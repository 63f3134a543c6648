// SPDX-License-Identifier: LGPL-2.1-or-later
#include "hog/cpu_search.h"

#include "formats/frame_source.h"
#include "hog/cpu.h"
#include "hog/scores.h"
#include "resample/resampler.h"

namespace clvideo::hog {
namespace {

// Neighbouring tiles compute the same blocks where their windows overlap. So tiles are as large as
// the cache allows, unless more of them are needed to keep every thread busy.
constexpr int kLargestTileSide = 256;
constexpr int kSmallestTileSide = 32;
constexpr int kTilesPerThread = 2;
// One pixel of a level takes as long as copying this many bytes.
constexpr size_t kPixelCost = 32;

// Only the first plane is copied.
HostImage copyPictureRows(const HostImage &in, cpu::Scratch<uint8_t> &bytes)
{
    HostImage copy{static_cast<const Geometry &>(in)};
    PlaneShape &shape = copy.planes[0];
    shape.stride = roundUp(shape.rowBytes, kCacheLine);
    copy.data[0] = bytes.reserve(size_t{1} * shape.stride * in.picture.height);
    copy.firstRow[0] = in.picture.y;
    for (int y = in.picture.y; y < in.picture.y + in.picture.height; y++)
        std::copy_n(in.row(0, y), shape.rowBytes, copy.row(0, y));
    return copy;
}

} // namespace

struct CpuSearch::Tables {
    Tables(const PixelFormat &format, const Model &model)
        : plan(Parameters{model, Channels::of(format), Output::Blocks}), weights(model)
    {
    }

    Plan plan;
    ArrangedWeights weights;
};

struct CpuSearch::PreparedTile : Tile {
    // The taps across cover the tile's pixels and their two neighbours. Those down are the level's.
    chain::PreparedResampling resampling;
};

class CpuSearch::Worker final : private StripSource, private BlockSink {
public:
    // What the threads share during one frame.
    struct Job {
        const CpuSearch &search;
        const HostImage &in;
        float threshold;
        const cpu::RowBands &bands;
    };

    void run(const Job &job, const PreparedTile &tile)
    {
        job_ = &job;
        tile_ = &tile;
        const Tables &tables = *job.search.tables_;
        const Rect cells = job.search.pyramid_->cellsOf(tile.windows);
        workspace_.reserveBlocks(tables.plan, cells.width);
        source_.begin(job.search.format_, job.in, {job.in.picture});
        resampler_.begin(tile.resampling, source_);
        scores_.begin(tables.weights, tile.windows.width, tile.windows.height);
        computeBlocks(tables.plan, workspace_, *this, cells.width, {0, cells.height - 1}, *this);
    }

    std::vector<Candidate> candidates;

private:
    void read(int y, uint8_t *samples, int pitch) override
    {
        const Plan &plan = job_->search.tables_->plan;
        const chain::Resampling &taps = tile_->resampling;
        chain::ConstRow rows{};
        resampler_.makeRow(reflect(tile_->windows.y * plan.cellSize + y, taps.down.size()), rows);
        // The channels start with blue, and the components with red.
        for (int component = plan.in.count - 1; component >= 0; component--, samples += pitch)
            roundToBytes(rows[component], taps.across.size(), samples);
    }

    bool take(int row, const float *blocks) override
    {
        scores_.add(row, blocks);
        const Rect &windows = tile_->windows;
        const int y = row + 1 - job_->search.pyramid_->model().blocksY();
        for (int x = 0; x < windows.width && y >= 0; x++) {
            if (const float score = scores_.finished(x); score >= job_->threshold)
                candidates.push_back({tile_->level, windows.x + x, windows.y + y, score});
        }
        return !job_->bands.cancelled();
    }

    const Job *job_ = nullptr;
    const PreparedTile *tile_ = nullptr;
    chain::FrameReader source_;
    chain::Resampler resampler_;
    Workspace workspace_;
    WindowScores scores_;
};

CpuSearch::CpuSearch(const PixelFormat &format, std::shared_ptr<const Pyramid> pyramid)
    : format_(format), pyramid_(std::move(pyramid)),
      tables_(std::make_unique<Tables>(format, pyramid_->model()))
{
}

CpuSearch::~CpuSearch() = default;

void CpuSearch::prepareTiles(int threads)
{
    const double share = pyramid_->cellCount() / (threads == 1 ? 1 : kTilesPerThread * threads);
    int columns = kLargestTileSide;
    int rows = kLargestTileSide;
    const auto tooLarge = [&](const Tile &tile) {
        const Rect cells = pyramid_->cellsOf(tile.windows);
        return cells.width * cells.height > share;
    };
    std::vector<Tile> tiles = pyramid_->tiles(columns, rows);
    while (rows > kSmallestTileSide && std::any_of(tiles.begin(), tiles.end(), tooLarge)) {
        (columns == rows ? columns : rows) /= 2;
        tiles = pyramid_->tiles(columns, rows);
    }

    const Plan &plan = tables_->plan;
    std::vector<PreparedTile> prepared;
    prepared.reserve(tiles.size());
    for (const Tile &tile : tiles) {
        const chain::Resampling &level = pyramid_->levels()[tile.level].resampling;
        const Rect cells = pyramid_->cellsOf(tile.windows);
        const chain::Resampling resampling{(1 << plan.in.count) - 1,
                                           reflectedTaps(level.across, cells.x * plan.cellSize - 1,
                                                         cells.width * plan.cellSize + 2),
                                           level.down, level.acrossFirst};
        prepared.push_back({tile, {resampling, format_, 0, {}}});
    }
    tiles_ = std::move(prepared);
    workers_.resize(threads);
}

void CpuSearch::run(const HostImage &in, float threshold, cpu::RowBands &bands,
                    std::vector<Candidate> &candidates)
{
    const int size = tables_->plan.cellSize;
    const int threads =
        bands.workers(static_cast<int>(std::min<double>(pyramid_->cellCount(), INT32_MAX)),
                      kPixelCost * size * size);
    if (workers_.size() != static_cast<size_t>(threads))
        prepareTiles(threads);

    // Every level reads the picture again, so uncached memory is copied first.
    const HostImage image = in.uncached ? copyPictureRows(in, copy_) : in;
    const Worker::Job job{*this, image, threshold, bands};

    for (Worker &worker : workers_)
        worker.candidates.clear();
    bands.each(static_cast<int>(tiles_.size()), threads,
               [&](int worker, int tile) { workers_[worker].run(job, tiles_[tile]); });
    for (const Worker &worker : workers_)
        candidates.insert(candidates.end(), worker.candidates.begin(), worker.candidates.end());
}

} // namespace clvideo::hog
