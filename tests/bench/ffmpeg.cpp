// SPDX-License-Identifier: LGPL-2.1-or-later
#include "bench/ffmpeg.h"

#include "image/pixel_format.h"

#include <stdexcept>

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}

namespace clvideo::bench {
namespace {

void check(int status)
{
    if (status < 0)
        throw std::runtime_error("FFmpeg's filters failed with " + std::to_string(status));
}

std::shared_ptr<AVFrame> newFrame()
{
    return {av_frame_alloc(), [](AVFrame *frame) { av_frame_free(&frame); }};
}

} // namespace

FfmpegToneMapper::FfmpegToneMapper(Size in, bool pq, int threads, const std::string &before,
                                   const std::string &after)
    : graph_(avfilter_graph_alloc(), [](AVFilterGraph *graph) { avfilter_graph_free(&graph); })
{
    const std::string filters =
        "buffer@in=pix_fmt=yuv420p10le:time_base=1/30:video_size=" + std::to_string(in.width) +
        "x" + std::to_string(in.height) + "," + before +
        "zscale=tin=" + (pq ? "smpte2084" : "arib-std-b67") +
        ":pin=bt2020:min=bt2020nc:rin=tv:t=linear:p=bt2020:npl=203,format=gbrpf32le,"
        "zscale=p=bt709,tonemap=mobius:desat=0:peak=4.93,zscale=t=bt709:m=bt709:r=tv,"
        "format=yuv420p," +
        after + "buffersink@out";
    graph_->nb_threads = threads;
    AVFilterInOut *inputs = nullptr;
    AVFilterInOut *outputs = nullptr;
    check(avfilter_graph_parse2(graph_.get(), filters.c_str(), &inputs, &outputs));
    check(avfilter_graph_config(graph_.get(), nullptr));
}

HostImage FfmpegToneMapper::map(const HostImage &in)
{
    const std::shared_ptr<AVFrame> frame = newFrame();
    frame->format = AV_PIX_FMT_YUV420P10LE;
    frame->width = in.width;
    frame->height = in.height;
    for (int plane = 0; plane < in.planeCount; plane++) {
        // FFmpeg would copy planes that have no owner.
        frame->buf[plane] = av_buffer_create(
            in.data[plane], in.planes[plane].span(), [](void *, uint8_t *) {}, nullptr,
            AV_BUFFER_FLAG_READONLY);
        frame->data[plane] = in.data[plane];
        frame->linesize[plane] = in.planes[plane].stride;
    }
    out_ = newFrame();
    check(
        av_buffersrc_add_frame(avfilter_graph_get_filter(graph_.get(), "buffer@in"), frame.get()));
    check(av_buffersink_get_frame(avfilter_graph_get_filter(graph_.get(), "buffersink@out"),
                                  out_.get()));
    HostImage image{tightGeometry(*findFormat("I420"), out_->width, out_->height)};
    for (int plane = 0; plane < image.planeCount; plane++) {
        image.data[plane] = out_->data[plane];
        image.planes[plane].stride = out_->linesize[plane];
    }
    return image;
}

} // namespace clvideo::bench
