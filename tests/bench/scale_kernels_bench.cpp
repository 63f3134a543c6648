// SPDX-License-Identifier: LGPL-2.1-or-later
// These benchmarks time the scaler's kernels beside NPP. The data is already on the device.
#include "bench/boxes.h"
#include "bench/npp.h"
#include "bench/running.h"
#include "bench/scoreboard.h"
#include "compose/compositor.h"
#include "convert/regions.h"
#include "convert/scaler.h"
#include "opencl/speed.h"
#include "support/photo.h"
#include "warp/view.h"

#include <opencv2/imgproc.hpp>

#include <iostream>

namespace clvideo::bench {
namespace {

const cv::Size k8k(7680, 4320);
const cv::Size k4k(3840, 2160);
constexpr int kRounds = 15;
constexpr double kTarget = 5;

Task scaling(cv::Size from, const char *format, cv::Size to,
             std::optional<chain::TensorType> tensor = {})
{
    chain::Request parameters{{findFormat("NV12"), {Matrix::Bt709, false}},
                              {findFormat(format), {Matrix::Bt709, true}}};
    parameters.tensor = tensor;
    chain::Settings settings;
    settings.framing.fit = Fit::Letterbox;
    const auto scaler = std::make_shared<convert::Scaler>(parameters, settings);
    return Task(scaler, tightGeometry(*parameters.in.format, from.width, from.height),
                convert::outputGeometry(scaler->request(), to.width, to.height))
        .withNoise();
}

// NPP converts NV12 to RGB, and then scales that.
class NppScaler {
public:
    NppScaler(const Npp &npp, const HostImage &in, cv::Size to)
        : npp_(npp), from_{in.width, in.height}, to_{to.width, to.height},
          stride_(in.planes[0].stride), luma_(Npp::upload(in.data[0], in.planes[0].span())),
          chroma_(Npp::upload(in.data[1], in.planes[1].span())),
          large_(Npp::upload(nullptr, size_t{3} * in.width * in.height)),
          result_(Npp::upload(nullptr, size_t{3} * to.area()))
    {
    }

    void run() const
    {
        constexpr int kLinear = 2;
        const std::array sources = {luma_.get(), chroma_.get()};
        npp_.call("nppicc", "nppiNV12ToRGB_709CSC_8u_P2C3R_Ctx", sources.data(), stride_,
                  large_.get(), 3 * from_.width, from_);
        npp_.call("nppig", "nppiResize_8u_C3R_Ctx", large_.get(), 3 * from_.width, from_,
                  Npp::Rectangle{0, 0, from_}, result_.get(), 3 * to_.width, to_,
                  Npp::Rectangle{0, 0, to_}, kLinear);
    }

    const std::shared_ptr<void> &result() const { return result_; }

private:
    const Npp &npp_;
    Npp::Size from_;
    Npp::Size to_;
    int stride_;
    std::shared_ptr<void> luma_;
    std::shared_ptr<void> chroma_;
    std::shared_ptr<void> large_;
    std::shared_ptr<void> result_;
};

// NPP places its taps and interprets ranges differently, so this only compares blurred pictures.
void checkSameJob(const std::string &title, const cv::Mat &ours, const cv::Mat &theirs,
                  double white)
{
    std::array<cv::Mat, 2> small;
    cv::resize(ours, small[0], {}, 1.0 / 8, 1.0 / 8, cv::INTER_AREA);
    cv::resize(theirs, small[1], {}, 1.0 / 8, 1.0 / 8, cv::INTER_AREA);
    if (cv::norm(small[0], small[1], cv::NORM_L1) >
        0.08 * white * small[0].total() * ours.channels())
        throw std::runtime_error("NPP gives another picture for " + title);
}

// Without NPP, this still reports our time.
void compare(Scoreboard &board, const std::string &title, Running &ours, const char *peer,
             const std::function<double()> &theirs, double target = kTarget)
{
    const CompiledKernels compiled = ours.chosen();
    if (theirs) {
        const std::vector<double> times = takeTurns({ours.backToBack(compiled), theirs}, kRounds);
        board.add(title, times[0], peer, times[1], target);
    } else {
        board.add(title, takeTurns({ours.backToBack(compiled)}, kRounds)[0], "no NPP", 0, 0);
    }
    ours.run(compiled);
}

void toRgb(Scoreboard &board, const std::optional<Npp> &npp)
{
    const std::string title = "clconvertscale 8K NV12 to 4K RGB";
    if (!board.wants(title))
        return;
    Running ours(scaling(k8k, "RGB", k4k));
    if (!npp)
        return compare(board, title, ours, "", {});

    const NppScaler scaler(*npp, ours.task.in->map(), k4k);
    compare(board, title, ours, "NPP's two calls",
            [&] { return npp->time([&] { scaler.run(); }, kBackToBack); });
    cv::Mat theirs(k4k, CV_8UC3);
    Npp::download(theirs.data, scaler.result(), 3 * theirs.total());
    checkSameJob(title, cv::Mat(k4k, CV_8UC3, ours.task.out->map().data[0]), theirs, 255);
}

// NPP makes only the picture, and leaves out the borders that we write.
void toTensor(Scoreboard &board, const std::optional<Npp> &npp)
{
    const std::string title = "cltensor 4K NV12 to 640x640 floats";
    if (!board.wants(title))
        return;
    const cv::Size tensor(640, 640);
    const cv::Rect inner(0, 140, 640, 360);
    // A frame that is too small to take any time shows what the launch itself costs.
    Running tiny(scaling({32, 32}, "RGBP", {4, 4}, chain::TensorType::Float32));
    board.add(title + ", the launch alone", takeTurns({tiny.backToBack(tiny.chosen())}, kRounds)[0],
              "", 0, 0);
    Running ours(scaling(k4k, "RGBP", tensor, chain::TensorType::Float32));
    board.add(title + ", the kernel alone", takeTurns({ours.kernels(ours.chosen())}, kRounds)[0],
              "", 0, 0);
    if (!npp)
        return compare(board, title, ours, "", {});

    const NppScaler scaler(*npp, ours.task.in->map(), inner.size());
    const size_t area = inner.area();
    const auto bytes = Npp::upload(nullptr, 3 * area);
    const auto floats = Npp::upload(nullptr, 3 * area * sizeof(float));
    auto *first = static_cast<uint8_t *>(bytes.get());
    const std::array planes = {first, first + area, first + 2 * area};
    const Npp::Size stacked{inner.width, 3 * inner.height};
    const int pitch = inner.width * int{sizeof(float)};
    const auto chain = [&] {
        scaler.run();
        npp->call("nppidei", "nppiCopy_8u_C3P3R_Ctx", scaler.result().get(), 3 * inner.width,
                  planes.data(), inner.width, Npp::Size{inner.width, inner.height});
        npp->call("nppidei", "nppiConvert_8u32f_C1R_Ctx", first, inner.width, floats.get(), pitch,
                  stacked);
        npp->call("nppial", "nppiMulC_32f_C1IR_Ctx", 1.0F / 255, floats.get(), pitch, stacked);
    };
    compare(board, title, ours, "NPP's five calls", [&] { return npp->time(chain, kBackToBack); });

    cv::Mat theirs(stacked.height, stacked.width, CV_32F);
    Npp::download(theirs.data, floats, sizeof(float) * theirs.total());
    for (int plane = 0; plane < 3; plane++) {
        checkSameJob(title, cv::Mat(tensor, CV_32F, ours.task.out->map().data[plane])(inner),
                     theirs.rowRange(plane * inner.height, (plane + 1) * inner.height), 1);
    }
}

// Both sides send the boxes to the device for each frame. NPP's result has the first planes of all
// slots together, which saves it a call for each slot.
void toBatch(Scoreboard &board, const std::optional<Npp> &npp)
{
    const std::string title = "cltensor 32 boxes of 1080p NV12 to 224x224 floats";
    if (!board.wants(title))
        return;
    constexpr int kSide = 224;
    constexpr int kSlots = 32;
    const std::vector<Rect> boxes = randomBoxes(kSlots, 1);
    chain::Request request{{findFormat("NV12"), {Matrix::Bt709, false}},
                           {findFormat("RGBP"), {Matrix::Bt709, true}}};
    request.tensor = chain::TensorType::Float32;
    request.batches = request.deinterlaces = true;
    std::vector<chain::Settings> slots(kSlots);
    for (int slot = 0; slot < kSlots; slot++)
        slots[slot].framing.crop = boxes[slot];
    const auto scaler = std::make_shared<convert::Scaler>(request);
    scaler->setPictures(slots);
    const cv::Size frame(1920, 1080);
    Running ours(Task(scaler, tightGeometry(*request.in.format, frame.width, frame.height),
                      convert::batchOf(convert::outputGeometry(request, kSide, kSide), kSlots))
                     .withNoise());
    board.add(title + ", the kernel alone", takeTurns({ours.kernels(ours.chosen())}, kRounds)[0],
              "", 0, 0);
    if (!npp)
        return compare(board, title, ours, "", {});

    struct Image {
        void *data;
        int stride;
        Npp::Size size;
    };
    const HostImage &in = ours.task.in->map();
    const auto luma = Npp::upload(in.data[0], in.planes[0].span());
    const auto chroma = Npp::upload(in.data[1], in.planes[1].span());
    const size_t area = size_t{kSlots} * kSide * kSide;
    const auto rgb = Npp::upload(nullptr, size_t{3} * frame.area());
    const auto scaled = Npp::upload(nullptr, 3 * area);
    const auto bytes = Npp::upload(nullptr, 3 * area);
    const auto floats = Npp::upload(nullptr, 3 * area * sizeof(float));
    const Npp::Size whole{frame.width, frame.height};
    const std::vector from(kSlots, Image{rgb.get(), 3 * frame.width, whole});
    std::vector<Image> to;
    std::vector<Npp::Rectangle> places;
    for (const auto &[x, y, width, height] : boxes) {
        to.push_back({static_cast<uint8_t *>(scaled.get()) + to.size() * 3 * kSide * kSide,
                      3 * kSide,
                      {kSide, kSide}});
        places.insert(places.end(), {{x, y, {width, height}}, {0, 0, {kSide, kSide}}});
    }
    const auto sources = Npp::upload(from.data(), kSlots * sizeof(Image));
    const auto targets = Npp::upload(to.data(), kSlots * sizeof(Image));
    const auto regions = Npp::upload(nullptr, places.size() * sizeof places[0]);
    auto *first = static_cast<uint8_t *>(bytes.get());
    const std::array planes = {first, first + area, first + 2 * area};
    const std::array nv12 = {luma.get(), chroma.get()};
    const auto chain = [&] {
        constexpr int kLinear = 2;
        npp->update(regions, places.data(), places.size() * sizeof places[0]);
        npp->call("nppicc", "nppiNV12ToRGB_709CSC_8u_P2C3R_Ctx", nv12.data(), frame.width,
                  rgb.get(), 3 * frame.width, whole);
        npp->call("nppig", "nppiResizeBatch_8u_C3R_Advanced_Ctx", kSide, kSide, sources.get(),
                  targets.get(), regions.get(), unsigned{kSlots}, kLinear);
        npp->call("nppidei", "nppiCopy_8u_C3P3R_Ctx", scaled.get(), 3 * kSide, planes.data(), kSide,
                  Npp::Size{kSide, kSlots * kSide});
        npp->call("nppidei", "nppiScale_8u32f_C1R_Ctx", first, kSide, floats.get(),
                  kSide * int{sizeof(float)}, Npp::Size{kSide, 3 * kSlots * kSide}, 0.0F, 1.0F);
    };
    compare(
        board, title, ours, "NPP's four calls", [&] { return npp->time(chain, kBackToBack); }, 3);

    cv::Mat theirs(3 * kSlots * kSide, kSide, CV_32F);
    Npp::download(theirs.data, floats, sizeof(float) * theirs.total());
    cv::Mat inOurOrder;
    for (int plane = 0; plane < 3 * kSlots; plane++) {
        const int top = (plane % 3 * kSlots + plane / 3) * kSide;
        inOurOrder.push_back(theirs.rowRange(top, top + kSide));
    }
    checkSameJob(title, cv::Mat(theirs.size(), CV_32F, ours.task.out->map().data[0]), inOurOrder,
                 1);
}

void againstCopying(Scoreboard &board, const std::string &title, Task task, double target)
{
    static const double bytesPerMs = opencl::measureSpeed(*device().open()).bytesPerSecond / 1000;
    Running ours(std::move(task));
    board.add(title, takeTurns({ours.backToBack(ours.chosen())}, kRounds)[0], "copy speed",
              ours.task.bytes() / bytesPerMs, target);
}

Task from8k(const chain::Request &parameters, cv::Size to)
{
    return {std::make_shared<convert::Scaler>(parameters),
            tightGeometry(*parameters.in.format, k8k.width, k8k.height),
            convert::outputGeometry(parameters, to.width, to.height)};
}

// GStreamer takes the chroma of large frames to be cosited along the rows.
VideoType decoded(const char *name)
{
    const PixelFormat *format = findFormat(name);
    return {format, {Matrix::Bt709, format->isRgb()}, {true, false}};
}

// Noise is the worst input for the curves' tables, so this also times a photograph.
void toneMapping(Scoreboard &board, const cv::Mat &photo)
{
    chain::Request parameters{decoded("P010_10LE"), decoded("NV12")};
    parameters.in.colorimetry.matrix = Matrix::Bt2020;
    parameters.in.space = {Transfer::Pq, kBt2020Primaries};
    parameters.sameSize = true;
    const std::string title = "clconvertscale 8K PQ to NV12, ";
    if (board.wants(title + "noise"))
        againstCopying(board, title + "noise", from8k(parameters, k8k).withNoise(), 0);
    if (!board.wants(title + "a photograph"))
        return;

    cv::Mat large;
    cv::resize(photo, large, k8k, 0, 0, cv::INTER_CUBIC);
    Task encoding = from8k({decoded("BGR"), parameters.in}, k8k);
    Task task = from8k(parameters, k8k);
    cpu::RowBands bands;
    encoding.operation->runOnCpu(encoding.with(large, Channels::of(*findFormat("BGR"))).in->map(),
                                 task.in->map(), bands);
    againstCopying(board, title + "a photograph", task, 0);
}

void reducing(Scoreboard &board)
{
    const std::string title = "clconvertscale 8K NV12 to 4K NV12, lanczos";
    if (board.wants(title))
        againstCopying(board, title,
                       from8k({decoded("NV12"), decoded("NV12"), chain::ScaleMethod::Lanczos}, k4k)
                           .withNoise(),
                       0);
}

void composing(Scoreboard &board)
{
    const std::string title = "clcompositor 16 of 1080p NV12 to a 4K wall";
    if (!board.wants(title))
        return;
    const compose::InputKind kind{decoded("NV12")};
    const auto compositor =
        std::make_shared<compose::Compositor>(compose::Recipe(kind.type, {kind}));
    const Geometry camera = tightGeometry(*kind.type.format, 1920, 1080);
    Task task(compositor, camera, tightGeometry(*kind.type.format, k4k.width, k4k.height));
    task.inputs.clear();
    compose::Scene scene;
    for (int cell = 0; cell < 16; cell++) {
        scene.layers.push_back({kind, {}});
        scene.layers.back().settings.framing.destination = {cell % 4 * 960, cell / 4 * 540, 960,
                                                            540};
        const auto frame =
            cell == 0 ? task.in
                      : std::make_shared<ScratchFrame>(camera, Access::Read, true, task.counters);
        frame->paint(6);
        task.inputs.push_back(frame);
    }
    compositor->setScene(scene, {k4k.width, k4k.height});
    againstCopying(board, title, task, 0.5);
    Running ours(task);
    board.add(title + ", the kernel alone", takeTurns({ours.kernels(ours.chosen())}, kRounds)[0],
              "", 0, 0);
}

// NPP has no remap for pairs of bytes, so it gets the chroma as two planes.
void correctingALens(Scoreboard &board, const std::optional<Npp> &npp)
{
    const std::string title = "clwarp 8K NV12, lens correction";
    if (!board.wants(title))
        return;
    warp::Parameters lens;
    lens.cameraMatrix = {4400, 4400, 3800, 2180};
    lens.distortion = {-0.3, 0.09, 0.001, -0.001, 0};
    chain::Request request{decoded("NV12"), decoded("NV12"), chain::ScaleMethod::Auto};
    request.warps = true;
    chain::Settings settings;
    settings.framing.warp =
        std::make_shared<warp::View>(lens, PictureShape{k8k.width, k8k.height}, std::nullopt);
    const Geometry frame = tightGeometry(*request.in.format, k8k.width, k8k.height);
    Running ours(
        Task(std::make_shared<convert::Scaler>(request, settings), frame, frame).withNoise());
    if (!npp)
        return compare(board, title, ours, "", {});

    const auto mapOf = [&](int factor, int axis) {
        cv::Mat map(k8k / factor, CV_32F);
        map.forEach<float>([&](float &value, const int *at) {
            const Point place =
                settings.framing.warp->toInput(1.0 * factor * Point{at[1] + 0.5, at[0] + 0.5})
                    .value();
            value = static_cast<float>((axis == 0 ? place.x : place.y) / factor - 0.5);
        });
        return Npp::upload(map.data, sizeof(float) * map.total());
    };
    const std::array maps = {mapOf(1, 0), mapOf(1, 1), mapOf(2, 0), mapOf(2, 1)};
    const HostImage &in = ours.task.in->map();
    const std::array sources = {Npp::upload(in.data[0], k8k.area()),
                                Npp::upload(in.data[1], k8k.area() / 4),
                                Npp::upload(in.data[1] + k8k.area() / 4, k8k.area() / 4)};
    const std::array results = {Npp::upload(nullptr, k8k.area()),
                                Npp::upload(nullptr, k8k.area() / 4),
                                Npp::upload(nullptr, k8k.area() / 4)};
    const auto remap = [&] {
        constexpr int kLinear = 2;
        for (size_t plane = 0; plane < 3; plane++) {
            const size_t first = plane == 0 ? 0 : 2;
            const Npp::Size size{k8k.width >> first / 2, k8k.height >> first / 2};
            const int pitch = size.width * int{sizeof(float)};
            npp->call("nppig", "nppiRemap_8u_C1R_Ctx", sources[plane].get(), size, size.width,
                      Npp::Rectangle{0, 0, size}, maps[first].get(), pitch, maps[first + 1].get(),
                      pitch, results[plane].get(), size.width, size, kLinear);
        }
    };
    compare(
        board, title, ours, "NPP's three calls", [&] { return npp->time(remap, kBackToBack); },
        1.5);
    cv::Mat theirs(k8k, CV_8U);
    Npp::download(theirs.data, results[0], theirs.total());
    if (cv::PSNR(cv::Mat(k8k, CV_8U, ours.task.out->map().data[0]), theirs) < 40)
        throw std::runtime_error("NPP gives another picture for " + title);
}

void turning(Scoreboard &board)
{
    const std::string title = "clconvertscale 8K NV12 to BGRx, turned";
    if (!board.wants(title))
        return;
    chain::Request request{decoded("NV12"), decoded("BGRx")};
    request.sameSize = request.transposed = true;
    chain::Settings settings;
    settings.framing.orientation = {true, true, false};
    againstCopying(board, title,
                   Task(std::make_shared<convert::Scaler>(request, settings),
                        tightGeometry(*request.in.format, k8k.width, k8k.height),
                        convert::outputGeometry(request, k8k.height, k8k.width))
                       .withNoise(),
                   0.42);
}

void betweenCommonFormats(Scoreboard &board)
{
    constexpr std::array kFormats = {"NV12", "I420", "YUY2", "UYVY", "RGB", "BGRx"};
    for (const char *from : kFormats) {
        for (const char *to : kFormats) {
            const std::string title = std::string("clconvertscale 8K ") + from + " to " + to;
            if (from == to || !board.wants(title))
                continue;
            chain::Request parameters{decoded(from), decoded(to)};
            parameters.sameSize = true;
            againstCopying(board, title, from8k(parameters, k8k).withNoise(), 0.7);
        }
    }
}

} // namespace

void benchmarkGpuScaling(Scoreboard &board, const Options &options)
{
    std::optional<Npp> npp;
    try {
        npp.emplace();
    } catch (const std::runtime_error &error) {
        std::cout << "No NPP: " << error.what() << "\n";
    }
    toRgb(board, npp);
    toTensor(board, npp);
    toBatch(board, npp);
    toneMapping(board, test::loadPhoto(options.picture));
    reducing(board);
    composing(board);
    correctingALens(board, npp);
    turning(board);
    betweenCommonFormats(board);
}

} // namespace clvideo::bench
