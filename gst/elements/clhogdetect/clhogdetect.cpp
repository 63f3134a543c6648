// SPDX-License-Identifier: LGPL-2.1-or-later
// clhogdetect: finds people, or another model's objects, in video. See docs/clhogdetect.md.
#include "base/analyzer.h"
#include "base/number_array.h"
#include "base/property.h"
#include "caps/video_caps.h"
#include "caps/video_format.h"
#include "elements/elements.h"
#include "hog/detector.h"
#include "metas/detection_message.h"

#include <cmath>

using namespace clvideo;
using hog::DetectorSettings;

struct HogDetectState {
    static constexpr const char *kDefaultLabel = "person";

    const std::shared_ptr<hog::DetectorControls> controls =
        std::make_shared<hog::DetectorControls>();
    std::string label = kDefaultLabel; // The object lock guards this.

    // This lock guards its group. It is held while a file is read, and no frame waits for it.
    std::mutex modelMutex;
    std::string modelFile;
    bool started = false;

    // The stream owns this, and only the streaming thread uses it.
    std::weak_ptr<hog::Detector> detector;
};

struct GstClHogDetect {
    GstClVideoAnalyzer parent;
    HogDetectState *state;
};

struct GstClHogDetectClass {
    GstClVideoAnalyzerClass parent;
};

G_DEFINE_TYPE(GstClHogDetect, gst_cl_hog_detect, gst_clvideo_analyzer_get_type())

namespace {

using State = HogDetectState;

enum Property : guint {
    kModel = 1,
    kLabel,
    kThreshold,
    kScaleStep,
    kMinHeight,
    kMaxHeight,
    kPadding,
    kMaxOverlap,
    kMaxDetections,
    kRegion,
};

State &stateOf(gpointer object)
{
    return *static_cast<GstClHogDetect *>(object)->state;
}

// Gives the detector the model in `file`, under the model's lock. Returns what is wrong with it, or
// an empty string.
std::string useModel(State &state, const std::string &file)
try {
    const std::shared_ptr<const hog::Model> model =
        file.empty() ? hog::peopleModel() : hog::loadModel(file);
    state.controls->edit([&](DetectorSettings &settings) { settings.model = model; });
    return "";
} catch (const std::exception &error) {
    const Ref<gchar> name(g_utf8_make_valid(file.c_str(), -1));
    return "Cannot use the model \"" + std::string(name.get()) + "\": " + describeError(error);
}

void setModel(GObject *object, const std::string &file)
{
    State &state = stateOf(object);
    std::unique_lock lock(state.modelMutex);
    const std::string failure = state.started ? useModel(state, file) : "";
    if (failure.empty()) {
        state.modelFile = file;
        return;
    }
    // A bus handler may react to the warning by setting another model at once.
    lock.unlock();
    postWarning(object, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
                failure + ". The old model stays");
}

gboolean start(GstBaseTransform *transform)
{
    return guarded(transform, FALSE, [&]() -> gboolean {
        State &state = stateOf(transform);
        std::unique_lock lock(state.modelMutex);
        const std::string failure = useModel(state, state.modelFile);
        state.started = failure.empty();
        lock.unlock();
        if (failure.empty())
            return GST_BASE_TRANSFORM_CLASS(gst_cl_hog_detect_parent_class)->start(transform);
        postError(transform, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ, failure.c_str());
        return FALSE;
    });
}

gboolean stop(GstBaseTransform *transform)
{
    {
        State &state = stateOf(transform);
        const std::lock_guard lock(state.modelMutex);
        state.started = false;
    }
    return GST_BASE_TRANSFORM_CLASS(gst_cl_hog_detect_parent_class)->stop(transform);
}

// Calls visit() with the setting behind a property that is a number.
template <typename Visit>
void withNumber(DetectorSettings &settings, guint id, const Visit &visit)
{
    switch (id) {
    case kThreshold:
        return visit(settings.threshold);
    case kScaleStep:
        return visit(settings.scaleStep);
    case kMinHeight:
        return visit(settings.minHeight);
    case kMaxHeight:
        return visit(settings.maxHeight);
    case kPadding:
        return visit(settings.padding);
    case kMaxOverlap:
        return visit(settings.maxOverlap);
    default:
        return visit(settings.maxDetections);
    }
}

std::string textOf(const GValue *value)
{
    const gchar *text = g_value_get_string(value);
    return text ? text : "";
}

void setProperty(GObject *object, guint id, const GValue *value, GParamSpec * /*spec*/)
{
    guarded(object, [&] {
        State &state = stateOf(object);
        if (id == kModel) {
            setModel(object, textOf(value));
        } else if (id == kLabel) {
            const Ref<gchar> label(g_utf8_make_valid(textOf(value).c_str(), -1));
            const ObjectLock lock(object);
            state.label = label.get();
        } else if (id != kRegion) {
            const double number =
                G_VALUE_HOLDS_UINT(value) ? g_value_get_uint(value) : g_value_get_double(value);
            state.controls->edit([&](DetectorSettings &settings) {
                withNumber(settings, id, [&](auto &setting) { change(setting, number); });
            });
        } else if (std::optional<Rect> region; readRect(value, region)) {
            state.controls->edit([&](DetectorSettings &settings) { settings.region = region; });
        } else {
            gst_clvideo_filter_warn(reinterpret_cast<GstClVideoFilter *>(object),
                                    badRectText("region", value));
        }
    });
}

void getProperty(GObject *object, guint id, GValue *value, GParamSpec * /*spec*/)
{
    State &state = stateOf(object);
    DetectorSettings settings = state.controls->get();
    if (id == kModel) {
        const std::lock_guard lock(state.modelMutex);
        g_value_set_string(value, state.modelFile.c_str());
    } else if (id == kLabel) {
        const ObjectLock lock(object);
        g_value_set_string(value, state.label.c_str());
    } else if (id == kRegion) {
        appendRect(value, settings.region);
    } else if (G_VALUE_HOLDS_UINT(value)) {
        withNumber(settings, id,
                   [&](double number) { g_value_set_uint(value, static_cast<guint>(number)); });
    } else {
        withNumber(settings, id, [&](double number) { g_value_set_double(value, number); });
    }
}

void installProperties(GObjectClass *klass)
{
    const DetectorSettings defaults;
    const auto install = [&](Property id, GParamSpec *spec) {
        g_object_class_install_property(klass, id, spec);
    };
    install(kModel, g_param_spec_string("model", "Model",
                                        "A YAML or XML file from OpenCV's HOGDescriptor::save "
                                        "(empty = OpenCV's default people detector)",
                                        "", kAnyState));
    install(kLabel, g_param_spec_string("label", "Label", "The name of the detections",
                                        State::kDefaultLabel, kAnyState));
    install(kThreshold,
            g_param_spec_double("threshold", "Threshold", "The lowest score that is a detection",
                                -G_MAXDOUBLE, G_MAXDOUBLE, defaults.threshold, kAnyState));
    install(kScaleStep, g_param_spec_double("scale-step", "Scale step",
                                            "The ratio of each window size to the one before it. A "
                                            "larger step is faster, and finds less",
                                            hog::kMinScaleStep, hog::kMaxScaleStep,
                                            defaults.scaleStep, kAnyState));
    install(kMinHeight, g_param_spec_uint("min-height", "Minimum height",
                                          "The height of the smallest window, down to half of the "
                                          "model's (0 = the model's height)",
                                          0, G_MAXINT, defaults.minHeight, kAnyState));
    install(kMaxHeight, g_param_spec_uint("max-height", "Maximum height",
                                          "No window is taller than this (0 = no limit)", 0,
                                          G_MAXINT, defaults.maxHeight, kAnyState));
    install(kPadding, g_param_spec_uint("padding", "Padding",
                                        "How far a window may reach outside the frame, in the "
                                        "model's pixels. It is rounded up to whole cells",
                                        0, hog::kMaxWindowSide, defaults.padding, kAnyState));
    install(kMaxOverlap, g_param_spec_double("max-overlap", "Maximum overlap",
                                             "The largest fraction of the smaller box that a "
                                             "detection may share with a better one (1 = keep all)",
                                             0, 1, defaults.maxOverlap, kAnyState));
    install(kMaxDetections,
            g_param_spec_uint("max-detections", "Maximum detections",
                              "The largest number of detections in a frame (0 = all, up to 65536)",
                              0, hog::kMaxDetections, defaults.maxDetections, kAnyState));
    install(kRegion,
            gst_param_spec_array(
                "region", "Region",
                "<x,y,width,height> that a detection must lie inside (empty = the whole frame)",
                nullptr, kAnyState));
}

std::shared_ptr<Operation> createOperation(GstClVideoFilter *filter, const GstCaps *in,
                                           const GstCaps * /*out*/)
{
    State &state = stateOf(filter);
    auto detector = std::make_shared<hog::Detector>(VideoFormat(in).pixels(), state.controls);
    state.detector = detector;
    return detector;
}

Ref<GstBuffer> annotate(GstClVideoAnalyzer *analyzer, Ref<GstBuffer> buffer)
{
    const State &state = stateOf(analyzer);
    const std::string label = [&] {
        const ObjectLock lock(analyzer);
        return state.label;
    }();
    const hog::Findings findings = std::shared_ptr<hog::Detector>(state.detector)->findings();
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

    buffer = gst_clvideo_analyzer_mark(analyzer, std::move(buffer), detections, entries);
    DetectionMessage(&analyzer->parent.parent, "hog_detect", buffer.get(), findings.truncated)
        .post("detections", std::move(entries));
    return buffer;
}

void finalize(GObject *object)
{
    delete &stateOf(object);
    G_OBJECT_CLASS(gst_cl_hog_detect_parent_class)->finalize(object);
}

} // namespace

static void gst_cl_hog_detect_class_init(GstClHogDetectClass *klass)
{
    GObjectClass *object = G_OBJECT_CLASS(klass);
    object->set_property = setProperty;
    object->get_property = getProperty;
    object->finalize = finalize;
    installProperties(object);

    gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(klass), "HOG object detector",
                                          "Filter/Analyzer/Video",
                                          "Finds people or other objects at every scale with HOG "
                                          "and a linear SVM, with OpenCL or SIMD",
                                          kElementAuthor);

    GstClVideoFilterClass &filter = klass->parent.parent;
    gst_clvideo_filter_class_add_pads(&filter, analysisCaps().get(), analysisCaps().get());
    filter.parent.start = start;
    filter.parent.stop = stop;
    filter.create_operation = createOperation;
    klass->parent.annotate = annotate;
}

static void gst_cl_hog_detect_init(GstClHogDetect *self)
{
    self->state = new State();
}
