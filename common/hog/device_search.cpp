// SPDX-License-Identifier: LGPL-2.1-or-later
// The pixels, blocks and scores of a pyramid stay on the device. The host reads how many candidates
// each segment of the scores has, and then the candidates.
#include "hog/device_search.h"

#include "hog/batches.h"
#include "hog/block_kernels.h"
#include "hog/detector.h"
#include "hog_detect_cl.h"
#include "opencl/error.h"

namespace clvideo::hog {
namespace {

// One work-item looks through this many scores.
constexpr int kSegment = 128;
// A row loop reads this many groups of four floats past the last block.
constexpr size_t kSpareQuads = 3;

// This is a candidate as the kernel stores it.
struct IndexedScore {
    cl_int index;
    cl_float score;
};

// Returns the most that a batch's buffers may take. That also bounds the time of a launch, which a
// stop waits for. The host waits twice for each batch, so a large GPU takes 1080p in one.
size_t batchBudget(const opencl::Device &device)
{
    const bool large = device.profile->classes.front() == opencl::DeviceClass::LargeGpu;
    return std::min<uint64_t>(large ? 160 << 20 : 8 << 20, device.maxAllocation / 2);
}

class SearchLauncher final : public Launcher {
public:
    SearchLauncher(const Channels &channels, opencl::Builder &builder)
        : channels_(channels), shape_(builder.shape()), budget_(batchBudget(builder.device())),
          blockKernels_(planar(), BlockKernels::Source::Pyramid, builder),
          resample_(kernel(builder, "resample", {64, 2})),
          score_(kernel(builder, "score_windows", {64, 1})),
          find_(kernel(builder, "find_candidates", {32, 1}))
    {
    }

    void update(const Operation &operation) override
    {
        const Query &query = dynamic_cast<const Detector &>(operation).query();
        if (query.pyramid != query_.pyramid) {
            const Model &model = query.pyramid->model();
            if (!query_.pyramid || &model != &query_.pyramid->model()) {
                blockKernels_.setPlan(Plan({model, planar(), Output::Blocks}));
                hostWeights_ = deviceWeights(model);
                weightsUploaded_ = false;
            }
            layout_ = std::make_unique<Batches>(*query.pyramid, channels_.count, budget_);
            layoutUploaded_ = false;
        }
        query_ = query;
    }

    void enqueue(opencl::Queue &queue, DeviceImages inputs,
                 const opencl::DeviceImage & /*out*/) override
    {
        found_.clear();
        if (layout_->batches.empty())
            return;
        uploadTables(queue);
        for (const Batch &batch : layout_->batches) {
            if (queue.cancelled())
                return;
            scoreWindows(queue, inputs[0], batch);
            if (const int count = countCandidates(queue, batch); count > 0)
                fetchCandidates(queue, batch, count);
        }
    }

    void collect(Operation &operation) override
    {
        dynamic_cast<Detector &>(operation).candidates().swap(found_);
    }

    std::string_view plan() const override
    {
        return "resample -> blocks -> score_windows -> find_candidates";
    }

private:
    static opencl::Kernel kernel(opencl::Builder &builder, const char *name, opencl::Extent group)
    {
        return builder.kernel(kernels::hog_detect,
                              opencl::BuildOptions().define("SEGMENT", kSegment), name, group);
    }

    // The tiles' pixels have a row for each channel, whatever the frame's format is.
    Channels planar() const { return {channels_.count, 1}; }

    void uploadTables(opencl::Queue &queue)
    {
        if (!weightsUploaded_)
            weights_.upload(queue, hostWeights_);
        weightsUploaded_ = true;
        if (layoutUploaded_)
            return;
        rows_.upload(queue, layout_->rows);
        taps_.upload(queue, layout_->taps);
        for (const Batch &batch : layout_->batches) {
            pixels_.reserve(queue, batch.pixelBytes);
            blocks_.reserve(queue, (batch.blockQuads + kSpareQuads) * sizeof(cl_float4));
            scores_.reserve(queue, batch.scoreCount * sizeof(cl_float));
            counts_.reserve(queue, divideUp(batch.scoreCount, kSegment) * sizeof(cl_int));
            candidates_.reserve(queue, batch.scoreCount * sizeof(IndexedScore));
        }
        layoutUploaded_ = true;
    }

    void scoreWindows(opencl::Queue &queue, const opencl::DeviceImage &in, const Batch &batch)
    {
        const Model &model = query_.pyramid->model();
        const cl_int2 rows{{batch.firstRow, batch.rowCount}};
        const size_t rowCount = batch.rowCount;
        const auto &offsets = channels_.offsets;
        resample_.setArguments(
            in.buffers[0], taps_.handle(), pixels_.handle(), rows_.handle(), rows,
            cl_int4{{in.offsets[0], in.planes[0].stride, channels_.pixelBytes, 0}},
            cl_int4{{offsets[0], offsets[1], offsets[2], channels_.count}});
        queue.launch(resample_, {shape_.columns(batch.pitch / 4), rowCount});

        blockKernels_.enqueue(queue, pixels_.handle(), blocks_.handle(), rows_.handle(),
                              {0, batch.firstRow, batch.blockColumns, batch.rowCount});

        score_.setArguments(blocks_.handle(), weights_.handle(), scores_.handle(), rows_.handle(),
                            rows, cl_int4{{model.blocksX(), model.blocksY(), model.bins, 0}},
                            model.bias);
        queue.launch(score_, {shape_.columns(batch.blockColumns - model.blocksX() + 1), rowCount});
    }

    void launchFind(opencl::Queue &queue, const Batch &batch, bool stores)
    {
        find_.setArguments(scores_.handle(), counts_.handle(), candidates_.handle(),
                           batch.scoreCount, query_.threshold, cl_int{stores});
        queue.launch(find_, {hostCounts_.size(), 1});
    }

    // Leaves the running totals of the segments in hostCounts_, and returns the last one.
    int countCandidates(opencl::Queue &queue, const Batch &batch)
    {
        hostCounts_.resize(divideUp(batch.scoreCount, kSegment));
        launchFind(queue, batch, false);
        queue.read(counts_.buffer(), hostCounts_.size() * sizeof(cl_int), hostCounts_.data());
        queue.finish();
        if (queue.cancelled())
            return 0;
        int total = 0;
        for (cl_int &count : hostCounts_) {
            requireBelow(count, std::min(kSegment, batch.scoreCount - total) + 1);
            count = total += count;
        }
        return total;
    }

    void fetchCandidates(opencl::Queue &queue, const Batch &batch, int count)
    {
        fetched_.resize(count);
        counts_.upload(queue, hostCounts_);
        launchFind(queue, batch, true);
        queue.read(candidates_.buffer(), count * sizeof(IndexedScore), fetched_.data());
        queue.finish();
        if (queue.cancelled())
            return;
        for (const IndexedScore &each : fetched_) {
            requireBelow(each.index, batch.scoreCount);
            if (each.score >= query_.threshold)
                found_.push_back(batch.candidateAt(each.index, each.score));
        }
    }

    // A faulty driver must not make the host read or write outside its own memory.
    static void requireBelow(int value, int limit)
    {
        if (value < 0 || value >= limit)
            throw opencl::DeviceError("The detector's kernels gave an impossible result. Try "
                                      "another version of the driver");
    }

    const Channels channels_;
    const opencl::Shape shape_;
    const size_t budget_;
    BlockKernels blockKernels_;
    opencl::Kernel resample_;
    opencl::Kernel score_;
    opencl::Kernel find_;

    Query query_;
    std::unique_ptr<const Batches> layout_;
    std::vector<float> hostWeights_;
    bool layoutUploaded_ = false;
    bool weightsUploaded_ = false;
    opencl::GrowingBuffer rows_, taps_, weights_;
    opencl::GrowingBuffer pixels_, blocks_, scores_, counts_, candidates_;

    std::vector<cl_int> hostCounts_;
    std::vector<IndexedScore> fetched_;
    std::vector<Candidate> found_;
};

} // namespace

std::unique_ptr<Launcher> makeSearchLauncher(const Channels &channels, opencl::Builder &builder)
{
    return std::make_unique<SearchLauncher>(channels, builder);
}

} // namespace clvideo::hog
