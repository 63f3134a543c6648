// SPDX-License-Identifier: LGPL-2.1-or-later
#include "convert/scaler.h"

#include "convert/opencl.h"
#include "convert/place.h"
#include "convert/regions.h"
#include "warp/view.h"

namespace clvideo::convert {

std::string reasonForCpuOnly(const chain::Request &request)
{
    for (const PixelFormat *format : {request.in.format, request.out.format}) {
        if (format->packing == Packing::External) {
            return std::string("There is no OpenCL kernel for the format ") + format->name +
                   ", so the CPU " + (format == request.in.format ? "reads" : "writes") +
                   " it with GStreamer's own row functions";
        }
    }
    return {};
}

Geometry outputGeometry(const chain::Request &request, int width, int height)
{
    Geometry geometry = tightGeometry(*request.out.format, width, height);
    for (PlaneShape &plane : geometry.planes)
        plane.stride = plane.rowBytes *= request.tensor ? elementBytes(*request.tensor) : 1;
    return geometry;
}

Scaler::Scaler(const chain::Request &request, const chain::Settings &settings)
    : request_(request), whyCpuOnly_(reasonForCpuOnly(request)), pictures_{settings},
      source_(*request.in.format), chain_(request)
{
}

void Scaler::runOnCpu(HostImages inputs, const HostImage &out, cpu::RowBands &bands)
{
    source_.setFrame(inputs[0]);
    job_.clear();
    for (const chain::Settings &picture : pictures_) {
        if (request_.batches)
            job_.push_back(
                {&source_, &picture, slotOf(job_.size(), request_, out, &HostImage::data)});
        else
            job_.push_back({&source_, &picture, out, nullptr, &borders_});
    }
    plan_ = job_.empty() ? std::string_view() : chain_.run(job_, bands);
}

std::unique_ptr<Operation> Scaler::snapshot() const
{
    auto copy = std::make_unique<Scaler>(request_);
    copy->setPictures(pictures_);
    return copy;
}

double Scaler::load() const
{
    // A warp is several times the work, so the backends are timed again when one begins or ends.
    constexpr double kWarped = 4;
    double total = 0;
    for (const chain::Settings &picture : pictures_)
        total += picture.framing.warp ? kWarped : 1;
    return total;
}

std::unique_ptr<Launcher> Scaler::compile(opencl::Builder &builder) const
{
    if constexpr (kHasOpenCl)
        return makeLauncher(request_, builder);
    return nullptr;
}

// The slots are reduced, enlarged, of their own size, and spare. The second frame is interlaced,
// and the third one's slots suit no wide kernel.
std::vector<SelfCheck> Scaler::batchChecks() const
{
    constexpr int kSide = 24;
    std::vector<chain::Settings> slots;
    for (const Rect &region : {Rect{1, 2, 70, 41}, {9, 3, 7, 13}, {5, 7, kSide, kSide}, {}}) {
        chain::Settings &settings = slots.emplace_back();
        const bool flips = slots.size() % 2 == 0;
        settings.framing = {region, {request_.transposed, flips, flips}, Fit::Letterbox, {}, {}};
        settings.background = 0xff306090;
    }
    const auto scaler = std::make_shared<Scaler>(request_);
    scaler->setPictures(slots);
    const SelfCheck check{
        scaler,
        {tightGeometry(*request_.in.format, kSelfCheckWidths.front(), 44)},
        batchOf(outputGeometry(request_, kSide, kSide), static_cast<int>(slots.size()))};
    std::vector checks(3, check);
    checks[1].inputs[0].interlaced = true;
    checks[2].out =
        batchOf(outputGeometry(request_, kSide - 1, kSide), static_cast<int>(slots.size()));
    return checks;
}

std::vector<SelfCheck> Scaler::selfChecks() const
{
    if (request_.batches)
        return batchChecks();
    constexpr int kHeight = 22;
    const bool transposed = request_.transposed;
    std::vector<SelfCheck> checks;
    const auto add = [&](int width, int outWidth, int outHeight, const chain::Settings &settings) {
        checks.push_back({std::make_shared<Scaler>(request_, settings),
                          {tightGeometry(*request_.in.format, transposed ? kHeight : width,
                                         transposed ? width : kHeight)},
                          outputGeometry(request_, outWidth, outHeight)});
    };
    chain::Settings settings;
    settings.framing.orientation.transposed = transposed;
    for (const int width : kSelfCheckWidths) {
        if (request_.sameSize || width == kSelfCheckWidths.back())
            add(width, width, kHeight, settings);
    }

    // A large GPU's turning kernel needs whole runs.
    if (request_.sameSize && transposed) {
        const int height = kSelfCheckWidths.front();
        settings.framing.orientation.flipX = true;
        checks.push_back({std::make_shared<Scaler>(request_, settings),
                          {tightGeometry(*request_.in.format, 32, height)},
                          outputGeometry(request_, height, 32)});
        settings.framing.orientation.flipX = false;
    }

    // One frame is reduced between borders, and one is cropped, flipped and enlarged.
    if (request_.scales) {
        settings.background = 0xc0306090;
        settings.framing.fit = Fit::Borders;
        add(kSelfCheckWidths.front(), 96, 19, settings);
        if (request_.method == chain::ScaleMethod::Auto)
            add(kSelfCheckWidths.front(), 50, 9, settings);
        settings.framing = {Rect{3, 5, 15, 13}, {transposed, true, true}, Fit::Stretch, {}, {}};
        add(kSelfCheckWidths.back(), 41, 30, settings);
    }
    checks.back().inputs[0].interlaced = true;

    // This lens turns back within the frame, so its meshes have every kind of tile.
    if (request_.warps) {
        const Geometry in = checks.back().inputs[0];
        warp::Parameters lens;
        lens.cameraMatrix = {40, 40, in.width / 2.0, in.height / 2.0};
        lens.distortion = {-0.3, 0, 0.01, 0, 0};
        lens.angle = 10;
        settings.framing = {{}, {transposed, false, false}, Fit::Stretch, {}, {}};
        settings.framing.warp =
            std::make_shared<warp::View>(lens, PictureShape{in.width, in.height}, std::nullopt);
        add(kSelfCheckWidths.back(), kSelfCheckWidths.front(), 40, settings);
        add(kSelfCheckWidths.back(), 23, 7, settings);
    }
    return checks;
}

std::string Scaler::kind() const
{
    return std::string("scale ") + request_.in.format->name + " " + request_.out.format->name +
           " method " + std::to_string(static_cast<int>(request_.method)) +
           (request_.resampler == chain::ChromaResampler::Linear ? " linear" : "") +
           (request_.transposed ? " transposed" : "") + (request_.scales ? "" : " unscaled") +
           (request_.deinterlaces ? " progressive" : "") + (request_.warps ? " warps" : "") +
           (request_.batches ? " batches" : "") +
           (chain::changesColorSpace(request_.in, request_.out)
                ? " transfers " + std::to_string(static_cast<int>(request_.in.space.transfer)) +
                      " " + std::to_string(static_cast<int>(request_.out.space.transfer))
                : "") +
           (request_.tensor ? " tensor " + std::to_string(static_cast<int>(*request_.tensor)) : "");
}

} // namespace clvideo::convert
