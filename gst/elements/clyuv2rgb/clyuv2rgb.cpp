// SPDX-License-Identifier: LGPL-2.1-or-later
// clyuv2rgb: converts YUV to RGB. See docs/clyuv2rgb.md.
#include "base/filter.h"
#include "base/scale_properties.h"
#include "caps/caps_forms.h"
#include "caps/color_space_caps.h"
#include "caps/video_caps.h"
#include "caps/video_format.h"
#include "caps/video_formats.h"
#include "convert/scaler.h"
#include "elements/elements.h"

#include <algorithm>

namespace clvideo {
namespace {

bool isUncommonYuv(const PixelFormat &format)
{
    return !format.isRgb() &&
           std::none_of(yuvFormats().begin(), yuvFormats().end(),
                        [&](const PixelFormat &common) { return &common == &format; });
}

bool isUncommonYuvWithKernel(const PixelFormat &format)
{
    return isUncommonYuv(format) && format.packing != Packing::External;
}

Ref<GstCaps> yuvCaps(bool needsKernel = false)
{
    // Upstream prefers the first structure, so the common formats are there.
    Ref<GstCaps> caps = templateCaps("video/x-raw", namesOf(yuvFormats()));
    gst_caps_append(caps.get(),
                    readableCaps(needsKernel ? isUncommonYuvWithKernel : isUncommonYuv).release());
    return caps;
}

Ref<GstCaps> rgbCaps()
{
    return templateCaps("video/x-raw", namesOf(rgbFormats()));
}

// Returns what the caps on a pad of this direction become, with the other pad's formats.
Ref<GstCaps> convertedCaps(const GstCaps *caps, GstPadDirection direction,
                           const Ref<GstCaps> &formats)
{
    Ref<GstCaps> converted = withFormatsOf(caps, formats.get());
    for (guint index = 0; index < gst_caps_get_size(converted.get()); index++) {
        GstStructure *structure = gst_caps_get_structure(converted.get(), index);
        removeHdrMetadata(structure);
        allowDeinterlacing(structure, direction);
    }
    return converted;
}

Ref<GstCaps> chooseRgb(const GstCaps *yuv, const GstCaps *allowed, ColorManagement management)
{
    Ref<GstCaps> choices(gst_caps_copy(allowed));
    prefer(choices, "interlace-mode",
           gst_structure_get_string(gst_caps_get_structure(yuv, 0), "interlace-mode"));
    // No output of this element has 10 bits.
    const bool ordinary =
        becomesOrdinary(yuv, *gst_video_format_get_info(GST_VIDEO_FORMAT_RGB), management);
    if (!(colorSpaceOf(fixatePreferringRgb(choices.get()).get()) == ColorSpace{}))
        preferColorSpace(choices, ordinary ? ColorSpace{} : colorSpaceOf(yuv));
    Ref<GstCaps> out = fixatePreferringRgb(preferDefaults(choices.get()).get());
    if (isProgressive(out.get()) && !isProgressive(yuv))
        gst_structure_remove_field(gst_caps_get_structure(out.get(), 0), "field-order");
    if (ordinary)
        prefer(out, "colorimetry", "sRGB");
    inheritColorimetry(out.get(), yuv);
    passHdrMetadata(out.get(), yuv);
    return out;
}

struct Settings {
    chain::ChromaResampler resampler = chain::ChromaResampler::Nearest;
    ColorManagement management = ColorManagement::Auto;
};

// RGB that downstream takes as it is passes through.
class Yuv2Rgb final : public Filter {
public:
    explicit Yuv2Rgb(GstElement *element) : Filter(element, Purpose::Viewing) {}

    static void initClass(GstElementClass *klass)
    {
        gst_element_class_set_static_metadata(
            klass, "YUV to RGB converter", "Filter/Converter/Video",
            "Converts YUV to RGB with OpenCL or SIMD. Both give the same pixels", kElementAuthor);
        addPads(klass, Ref<GstCaps>(gst_caps_merge(yuvCaps().release(), rgbCaps().release())),
                rgbCaps());
        const auto properties = propertiesOf(klass, &Yuv2Rgb::settings_);
        properties.add(newResamplerSpec(), &Settings::resampler);
        properties.add(newColorManagementSpec(), &Settings::management);
    }

    Ref<GstCaps> otherCaps(GstPadDirection direction, GstCaps *caps) const override
    {
        const bool forward = direction == GST_PAD_SINK;
        Ref<GstCaps> converted = mapEveryForm(direction, caps, [&](const GstCaps *plain) {
            if (forward)
                return convertedCaps(intersect(plain, yuvCaps().get()).get(), direction, rgbCaps());
            // Under backend=opencl, a converter upstream must go on converting what has no kernel.
            const bool needsKernel = core().settings().held().policy == Policy::OpenCl;
            return convertedCaps(plain, direction, yuvCaps(needsKernel));
        });
        Ref<GstCaps> passed =
            possibleOn(forward ? transform()->srcpad : transform()->sinkpad, caps);
        return Ref<GstCaps>(gst_caps_merge(converted.release(), passed.release()));
    }

    Ref<GstCaps> chooseOutput(GstCaps *in, GstCaps *choices) override
    {
        chosenFor_ = settings_->management;
        if (gst_caps_can_intersect(in, choices))
            return Ref<GstCaps>(gst_caps_ref(in));
        return chooseAmongForms(in, choices, [this](const GstCaps *yuv, const GstCaps *plain) {
            return chooseRgb(yuv, plain, chosenFor_);
        });
    }

    std::unique_ptr<Configuration> configure(const Link &link) const override
    {
        auto next = std::make_unique<Configuration>();
        next->passesThrough = gst_caps_is_equal(link.padIn, link.padOut);
        if (next->passesThrough)
            return next;

        const VideoFormat yuv(link.in);
        const VideoFormat rgb(link.out);
        if (yuv.pixels().isRgb() || !rgb.pixels().isRgb())
            throw std::invalid_argument("clyuv2rgb converts from YUV to RGB only");
        chain::Request parameters = chain::Request::unscaled(
            yuv.type(Access::Read), rgb.type(Access::Write), settings_->resampler);
        parameters.scales = parameters.deinterlaces =
            isProgressive(link.out) && !isProgressive(link.in);
        manageColors(parameters, link.in, colorSpaceOf(link.out), settings_->management);
        next->in = std::make_unique<VideoFormat>(yuv);
        next->out = std::make_unique<VideoFormat>(rgb);
        auto scaler = link.previousOperation<convert::Scaler>();
        if (!scaler || !scaler->request().sharesKernelsWith(parameters))
            scaler = std::make_shared<convert::Scaler>(parameters);
        next->operation = scaler;
        chain::Settings settings;
        settings.peak = peakOf(link.in);
        next->activate = [scaler, settings] { scaler->setSettings(settings); };
        return next;
    }

    Renewal inspect(const Configuration & /*current*/, GstBuffer * /*input*/) override
    {
        return {settings_->management != chosenFor_};
    }

    Ref<GstBuffer> finish(const FinishedFrame &frame, Ref<GstBuffer> output) override
    {
        if (static_cast<const convert::Scaler &>(*frame.configuration.operation)
                .request()
                .deinterlaces)
            markProgressive(output.get());
        return output;
    }

private:
    Latched<Settings> settings_{core().latch()};
    ColorManagement chosenFor_ = ColorManagement::Auto; // The output caps follow this.
};

} // namespace
} // namespace clvideo

GType gst_cl_yuv2rgb_get_type()
{
    return clvideo::filterType<clvideo::Yuv2Rgb>("GstClYuv2Rgb");
}
