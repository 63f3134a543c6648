// SPDX-License-Identifier: LGPL-2.1-or-later
// Times cltensor's regions and tiles.
#include "bench/boxes.h"
#include "bench/scale_job.h"
#include "convert/regions.h"
#include "image/framing.h"

#include <opencv2/imgproc.hpp>

#include <deque>

namespace clvideo::bench {
namespace {

constexpr uint32_t kBackground = 0xff727272;

// The view has the planes of all slots, one below the other.
HostImage viewOf(uint8_t *bytes, int side, int slots)
{
    return test::rawImage(bytes, side, 3 * side * slots, side * int{sizeof(float)});
}

Transform transformOf(const TestPicture &in, const Rect &box, Fit fit, int side)
{
    return Framing{box, {}, fit, {}, {}}.transform(in.image().picture, side, side);
}

std::string slotMismatch(const TestPicture &in, const Transform &transform, const HostImage &out,
                         int slot)
{
    constexpr int kStep = 7;
    const int side = out.width;
    const reference::ScaledFrame expected(
        in.image(), {typeOf(in.video()), typeOf(in.video().as("RGB")), side, side, transform,
                     chain::ScaleMethod::Bilinear, false, kBackground});
    return roughMismatch(
        side / kStep, side / kStep,
        [&](int x, int y) {
            const auto at = [&](int channel) {
                const uint8_t *row = out.row(0, (3 * slot + channel) * side + kStep * y);
                return 255.0 * reinterpret_cast<const float *>(row)[ptrdiff_t{kStep} * x];
            };
            return reference::Rgb{at(0), at(1), at(2)};
        },
        [&](int x, int y) {
            const auto at = [&](int channel) { return expected.at(channel, kStep * x, kStep * y); };
            return reference::Rgb{at(0), at(1), at(2)};
        });
}

// Runs some elements on one frame each, and holds their outputs until the next round.
class Elements final : public Contender {
public:
    using NextInput = std::function<Ref<GstBuffer>()>;

    Elements(const TestPicture &in, const std::vector<std::string> &properties, int side,
             NextInput next)
        : side_(side), next_(std::move(next)), outputs_(properties.size())
    {
        for (const std::string &each : properties) {
            harnesses_.emplace_back(
                "cltensor n-threads=1 backend=cpu width=" + std::to_string(side) +
                    " height=" + std::to_string(side) + " " + each,
                capsOf(in.video()), "other/tensors");
        }
    }

    void run(const Look &look) override
    {
        for (size_t index = 0; index < outputs_.size(); index++) {
            outputs_[index].reset();
            outputs_[index] = harnesses_[index].process(next_());
        }
        const test::Mapping first(outputs_[0].get());
        const size_t slots = first.size() / (3 * sizeof(float) * side_ * side_);
        look(viewOf(first.data(), side_, static_cast<int>(slots)));
    }

private:
    const int side_;
    const NextInput next_;
    std::deque<test::Harness> harnesses_;
    std::vector<Ref<GstBuffer>> outputs_;
};

// Makes planar floats of boxes that are new in every frame.
class RegionsJob {
public:
    RegionsJob(const TestPicture &in, int count, int side, Fit fit)
        : in_(in), count_(count), side_(side),
          fit_(fit), work_{capsOf(in.video()), "", in.buffer(),
                           3 * sizeof(float) * side * side * count,
                           [=](uint8_t *bytes) { return viewOf(bytes, side, count); }}
    {
        constexpr unsigned kFrames = 61;
        for (unsigned seed = 0; seed < kFrames; seed++) {
            Ref<GstBuffer> frame(gst_buffer_copy(in.buffer().get()));
            for (const Rect &box : boxes_.emplace_back(randomBoxes(count, seed)))
                gst_buffer_add_video_region_of_interest_meta(frame.get(), "person", box.x, box.y,
                                                             box.width, box.height);
            frames_.push_back(std::move(frame));
        }
    }

    void raceOpenCv(Benchmarks &benchmarks)
    {
        std::vector<Entry> peers;
        for (const Order order : {Order::ConvertFrame, Order::ConvertBox, Order::ScalePlanes})
            peers.push_back(entry("OpenCV", bareCall(work_, withOpenCv(order)), 3));
        benchmarks.run(title(), entry("cltensor", ours(true), 0), peers, {Setting::Warm});
    }

    // Boxes that stay keep their plans, so the difference is the time for making those.
    void timePlans(Benchmarks &benchmarks)
    {
        benchmarks.run(title(), entry("cltensor", ours(true), 0),
                       {entry("the same boxes again", ours(false), 0.8)}, {Setting::Warm});
    }

private:
    enum class Order { ConvertFrame, ConvertBox, ScalePlanes };

    const char *fitName() const { return fit_ == Fit::Stretch ? "stretch" : "letterbox"; }

    std::string title() const
    {
        const std::string side = std::to_string(side_);
        return "cltensor " + std::to_string(count_) + " boxes to " + side + "x" + side + ", " +
               fitName();
    }

    const std::vector<Rect> &nextBoxes() { return boxes_[latest_ = (latest_ + 1) % boxes_.size()]; }

    Make ours(bool newBoxes)
    {
        return [this, newBoxes](Ring) {
            const std::string properties =
                "source=regions batch=" + std::to_string(count_) + " fit=" + fitName();
            return std::make_unique<Elements>(in_, std::vector{properties}, side_, [=] {
                if (newBoxes)
                    nextBoxes();
                else
                    latest_ = 0;
                return Ref<GstBuffer>(gst_buffer_ref(frames_[latest_].get()));
            });
        };
    }

    // OpenCV converts only whole chroma samples.
    static cv::Rect evenAround(const cv::Rect &box)
    {
        return {cv::Point(box.x & ~1, box.y & ~1),
                cv::Point(roundUp(box.br().x, 2), roundUp(box.br().y, 2))};
    }

    static cv::Rect halved(const cv::Rect &box) { return {box.tl() / 2, box.size() / 2}; }

    Call withOpenCv(Order order)
    {
        // Each step writes into a corner of one of these, so that nothing is allocated.
        const cv::Size room(side_, side_);
        return [this, order, rgb = cv::Mat(1080, 1920, CV_8UC3), small = cv::Mat(room, CV_8UC3),
                smallLuma = cv::Mat(room, CV_8U), smallChroma = cv::Mat(room / 2, CV_8UC2),
                planes =
                    std::array{cv::Mat(room, CV_8U), cv::Mat(room, CV_8U), cv::Mat(room, CV_8U)}](
                   const uint8_t *bytes, const HostImage &out) mutable {
            const auto packed = [](const cv::Mat &memory, cv::Size size) {
                return cv::Mat(size, memory.type(), memory.data);
            };
            const HostImage in = in_.image(bytes);
            const cv::Mat luma(in.height, in.width, CV_8U, in.data[0]);
            const cv::Mat chroma(luma.size() / 2, CV_8UC2, in.data[1]);
            if (order == Order::ConvertFrame)
                cv::cvtColorTwoPlane(luma, chroma, rgb, cv::COLOR_YUV2RGB_NV12);
            int slot = 0;
            for (const Rect &each : nextBoxes()) {
                const cv::Rect box(each.x, each.y, each.width, each.height);
                const cv::Rect even = evenAround(box);
                const auto [x, y, width, height] = transformOf(in_, each, fit_, side_).destination;
                const cv::Rect inner(x, y, width, height);
                const cv::Size size = order == Order::ScalePlanes
                                          ? evenAround({{}, inner.size()}).size()
                                          : inner.size();
                if (order == Order::ScalePlanes) {
                    cv::resize(luma(box), packed(smallLuma, size), size);
                    cv::resize(chroma(halved(even)), packed(smallChroma, size / 2), size / 2);
                    cv::cvtColorTwoPlane(packed(smallLuma, size), packed(smallChroma, size / 2),
                                         packed(small, size), cv::COLOR_YUV2RGB_NV12);
                } else {
                    if (order == Order::ConvertBox)
                        cv::cvtColorTwoPlane(luma(even), chroma(halved(even)), rgb(even),
                                             cv::COLOR_YUV2RGB_NV12);
                    cv::resize(rgb(box), packed(small, size), size);
                }
                std::array parts = {packed(planes[0], size), packed(planes[1], size),
                                    packed(planes[2], size)};
                cv::split(packed(small, size), parts.data());
                for (int channel = 0; channel < 3; channel++)
                    store(parts[channel]({{}, inner.size()}), inner,
                          out.row(0, (3 * slot + channel) * side_));
                slot++;
            }
        };
    }

    void store(const cv::Mat &codes, const cv::Rect &inner, uint8_t *to) const
    {
        constexpr float kBorder = (kBackground & 255) / 255.0F;
        const cv::Mat plane(side_, side_, CV_32F, to);
        auto *next = reinterpret_cast<float *>(to);
        for (int y = inner.y; y < inner.br().y; y++) {
            float *start = reinterpret_cast<float *>(to) + ptrdiff_t{y} * side_ + inner.x;
            std::fill(std::exchange(next, start + inner.width), start, kBorder);
        }
        std::fill(next, reinterpret_cast<float *>(to) + plane.total(), kBorder);
        codes.convertTo(plane(inner), CV_32F, 1.0 / 255);
    }

    Entry entry(const char *name, const Make &make, double target) const
    {
        const auto check = [this](const HostImage &out) {
            std::string wrong;
            for (int slot = 0; slot < count_ && wrong.empty(); slot++)
                wrong = slotMismatch(in_, transformOf(in_, boxes_[latest_][slot], fit_, side_), out,
                                     slot);
            return wrong;
        };
        return {name, make, check, target};
    }

    const TestPicture &in_;
    const int count_;
    const int side_;
    const Fit fit_;
    const Work work_;
    std::vector<std::vector<Rect>> boxes_;
    std::vector<Ref<GstBuffer>> frames_; // These have the boxes as metas.
    size_t latest_ = 0;
};

void raceCrops(Benchmarks &benchmarks)
{
    static constexpr int kSide = 640;
    const TestPicture in({"NV12", 3840, 2160});
    const std::vector<Rect> tiles = convert::Tiling{3, 2}.tilesOf(in.image().picture);
    std::vector<std::string> crops;
    crops.reserve(tiles.size());
    for (const auto &[x, y, width, height] : tiles)
        crops.push_back(cv::format("crop=<%d,%d,%d,%d>", x, y, width, height));
    const auto entry = [&](const char *name, const std::vector<std::string> &all, double target) {
        const auto check = [&](const HostImage &out) {
            std::string wrong;
            for (int slot = 0; slot < out.height / (3 * kSide); slot++)
                wrong += slotMismatch(in, transformOf(in, tiles[slot], Fit::Letterbox, kSide), out,
                                      slot);
            return wrong;
        };
        return Entry{name,
                     [&in, all](Ring) {
                         return std::make_unique<Elements>(in, all, kSide,
                                                           [&in] { return in.buffer(); });
                     },
                     check, target};
    };
    benchmarks.run("cltensor NV12 3840x2160 to 3x2 tiles of 640x640",
                   entry("cltensor", {"source=tiles tiles=<3,2>"}, 0),
                   {entry("six crops", crops, 1)}, {Setting::Warm});
}

} // namespace

void benchmarkBatches(Benchmarks &benchmarks)
{
    if (!benchmarks.wantsAny("cltensor"))
        return;
    const TestPicture picture({"NV12", 1920, 1080, "bt601"});
    for (const Fit fit : {Fit::Stretch, Fit::Letterbox}) {
        RegionsJob(picture, 32, 224, fit).raceOpenCv(benchmarks);
        RegionsJob(picture, 200, 64, fit).timePlans(benchmarks);
    }
    raceCrops(benchmarks);
}

} // namespace clvideo::bench
