// SPDX-License-Identifier: LGPL-2.1-or-later
// clconvertscale: converts, crops, turns, scales and pads video. See docs/clconvertscale.md.
#include "base/video_scaling_filter.h"
#include "elements/elements.h"

namespace clvideo {
namespace {

class ConvertScale final : public VideoScalingFilter {
public:
    using VideoScalingFilter::VideoScalingFilter;

    static void initClass(GstElementClass *klass)
    {
        gst_element_class_set_static_metadata(
            klass, "Video converter and scaler", "Filter/Converter/Video/Scaler/Colorspace",
            "Converts, crops, turns, scales and pads video in one pass, with OpenCL or SIMD",
            kElementAuthor);
        VideoScalingFilter::initClass(klass);
    }
};

} // namespace
} // namespace clvideo

GType gst_cl_convert_scale_get_type()
{
    return clvideo::scalingFilterType<clvideo::ConvertScale>("GstClConvertScale");
}
