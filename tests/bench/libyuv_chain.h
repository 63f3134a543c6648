// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "bench/video.h"
#include "image/pixel_format.h"
#include "support/aligned_image.h"

#include <libyuv.h>

#include <deque>
#include <stdexcept>
#include <string>
#include <tuple>

namespace clvideo::bench {

// Takes a frame through a series of libyuv's calls. From each stage to the next, the frame is
// converted, or scaled, or turned clockwise. Failures throw exceptions.
class LibyuvChain {
public:
    // The first stage is the input, and the last one is the output.
    using Stages = std::vector<Video>;

    // Returns each way from `in` to `out`. A frame can be scaled or turned in several formats.
    static std::vector<Stages> ways(const Video &in, const Video &out)
    {
        if (in.width == out.width)
            return {{in, out}};
        if (in.width == out.height)
            return {{in, in.as("BGRx"), out}, {in, out.as("I420"), out}};
        std::vector<Stages> all;
        for (const std::string format : {"BGRx", "NV12", "I420"}) {
            if (format == "BGRx" && out.format != format)
                continue;
            Stages &stages = all.emplace_back(Stages{in.as(format), out.as(format)});
            if (in.format != format)
                stages.insert(stages.begin(), in);
            if (out.format != format)
                stages.push_back(out);
        }
        return all;
    }

    explicit LibyuvChain(Stages stages, libyuv::FilterMode filter = libyuv::kFilterBilinear)
        : stages_(std::move(stages)), filter_(filter)
    {
        for (size_t index = 1; index + 1 < stages_.size(); index++) {
            const Video &stage = stages_[index];
            between_.emplace_back(
                tightGeometry(*findFormat(stage.format), stage.width, stage.height));
        }
    }

    void run(const HostImage &in, const HostImage &out) const
    {
        for (size_t step = 0; step <= between_.size(); step++) {
            const HostImage &from = step == 0 ? in : between_[step - 1];
            const HostImage &to = step == between_.size() ? out : between_[step];
            const std::string pair = stages_[step].format + " " + stages_[step + 1].format;
            const int status = from.width == to.width    ? convert(pair, from, to)
                               : from.width == to.height ? turn(pair, from, to)
                                                         : scale(pair, from, to);
            if (status != 0)
                throw std::runtime_error("libyuv cannot do the step " + pair);
        }
    }

private:
    // Returns the address and the stride of each plane, as libyuv's functions take them.
    template <int kPlanes>
    static auto planes(const HostImage &image)
    {
        const std::tuple last(image.data[kPlanes - 1], image.planes[kPlanes - 1].stride);
        if constexpr (kPlanes == 1)
            return last;
        else
            return std::tuple_cat(planes<kPlanes - 1>(image), last);
    }

    template <int kIn, int kOut, typename Function, typename... More>
    static int call(Function function, const HostImage &in, const HostImage &out, More... more)
    {
        return std::apply(function, std::tuple_cat(planes<kIn>(in), planes<kOut>(out),
                                                   std::tuple(in.width, in.height, more...)));
    }

    template <int kPlanes, typename Function>
    int resize(Function function, const HostImage &in, const HostImage &out) const
    {
        return std::apply(function,
                          std::tuple_cat(planes<kPlanes>(in), std::tuple(in.width, in.height),
                                         planes<kPlanes>(out),
                                         std::tuple(out.width, out.height, filter_)));
    }

    // libyuv's ARGB is GStreamer's BGRA.
    static int convert(const std::string &pair, const HostImage &in, const HostImage &out)
    {
        if (pair == "UYVY BGRx")
            return call<1, 1>(libyuv::UYVYToARGB, in, out);
        if (pair == "YUY2 BGRx")
            return call<1, 1>(libyuv::YUY2ToARGB, in, out);
        if (pair == "YUY2 NV12")
            return call<1, 2>(libyuv::YUY2ToNV12, in, out);
        if (pair == "YUY2 I420")
            return call<1, 3>(libyuv::YUY2ToI420, in, out);
        if (pair == "NV12 BGRx")
            return call<2, 1>(libyuv::NV12ToARGB, in, out);
        if (pair == "NV12 I420")
            return call<2, 3>(libyuv::NV12ToI420, in, out);
        if (pair == "I420 BGRx")
            return call<3, 1>(libyuv::I420ToARGB, in, out);
        if (pair == "I420 NV12")
            return call<3, 2>(libyuv::I420ToNV12, in, out);
        return pair == "BGRx NV12" ? call<1, 2>(libyuv::ARGBToNV12, in, out) : -1;
    }

    int scale(const std::string &pair, const HostImage &in, const HostImage &out) const
    {
        if (pair == "BGRx BGRx")
            return resize<1>(libyuv::ARGBScale, in, out);
        if (pair == "NV12 NV12")
            return resize<2>(libyuv::NV12Scale, in, out);
        return pair == "I420 I420" ? resize<3>(libyuv::I420Scale, in, out) : -1;
    }

    static int turn(const std::string &pair, const HostImage &in, const HostImage &out)
    {
        if (pair == "BGRx BGRx")
            return call<1, 1>(libyuv::ARGBRotate, in, out, libyuv::kRotate90);
        return pair == "NV12 I420"
                   ? call<2, 3>(libyuv::NV12ToI420Rotate, in, out, libyuv::kRotate90)
                   : -1;
    }

    Stages stages_;
    libyuv::FilterMode filter_;
    std::deque<test::AlignedImage> between_;
};

} // namespace clvideo::bench
