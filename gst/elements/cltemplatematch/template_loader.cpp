// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cltemplatematch/template_loader.h"

#include "caps/video_caps.h"
#include "convert/scaler.h"
#include "cpu/channels.h"
#include "cpu/row_bands.h"
#include "files/text_file.h"
#include "match/parameters.h"
#include "memory/buffer_frame.h"

#if CLVIDEO_TEMPLATE_FILES
#include "elements/cltemplatematch/pixbuf.h"
#include "elements/cltemplatematch/template_ends.h"

#include <fstream>
#endif

namespace clvideo {
namespace {

std::string sizeText(int64_t width, int64_t height)
{
    return std::to_string(width) + "x" + std::to_string(height);
}

std::shared_ptr<match::Template> opaque(const std::string &name, int width, int height)
{
    checkTemplateSize(width, height);
    auto picture = std::make_shared<match::Template>();
    picture->name = templateName(name);
    picture->width = width;
    picture->height = height;
    picture->rgba.assign(size_t{4} * width * height, 255);
    return picture;
}

constexpr int kNoAlpha = -1;

// `alpha` is the offset of the alpha byte within a pixel, or kNoAlpha.
void copyRgb(const uint8_t *pixels, ptrdiff_t stride, const Channels &channels, int alpha,
             match::Template &picture)
{
    bool shows = false;
    size_t index = 0;
    for (int y = 0; y < picture.height; y++) {
        const uint8_t *pixel = pixels + y * stride;
        for (int x = 0; x < picture.width; x++, index++, pixel += channels.pixelBytes) {
            for (int channel = 0; channel < 3; channel++)
                picture.rgba[4 * index + 2 - channel] = pixel[channels.offsets[channel]];
            if (alpha != kNoAlpha)
                picture.rgba[4 * index + 3] = pixel[alpha];
            shows |= picture.shows(index);
        }
    }
    if (!shows)
        throw std::runtime_error("it is wholly transparent");
}

void copyYuv(const HostImage &image, const PixelFormat &format, Colorimetry colorimetry,
             match::Template &picture)
{
    const PixelFormat *rgba = findFormat("RGBA");
    HostImage out;
    out.width = picture.width;
    out.height = picture.height;
    out.planeCount = 1;
    out.planes[0] = rgba->tightPlane(0, picture.width, picture.height);
    out.data[0] = picture.rgba.data();
    picture.colorimetry = colorimetry;
    cpu::RowBands bands;
    convert::Scaler(chain::Request::unscaled({&format, colorimetry}, {rgba, {Matrix::Bt601, true}}))
        .runOnCpu(image, out, bands);

    const Channels luma = Channels::of(format);
    picture.luma.resize(picture.rgba.size() / 4);
    for (int y = 0; y < picture.height; y++) {
        cpu::splitChannels(
            luma, image.row(0, image.picture.y + y) + ptrdiff_t{image.picture.x} * luma.pixelBytes,
            picture.width, &picture.luma[size_t{1} * y * picture.width], 0);
    }
}

// `alpha` is as for copyRgb().
std::shared_ptr<const match::Template> copyPicture(const std::string &name, const HostImage &image,
                                                   const VideoFormat &format, int alpha)
{
    const auto picture = opaque(name, image.picture.width, image.picture.height);
    if (!format.pixels().isRgb()) {
        copyYuv(image, format.pixels(), format.type(Access::Read).colorimetry, *picture);
    } else {
        const Channels channels = format.channels();
        copyRgb(image.row(0, image.picture.y) + ptrdiff_t{image.picture.x} * channels.pixelBytes,
                image.planes[0].stride, channels, alpha, *picture);
    }
    return picture;
}

// GStreamer pads rows to four bytes, and most image libraries do not.
BufferLayout layoutOfSample(const VideoFormat &format, GstBuffer *buffer)
{
    const BufferLayout padded = format.layoutOf(buffer);
    BufferLayout tight = padded;
    Geometry &geometry = tight.geometry;
    tight.minimumSize = 0;
    for (int plane = 0; plane < geometry.planeCount; plane++) {
        geometry.planes[plane] = format.pixels().tightPlane(plane, geometry.width, geometry.height);
        tight.offsets[plane] = tight.minimumSize;
        tight.minimumSize += geometry.planes[plane].span();
    }
    const bool isTight =
        !gst_buffer_get_video_meta(buffer) && gst_buffer_get_size(buffer) == tight.minimumSize;
    return isTight ? tight : padded;
}

#if CLVIDEO_TEMPLATE_FILES
Pixbuf decode(const std::string &path)
{
    int width = 0;
    int height = 0;
    files::requireRegularFile(path);
    if (gdk_pixbuf_get_file_info(path.c_str(), &width, &height))
        checkTemplateSize(width, height);
    if (std::ifstream file(path, std::ios::binary); isCutShort(file))
        throw std::runtime_error("the file is cut short");

    GError *error = nullptr;
    const Pixbuf stored(gdk_pixbuf_new_from_file(path.c_str(), &error));
    // The GIF loader gives both an error and a picture for a file that is cut short.
    if (error)
        throw std::runtime_error(Ref<GError>(error)->message);
    return Pixbuf(gdk_pixbuf_apply_embedded_orientation(stored.get()));
}
#endif

} // namespace

void checkTemplateSize(int64_t width, int64_t height)
{
    if (std::min(width, height) < 1)
        throw std::runtime_error("it is " + sizeText(width, height) + ", and so has no pixels");
    if (std::max(width, height) > match::kMaxTemplateSide) {
        throw std::runtime_error("it is " + sizeText(width, height) + ", and the limit is " +
                                 sizeText(match::kMaxTemplateSide, match::kMaxTemplateSide));
    }
}

std::string templateName(const std::string &given)
{
    return Ref<gchar>(g_utf8_make_valid(given.c_str(), -1)).get();
}

#if CLVIDEO_TEMPLATE_FILES
std::shared_ptr<const match::Template> loadTemplate(const std::string &path)
{
    const Pixbuf pixbuf = decode(path);
    const auto picture =
        opaque(path, gdk_pixbuf_get_width(pixbuf.get()), gdk_pixbuf_get_height(pixbuf.get()));
    const bool alpha = gdk_pixbuf_get_has_alpha(pixbuf.get());
    copyRgb(gdk_pixbuf_read_pixels(pixbuf.get()), gdk_pixbuf_get_rowstride(pixbuf.get()),
            Channels::of(*findFormat(alpha ? "RGBA" : "RGB")), alpha ? 3 : kNoAlpha, *picture);
    return picture;
}
#else
std::shared_ptr<const match::Template> loadTemplate(const std::string & /*path*/)
{
    throw std::runtime_error(
        "this build reads no files. Use the add-template signal, or build with "
        "-Dtemplate_files=enabled");
}
#endif

std::shared_ptr<const match::Template> templateFromSample(const std::string &name,
                                                          GstSample *sample)
{
    GstBuffer *buffer = sample ? gst_sample_get_buffer(sample) : nullptr;
    const GstCaps *caps = sample ? gst_sample_get_caps(sample) : nullptr;
    if (!buffer || !caps || !gst_caps_is_fixed(caps))
        throw std::runtime_error("its sample needs a buffer and fixed caps");
    const VideoFormat format(caps);
    const GstVideoInfo &info = format.info();
    if (GST_VIDEO_INFO_COMP_DEPTH(&info, 0) != 8)
        throw std::runtime_error(std::string("its format is ") + GST_VIDEO_INFO_NAME(&info) +
                                 ", and a template has 8 bits a channel");
    const Ref<GstCaps> named(gst_caps_new_simple("video/x-raw", "format", G_TYPE_STRING,
                                                 GST_VIDEO_INFO_NAME(&info), nullptr));
    if (!gst_caps_can_intersect(named.get(), analysisCaps().get()))
        throw std::runtime_error(std::string("its format is ") + GST_VIDEO_INFO_NAME(&info) +
                                 ", which is not an input format of the element");

    checkTemplateSize(info.width, info.height);
    BufferFrame frame(Access::Read);
    frame.assign(Ref<GstBuffer>(gst_buffer_ref(buffer)), layoutOfSample(format, buffer));
    const PixelFormat &pixels = format.pixels();
    return copyPicture(name, frame.map(), format,
                       pixels.hasAlpha() ? pixels.alpha().shift / 8 : kNoAlpha);
}

std::shared_ptr<const match::Template> templateFromFrame(const std::string &name, HostImage frame,
                                                         const VideoFormat &format, Rect area)
{
    Rect &picture = frame.picture;
    if (area.x > picture.width - area.width || area.y > picture.height - area.height) {
        throw std::runtime_error("its rectangle of " + sizeText(area.width, area.height) + " at " +
                                 std::to_string(area.x) + "," + std::to_string(area.y) +
                                 " reaches outside the frame of " +
                                 sizeText(picture.width, picture.height));
    }
    picture = {picture.x + area.x, picture.y + area.y, area.width, area.height};
    return copyPicture(name, frame, format, kNoAlpha);
}

Ref<GstSample> sampleOf(const match::Template &picture)
{
    const Ref<GstBuffer> buffer(gst_buffer_new_allocate(nullptr, picture.rgba.size(), nullptr));
    gst_buffer_fill(buffer.get(), 0, picture.rgba.data(), picture.rgba.size());
    GstVideoInfo info;
    gst_video_info_set_format(&info, GST_VIDEO_FORMAT_RGBA, picture.width, picture.height);
    return Ref<GstSample>(gst_sample_new(
        buffer.get(), Ref<GstCaps>(gst_video_info_to_caps(&info)).get(), nullptr, nullptr));
}

} // namespace clvideo
