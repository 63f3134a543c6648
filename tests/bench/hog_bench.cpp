// SPDX-License-Identifier: LGPL-2.1-or-later
#include "bench/contenders.h"
#include "bench/plain_kernel.h"
#include "reference/hog.h"
#include "support/hog_buffer.h"
#include "support/photo.h"

#include <opencv2/objdetect.hpp>

namespace clvideo::bench {
namespace {

class HogWork {
public:
    HogWork(cv::Mat picture, bool blocks, bool gamma = true)
        : picture_(std::move(picture)),
          blocks_(blocks), settings_{9, false, gamma, 8}, work_{test::capsOf(picture_),
                                                                blocks ? test::kBlockCaps
                                                                       : test::kGradientCaps,
                                                                test::bufferOf(picture_)}
    {
        const int width = picture_.cols;
        const int height = picture_.rows;
        work_.outSize =
            blocks ? size_t{144} * (width / 8 - 1) * (height / 8 - 1) : 10 * picture_.total();
        work_.view = [=](uint8_t *bytes) {
            return blocks ? test::blockImage(bytes, work_.outSize, width, height, settings_)
                          : test::gradientImage(bytes, work_.outSize, width, height);
        };
    }

    Entry ours(const std::string &backend) const
    {
        return {"clhoggrad",
                element(work_,
                        "clhoggrad n-threads=1 backend=" + backend + test::hogProperties(settings_),
                        backend),
                [this](const HostImage &out) { return mismatch(out); }};
    }

    Entry openCv(double target) const
    {
        const auto peer = std::make_shared<cv::HOGDescriptor>();
        peer->winSize = picture_.size();
        peer->gammaCorrection = settings_.gamma;
        const auto descriptor = std::make_shared<std::vector<float>>();
        const auto call = [=](const uint8_t *in, const HostImage &out) {
            const cv::Mat image(picture_.size(), picture_.type(), const_cast<uint8_t *>(in));
            cv::Mat votes(image.size(), CV_32FC2, out.data[0]);
            if (blocks_) {
                peer->compute(image, *descriptor);
                return;
            }
            cv::Mat bins(image.size(), CV_8UC2, out.data[1]);
            peer->computeGradient(image, votes, bins);
        };
        const auto check = [=](const HostImage &out) -> std::string {
            if (!blocks_)
                return exact().gradientMismatch(out, reference::kOpenCvAngleError);
            // OpenCV stores the blocks in its own vector, column by column.
            const double expected = exact().block(5, 3)[20];
            const float found = descriptor->at((5 * out.height + 3) * 36 + 20);
            return std::abs(found - expected) < 0.002 ? "" : "a block differs";
        };
        return {blocks_ ? "OpenCV compute" : "OpenCV computeGradient", bareCall(work_, call), check,
                target};
    }

    Entry plain(const std::string &path, double target) const
    {
        const auto kernel = std::make_shared<PlainKernel>(path, "plain_hog_gradient");
        const auto call = [=](const uint8_t *in, const HostImage &out) {
            const size_t pixels = picture_.total();
            const cl::Buffer grey = kernel->wrap(in, pixels);
            const cl::Buffer votes = kernel->wrap(out.data[0], 8 * pixels);
            const cl::Buffer bins = kernel->wrap(out.data[1], 2 * pixels);
            kernel->launch(out.width, out.height, grey, out.width, out.height, settings_.bins,
                           votes, bins);
            kernel->fetch(votes);
            kernel->fetch(bins);
        };
        return {"plain kernel", bareCall(work_, call),
                [this](const HostImage &out) { return mismatch(out); }, target};
    }

private:
    reference::Hog exact() const
    {
        return {test::imageOf(picture_), test::formatOf(picture_), settings_};
    }

    std::string mismatch(const HostImage &out) const
    {
        return blocks_ ? exact().blockMismatch(out) : exact().gradientMismatch(out);
    }

    cv::Mat picture_;
    bool blocks_;
    hog::Settings settings_;
    Work work_;
};

} // namespace

void benchmarkHog(Benchmarks &benchmarks, const Options &options)
{
    if (!benchmarks.wantsAny("clhoggrad"))
        return;
    const cv::Mat photo = test::loadPhoto(options.picture);
    for (const cv::Size &size : {cv::Size(768, 576), cv::Size(1920, 1080)}) {
        cv::Mat grey;
        cv::cvtColor(photo, grey, cv::COLOR_BGR2GRAY);
        cv::resize(grey, grey, size, 0, 0, cv::INTER_CUBIC);
        const std::string rows = ", " + std::to_string(size.height) + "p";

        const HogWork gradient(grey, false);
        const HogWork blocks(grey, true);
        benchmarks.run("clhoggrad CPU, 1 thread, gradient" + rows, gradient.ours("cpu"),
                       {gradient.openCv(3)});
        benchmarks.run("clhoggrad CPU, 1 thread, blocks" + rows, blocks.ours("cpu"),
                       {blocks.openCv(3)});
        benchmarks.run("clhoggrad OpenCL, blocks" + rows, blocks.ours("opencl"), {blocks.openCv(0)},
                       {Setting::Warm});

        // The untuned kernel takes no square roots.
        const HogWork linear(grey, false, false);
        std::vector<Entry> peers = {linear.openCv(0)};
        if (!options.plainKernels.empty())
            peers.push_back(linear.plain(options.plainKernels, 3));
        benchmarks.run("clhoggrad OpenCL, gradient" + rows, linear.ours("opencl"), peers,
                       {Setting::Warm});
    }
}

} // namespace clvideo::bench
