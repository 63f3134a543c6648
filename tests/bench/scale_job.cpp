// SPDX-License-Identifier: LGPL-2.1-or-later
#include "bench/scale_job.h"

#include "image/pixel_format.h"

#include <cmath>

namespace clvideo::bench {
namespace {

// Results are checked at every so many columns and rows.
constexpr int kCheckStep = 37;

bool isYuv(const std::string &format)
{
    return reference::formatInfo(format).flags & GST_VIDEO_FORMAT_FLAG_YUV;
}

const char *nickOf(chain::ScaleMethod method)
{
    return method == chain::ScaleMethod::Auto ? "auto"
                                              : kMethodNicks.at(static_cast<size_t>(method));
}

Ref<GstBuffer> paint(const GstVideoInfo &info)
{
    Ref<GstBuffer> buffer(gst_buffer_new_allocate(nullptr, info.size, nullptr));
    gst_buffer_memset(buffer.get(), 0, 0, info.size);
    const test::Mapping mapping(buffer.get(), GST_MAP_WRITE);
    std::array<gpointer, GST_VIDEO_MAX_PLANES> planes{};
    for (guint plane = 0; plane < GST_VIDEO_INFO_N_PLANES(&info); plane++)
        planes[plane] = mapping.data() + info.offset[plane];

    const auto wave = [&](int component, int position) {
        const int height = component != 0 && GST_VIDEO_INFO_IS_YUV(&info) ? 20 : 45;
        return static_cast<int>(64 + height * std::sin(position / (90.0 + 23 * component)));
    };
    std::vector<std::array<int, 3>> columns(info.width);
    for (int x = 0; x < info.width; x++)
        columns[x] = {wave(0, x), wave(1, x), wave(2, x)};

    // GStreamer packs a line of alpha and three components, in 8 or 16 bits.
    const bool deep = gst_video_format_get_info(info.finfo->unpack_format)->bits > 8;
    const size_t bytes = deep ? 2 : 1;
    std::vector<uint8_t> line(4 * bytes * info.width + kCacheLine, 255);
    for (int y = 0; y < info.height; y++) {
        for (int component = 0; component < 3; component++) {
            const int row = wave(component, y);
            for (int x = 0; x < info.width; x++)
                std::fill_n(&line[bytes * (4 * x + 1 + component)], bytes,
                            row + columns[x][component]);
        }
        info.finfo->pack_func(info.finfo, GST_VIDEO_PACK_FLAG_NONE, line.data(), 0, planes.data(),
                              info.stride, info.chroma_site, y, info.width);
    }
    return buffer;
}

// GStreamer's description of a frame does not give the length of tiled and bit-packed rows.
HostImage withRowLengths(HostImage image, const std::string &name)
{
    const PixelFormat &format = *findFormat(name);
    for (int plane = 0; plane < image.planeCount; plane++) {
        const int stride = image.planes[plane].stride;
        image.planes[plane] = format.tightPlane(plane, image.width, image.height);
        if (format.packing != Packing::Tiles)
            image.planes[plane].stride = stride;
    }
    return image;
}

} // namespace

reference::VideoType typeOf(const Video &video)
{
    if (!isYuv(video.format) || video.colorimetry == "bt601")
        return {video.format, {Matrix::Bt601, !isYuv(video.format)}};
    if (!video.isHdr())
        return {video.format, {Matrix::Bt709}, {true, false}};
    const Transfer transfer = video.colorimetry == "bt2100-pq" ? Transfer::Pq : Transfer::Hlg;
    return {video.format, {Matrix::Bt2020}, {true, false}, {transfer, kBt2020Primaries}};
}

std::string capsOf(const Video &video)
{
    const char *site = video.colorimetry == "bt601" ? ",chroma-site=jpeg" : ",chroma-site=mpeg2";
    return test::videoCaps(video.format, video.width, video.height,
                           isYuv(video.format) ? ",colorimetry=" + video.colorimetry + site : "");
}

TestPicture::TestPicture(Video video)
    : video_(std::move(video)), info_(test::videoInfo(capsOf(video_))), buffer_(paint(info_)),
      mapping_(buffer_.get())
{
}

HostImage TestPicture::image(const uint8_t *copy) const
{
    HostImage view{tightGeometry(*findFormat(video_.format), video_.width, video_.height)};
    for (int plane = 0; plane < view.planeCount; plane++) {
        view.data[plane] =
            (copy ? const_cast<uint8_t *>(copy) : mapping_.data()) + info_.offset[plane];
        if (!GST_VIDEO_FORMAT_INFO_IS_TILED(info_.finfo))
            view.planes[plane].stride = info_.stride[plane];
    }
    return view;
}

ScaleJob::ScaleJob(const TestPicture &in, Video out, chain::ScaleMethod method)
    : in_(in), out_(std::move(out)), method_(method),
      turned_(in.video().width == out_.height), work_{capsOf(in.video()), capsOf(out_), in.buffer()}
{
}

std::string ScaleJob::title(const Video &in, const Video &out, chain::ScaleMethod method)
{
    const std::string start = "clconvertscale " + in.text() + " to ";
    if (in.width == out.height)
        return start + out.format + ", turned";
    if (in.width == out.width)
        return start + out.format;
    return start + out.text() + ", " + nickOf(method);
}

reference::ScaledFrame ScaleJob::expected() const
{
    const HostImage image = in_.image();
    const Transform transform{image.picture, {0, 0, out_.width, out_.height}, {turned_, turned_}};
    return {image,
            {typeOf(in_.video()), typeOf(out_), out_.width, out_.height, transform, method_}};
}

std::string ScaleJob::properties() const
{
    return std::string(" n-threads=1 add-borders=false method=") + nickOf(method_);
}

Entry ScaleJob::ours() const
{
    const std::string description =
        "clconvertscale backend=cpu" + properties() + (turned_ ? " video-direction=90r" : "");
    return {"clconvertscale", element(work_, description, "cpu"), [this](const HostImage &result) {
                return expected().mismatch(withRowLengths(result, out_.format), kCheckStep);
            }};
}

Entry ScaleJob::stock(double target) const
{
    if (turned_) {
        return peer(
            "videoflip, videoconvert",
            element(work_, "videoflip name=it video-direction=90r ! videoconvert n-threads=1"),
            target);
    }
    return peer("videoconvertscale", element(work_, "videoconvertscale" + properties()), target);
}

Entry ScaleJob::peer(const std::string &name, const Make &make, double target,
                     double largestError) const
{
    return {name, make,
            [this, largestError](const HostImage &result) {
                const double error = expected().meanError(result, kCheckStep);
                return error <= largestError ? "" : "its mean error is " + std::to_string(error);
            },
            target};
}

} // namespace clvideo::bench
