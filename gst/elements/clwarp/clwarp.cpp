// SPDX-License-Identifier: LGPL-2.1-or-later
// clwarp: corrects lenses and perspective, and rotates video. See docs/clwarp.md.
#include "base/video_scaling_filter.h"
#include "elements/elements.h"

namespace clvideo {
namespace {

class Warper final : public VideoScalingFilter {
public:
    explicit Warper(GstElement *element) : VideoScalingFilter(element) { expectWarp(); }

    static void initClass(GstElementClass *klass)
    {
        gst_element_class_set_static_metadata(
            klass, "Lens and perspective corrector", "Filter/Effect/Converter/Video/Scaler",
            "Corrects a lens or a perspective, looks around in a fisheye picture, or rotates by "
            "any angle. It converts and scales in the same pass, with OpenCL or SIMD",
            kElementAuthor);
        VideoScalingFilter::initClass(klass);
        initWarp(klass);
    }
};

} // namespace
} // namespace clvideo

GType gst_cl_warp_get_type()
{
    return clvideo::scalingFilterType<clvideo::Warper>("GstClWarp");
}
