// SPDX-License-Identifier: LGPL-2.1-or-later
// clhoggrad: histograms of oriented gradients. See docs/clhoggrad.md.
#include "base/filter.h"
#include "caps/video_caps.h"
#include "caps/video_format.h"
#include "elements/clhoggrad/hog_caps.h"
#include "elements/elements.h"
#include "hog/extractor.h"

namespace clvideo {
namespace {

using hog::Settings;

bool needSameCaps(const Settings &first, const Settings &second)
{
    return first.bins == second.bins && first.isSigned == second.isSigned &&
           first.cellSize == second.cellSize;
}

struct Extraction final : Configuration {
    Settings settings;
};

class HogGrad final : public Filter {
public:
    explicit HogGrad(GstElement *element) : Filter(element, Purpose::Analysis) {}

    static void initClass(GstElementClass *klass)
    {
        gst_element_class_set_static_metadata(
            klass, "HOG extractor", "Filter/Analyzer/Video",
            "Computes OpenCV's HOG gradients or blocks, or draws them, with OpenCL or SIMD",
            kElementAuthor);
        addPads(klass, analysisCaps(), hogSourceCaps());

        const auto properties = propertiesOf(klass, &HogGrad::settings_);
        properties.addUint("bins", "Bins", "The number of orientations", hog::kMinBins,
                           hog::kMaxBins, &Settings::bins);
        properties.addBoolean("signed", "Signed", "Spread the bins over 360 degrees instead of 180",
                              &Settings::isSigned);
        properties.addBoolean("gamma-correction", "Gamma correction",
                              "Take each sample's square root first", &Settings::gamma);
        properties.addUint("cell-size", "Cell size",
                           "A cell's side in pixels; a block is 2x2 cells", hog::kMinCellSize,
                           hog::kMaxCellSize, &Settings::cellSize);
    }

    Ref<GstCaps> otherCaps(GstPadDirection direction, GstCaps *caps) const override
    {
        return mapEveryForm(direction, caps, [&](const GstCaps *plain) {
            return (direction == GST_PAD_SINK ? hogOutputsFor : hogInputsFor)(plain,
                                                                              settings_.held());
        });
    }

    Ref<GstCaps> chooseOutput(GstCaps *in, GstCaps *choices) override
    {
        return chooseAmongForms(in, choices, [](const GstCaps *, const GstCaps *plain) {
            Ref<GstCaps> usual = preferDefaults(plain);
            if (hogOutputOf(plain) == hog::Output::Glyphs)
                return fixatePreferringRgb(usual.get());
            return Ref<GstCaps>(gst_caps_fixate(usual.release()));
        });
    }

    Renewal inspect(const Configuration &current, GstBuffer * /*input*/) override
    {
        return {!needSameCaps(static_cast<const Extraction &>(current).settings, *settings_)};
    }

    std::unique_ptr<Configuration> configure(const Link &link) const override
    {
        auto next = std::make_unique<Extraction>();
        next->settings = hogSettingsOf(link.out, *settings_);
        next->in = describeInput(link.in);
        hog::Parameters parameters{next->settings, VideoFormat(link.in).channels(),
                                   hogOutputOf(link.out)};
        if (parameters.output == hog::Output::Glyphs) {
            parameters.glyphFormat = &VideoFormat(link.out).pixels();
            next->out = std::make_unique<VideoFormat>(link.out);
        } else {
            next->out = std::make_unique<TightFormat>(hogFormatOf(link.out));
        }
        const auto *previous = static_cast<const Extraction *>(link.previous);
        const bool same = previous && needSameCaps(previous->settings, next->settings) &&
                          previous->settings.gamma == next->settings.gamma;
        next->operation = same ? previous->operation : std::make_shared<hog::Extractor>(parameters);
        return next;
    }

private:
    Latched<Settings> settings_{core().latch()};
};

} // namespace
} // namespace clvideo

GType gst_cl_hog_grad_get_type()
{
    return clvideo::filterType<clvideo::HogGrad>("GstClHogGrad");
}
