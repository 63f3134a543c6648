// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/elements.h"

#include "hog/model.h"

#include <gst/video/video.h>

#include <algorithm>

// Tests that load the plugin build this table too, and cannot link with the elements' code.
#ifdef CLVIDEO_TABLE_ONLY
#define TYPE(function) nullptr
#else
#define TYPE(function) function
#endif

GType gst_cl_compositor_get_type();
GType gst_cl_convert_scale_get_type();
GType gst_cl_debayer_get_type();
GType gst_cl_hog_detect_get_type();
GType gst_cl_hog_grad_get_type();
GType gst_cl_overlay_get_type();
GType gst_cl_template_match_get_type();
GType gst_cl_tensor_get_type();
GType gst_cl_warp_get_type();
GType gst_cl_yuv2rgb_get_type();

namespace clvideo {
namespace {

const GstVideoFormatInfo *inputOf(const ElementWork &work)
{
    return gst_video_format_get_info(gst_video_format_from_string(work.format.c_str()));
}

// Left alone, clconvertscale would pass the frames through, even under a name that is no format.
bool preparePreview(ElementWork &work, bool /*named*/)
{
    if (work.output.empty() && work.outputWidth == 0) {
        work.output = "BGRx";
        work.outputWidth = divideUp(2 * work.width, 3);
        work.outputHeight = divideUp(2 * work.height, 3);
    }
    return inputOf(work)->unpack_func != nullptr;
}

// From 1920x1080, this gives YOLO's 640x640.
bool prepareSquare(ElementWork &work, bool /*named*/)
{
    if (work.outputWidth == 0)
        work.outputWidth = work.outputHeight = divideUp(work.width, 3);
    return true;
}

// Left alone, clwarp would pass the frames through. This is a wide lens's correction.
bool prepareLens(ElementWork &work, bool /*named*/)
{
    if (work.settings.empty())
        work.settings = {"lens-fov=100"};
    return inputOf(work)->unpack_func != nullptr;
}

// This is one cell of a wall of four.
[[maybe_unused]] bool prepareCell(ElementWork &work, bool /*named*/)
{
    if (work.outputWidth == 0) {
        work.outputWidth = divideUp(work.width, 2);
        work.outputHeight = divideUp(work.height, 2);
    }
    work.settings.insert(work.settings.begin(), "layout=grid");
    return inputOf(work)->unpack_func != nullptr;
}

// Left alone, cloverlay would have nothing to draw.
bool prepareMask(ElementWork &work, bool /*named*/)
{
    if (work.settings.empty()) {
        work.settings = {"masks=0,0," + std::to_string(divideUp(work.width, 4)) + "," +
                         std::to_string(divideUp(work.height, 4))};
    }
    return work.outputWidth == 0 && (work.output.empty() || work.output == work.format);
}

ElementWork fromHdr(ElementWork work, const char *colorimetry)
{
    work.colorimetry = colorimetry;
    return work;
}

// clyuv2rgb passes RGB through.
bool isNotRgb(ElementWork &work, bool /*named*/)
{
    return !GST_VIDEO_FORMAT_INFO_IS_RGB(inputOf(work));
}

// A user who names clhogdetect may also give it a smaller window.
bool holdsAPerson(ElementWork &work, bool named)
{
    return named || (work.width >= hog::Model().width && work.height >= hog::Model().height);
}

} // namespace

const std::vector<ElementInfo> &elements()
{
    using Output = ElementInfo::Output;
    constexpr const char *kManyTaps = "(resample|warp) ([0-9]+x)?([4-9]|[0-9]{2})";
    static const std::vector<ElementInfo::Saving> scaling = {
        {"(tone|color)-map", "color-management=none", "leaves HDR and wide gamut as they are"},
        {kManyTaps, "method=bilinear", "is quicker, but gives a rougher picture"},
        {"", "a smaller size in the caps after it", "leaves fewer pixels to make"}};
    // clang-format off
    static const std::vector<ElementInfo> table = {
        {"clconvertscale", TYPE(gst_cl_convert_scale_get_type), Output::Frames,
         {"videobox", "videoconvert", "videoconvertscale", "videocrop", "videoflip", "videoscale"},
         scaling,
         "UYVY", preparePreview,
         {{"YUY2", "BGRx", {}, 40, 24},
          {"BGRx", "NV12"},
          {"I420", "v210", {}, 40, 24},
          {"NV12", "I420", {"method=lanczos", "video-direction=90r"}, 24, 40},
          {"NV12", "BGRx", {"video-direction=90r"}},
          {"NV12", "NV12", {}, 20, 8},
          {"RGBA", "BGRA", {}, 40, 24},
          fromHdr({"P010_10LE", "NV12"}, "bt2100-pq"),
          fromHdr({"I420_10LE", "BGRx", {"method=bilinear"}, 40, 24}, "bt2100-hlg")},
         {"video-direction=180", "UYVY", "video/x-raw,format=BGRx,width=256,height=32"}},

        {"cltensor", TYPE(gst_cl_tensor_get_type), Output::Tensors,
         {"tensor_converter"},
         {scaling[0], scaling[1], {"", "type=uint8", "writes a quarter of the bytes, if the model takes them"}},
         "NV12", prepareSquare,
         {{"NV12", "float32", {}, 40, 24},
          {"YUY2", "int8", {"layout=nhwc"}, 40, 24},
          {"NV12", "float32", {"source=tiles"}, 40, 24}},
         {"width=256 height=32 channels=gray", "UYVY", "other/tensors"}},

        {"clwarp", TYPE(gst_cl_warp_get_type), Output::Frames,
         {"cameraundistort", "perspective", "rotate"},
         scaling,
         "NV12", prepareLens,
         {{"NV12", "NV12", {"lens-fov=190", "pan=40"}},
          {"RGBA", "BGRA", {"angle=30"}, 20, 8}},
         {"angle=10", "UYVY", "video/x-raw,format=BGRx"}},

#if CLVIDEO_COMPOSITOR
        {"clcompositor", TYPE(gst_cl_compositor_get_type), Output::Frames,
         {"compositor"},
         {{kManyTaps, "each pad's method=bilinear", "is quicker, but gives a rougher picture"},
          {" [1-9][0-9]* blended", "each pad's alpha=1", "needs no blending, if the input has no alpha"}},
         "NV12", prepareCell,
         {{"NV12", "NV12", {"layout=grid"}, 40, 24},
          {"BGRA", "I420"},
          {"RGBA", "BGRA"},
          {"I420", "v210"}},
         {"layout=grid", "UYVY", "video/x-raw,format=BGRx"}},
#endif
        {"cloverlay", TYPE(gst_cl_overlay_get_type), Output::Drawings,
         {},
         {{"", "mask-style=fill", "need not read the frame"}},
         "NV12", prepareMask,
         {{"NV12"}, {"BGRA"}, {"BGRx"}, {"P010_10LE"}, {"v210"}},
         {"masks=8,4,100,50", "BGRx", "video/x-raw"}},
        {"clyuv2rgb", TYPE(gst_cl_yuv2rgb_get_type), Output::Frames,
         {},
         {scaling[0], {"", "chroma-resampler=nearest", "repeats the chroma"}},
         "UYVY", isNotRgb,
         {{"UYVY", "BGRx"},
          {"NV12", "RGB", {"chroma-resampler=linear"}},
          {"I420", "RGB16"},
          {"P010_10LE", "xRGB"}},
         {"", "UYVY", "video/x-raw"}},

        {"cldebayer", TYPE(gst_cl_debayer_get_type), Output::Frames,
         {"bayer2rgb"},
         {{kManyTaps, "binning=2", "demosaics a quarter of the pixels"},
          {"", "method=bilinear", "is quicker, but leaves more false colour"},
          {"", "defect-correction=false", "leaves stuck pixels in"}},
         "rggb", nullptr,
         {{"rggb", "BGRx"},
          {"grbg10m", "NV12", {"method=malvar"}},
          {"bggr12le", "ARGB64", {"method=directional"}},
          {"rggb12p", "NV12", {"defect-correction=true", "binning=2"}},
          {"rggb", "YUY2", {}, 40, 24}},
         {"", "grbg", "video/x-raw"}},

        {"clhoggrad", TYPE(gst_cl_hog_grad_get_type), Output::Frames,
         {},
         {},
         "GRAY8", nullptr,
         {{"GRAY8", "gradient"}, {"BGRx", "blocks"}, {"UYVY", "RGB"}},
         {"", "GRAY8", "video/x-raw"}},

        {"clhogdetect", TYPE(gst_cl_hog_detect_get_type), Output::Detections,
         {},
         {{"", "a larger min-height", "leaves out the largest levels of the pyramid"}},
         "GRAY8", holdsAPerson,
         {{"NV12"}, {"BGRx"}},
         // Backends may rank close scores differently, so the test keeps all of its few windows.
         {"min-height=64 max-height=64 region=<0,0,40,64> threshold=-100 max-overlap=1",
          "GRAY8", "video/x-raw"}},

        {"cltemplatematch", TYPE(gst_cl_template_match_get_type), Output::Detections,
         {"templatematch"},
         {{"mismatch", "a threshold", "rules out most positions early", "threshold=-1.7976931348623157e308"},
          {"", "a smaller region", "is then all that is searched"}},
         "GRAY8", nullptr,
         {{"BGR", "", {"method=sqdiff"}}, {"GRAY8", "", {"method=sqdiff-normed"}},
          {"BGR", "", {"method=ccorr"}}, {"GRAY8", "", {"method=ccorr-normed"}},
          {"BGR", "", {"method=ccoeff"}}, {"GRAY8", "", {"method=ccoeff-normed"}},
          {"BGR", "", {"method=mismatch"}}, {"GRAY8", "", {"method=pose"}}},
         {"method=sqdiff max-matches=3", "GRAY8", "video/x-raw"}},
    };
    // clang-format on
    return table;
}

const ElementInfo *findElement(const std::string &name)
{
    const auto found = std::find_if(elements().begin(), elements().end(),
                                    [&](const ElementInfo &each) { return each.name == name; });
    return found == elements().end() ? nullptr : &*found;
}

} // namespace clvideo
