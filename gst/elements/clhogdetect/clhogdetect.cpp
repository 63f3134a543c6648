// SPDX-License-Identifier: LGPL-2.1-or-later
// clhogdetect: finds people, or another model's objects, in video. See docs/clhogdetect.md.
#include "base/analyzer.h"
#include "caps/video_format.h"
#include "elements/elements.h"
#include "hog/detector.h"
#include "metas/detection_message.h"

#include <cmath>

namespace clvideo {
namespace {

constexpr const char *kDefaultLabel = "person";

struct Settings : hog::DetectorSettings {
    std::string label = kDefaultLabel;
};

void addProperties(const Properties<Settings> &properties)
{
    properties.add(
        g_param_spec_string("label", "Label", "The name of the detections", kDefaultLabel,
                            kAnyState),
        &Settings::label, [](Settings &settings, const GValue *value) {
            settings.label =
                Ref<gchar>(g_utf8_make_valid(valueAs<std::string>(value).c_str(), -1)).get();
        });
    properties.addDouble("threshold", "Threshold", "The lowest score that is a detection",
                         -G_MAXDOUBLE, G_MAXDOUBLE, &Settings::threshold);
    properties.addDouble("scale-step", "Scale step",
                         "The ratio of each window size to the one before it. A "
                         "larger step is faster, and finds less",
                         hog::kMinScaleStep, hog::kMaxScaleStep, &Settings::scaleStep);
    properties.addUint("min-height", "Minimum height",
                       "The height of the smallest window, down to half of the "
                       "model's (0 = the model's height)",
                       0, G_MAXINT, &Settings::minHeight);
    properties.addUint("max-height", "Maximum height",
                       "No window is taller than this (0 = no limit)", 0, G_MAXINT,
                       &Settings::maxHeight);
    properties.addUint("padding", "Padding",
                       "How far a window may reach outside the frame, in the "
                       "model's pixels. It is rounded up to whole cells",
                       0, hog::kMaxWindowSide, &Settings::padding);
    properties.addDouble("max-overlap", "Maximum overlap",
                         "The largest fraction of the smaller box that a "
                         "detection may share with a better one (1 = keep all)",
                         0, 1, &Settings::maxOverlap);
    properties.addUint("max-detections", "Maximum detections",
                       "The largest number of detections in a frame (0 = all, up to 65536)", 0,
                       hog::kMaxDetections, &Settings::maxDetections);
    properties.add(
        numbersSpec(
            "region", "Region",
            "<x,y,width,height> that a detection must lie inside (empty = the whole frame)"),
        &Settings::region);
}

class HogDetect final : public Analyzer {
public:
    using Analyzer::Analyzer;

    static void initClass(GstElementClass *klass)
    {
        gst_element_class_set_static_metadata(klass, "HOG object detector", "Filter/Analyzer/Video",
                                              "Finds people or other objects at every scale with "
                                              "HOG and a linear SVM, with OpenCL or SIMD",
                                              kElementAuthor);
        Analyzer::initClass(klass);
        addProperties(propertiesOf(klass, &HogDetect::settings_));
        installProperty(
            klass,
            g_param_spec_string("model", "Model",
                                "A YAML or XML file from OpenCV's HOGDescriptor::save "
                                "(empty = OpenCV's default people detector)",
                                "", kAnyState),
            [](GObject *element, GValue *value) {
                setValue(value, of<HogDetect>(element).model_.path());
            },
            [](GObject *element, const GValue *value) {
                const std::string failure =
                    of<HogDetect>(element).model_.set(valueAs<std::string>(value));
                if (!failure.empty()) {
                    postWarning(element, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
                                failure + ". The old model stays");
                }
            });
    }

    bool start() override { return model_.start(element()); }
    void stop() override { model_.stop(); }

    std::unique_ptr<Configuration> configure(const Link &link) const override
    {
        auto next = std::make_unique<Configuration>();
        next->in = describeInput(link.in);
        next->operation =
            link.previous
                ? link.previous->operation
                : std::make_shared<hog::Detector>(VideoFormat(link.in).pixels(), controls_);
        next->activate = [this] {
            controls_->edit([&](hog::DetectorSettings &settings) { settings = *settings_; });
        };
        return next;
    }

    Ref<GstBuffer> finish(const FinishedFrame &frame, Ref<GstBuffer> buffer) override
    {
        if (!frame.hadWork)
            return mark(frame, std::move(buffer));
        const std::string &label = settings_->label;
        const hog::Findings findings =
            static_cast<hog::Detector &>(*frame.configuration.operation).findings();
        detection::Detections detections;
        std::vector<Ref<GstStructure>> entries;
        for (const hog::ScoredBox &found : findings.boxes) {
            // The logistic function takes a score to a confidence from 0 to 1.
            detections.push_back({label, found.box, 1 / (1 + std::exp(-found.score))});
            entries.emplace_back(
                gst_structure_new("detection", "label", G_TYPE_STRING, label.c_str(), nullptr));
            setBoxFields(entries.back().get(), found.box);
            gst_structure_set(entries.back().get(), "score", G_TYPE_DOUBLE, double{found.score},
                              nullptr);
        }

        buffer = mark(frame, std::move(buffer), detections, entries);
        DetectionMessage(transform(), "hog_detect", buffer.get(), findings.truncated)
            .post("detections", std::move(entries));
        return buffer;
    }

private:
    std::string loadModel(const std::string &file)
    try {
        const auto model = file.empty() ? hog::peopleModel() : hog::loadModel(file);
        settings_.edit([&](Settings &settings) { settings.model = model; });
        return "";
    } catch (const std::exception &error) {
        return "Cannot use the model \"" + file + "\": " + describeError(error);
    }

    Latched<Settings> settings_{core().latch()};
    FileProperty model_{[this](const std::string &file) { return loadModel(file); }};
    const std::shared_ptr<hog::DetectorControls> controls_ =
        std::make_shared<hog::DetectorControls>();
};

} // namespace
} // namespace clvideo

GType gst_cl_hog_detect_get_type()
{
    return clvideo::filterType<clvideo::HogDetect>("GstClHogDetect");
}
