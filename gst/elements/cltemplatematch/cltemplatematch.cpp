// SPDX-License-Identifier: LGPL-2.1-or-later
// cltemplatematch: finds pictures in video. See docs/cltemplatematch.md.
#include "base/analyzer.h"
#include "base/number_array.h"
#include "base/pads.h"
#include "base/property.h"
#include "caps/video_caps.h"
#include "caps/video_format.h"
#include "elements/cltemplatematch/match_report.h"
#include "elements/cltemplatematch/template_list.h"
#include "elements/elements.h"
#include "match/matcher.h"
#include "pose/matcher.h"

#include <cmath>

using namespace clvideo;
using match::Method;
using match::OverlapScope;
using Values = match::ControlValues;

struct TemplateMatchState {
    const std::shared_ptr<match::Controls> controls = std::make_shared<match::Controls>();
    std::atomic<Method> method{match::Parameters().method};

    // The stream owns this, and only the streaming thread uses it.
    std::weak_ptr<match::Finder> finder;
};

struct GstClTemplateMatch {
    GstClVideoAnalyzer parent;
    TemplateMatchState *state;
};

struct GstClTemplateMatchClass {
    GstClVideoAnalyzerClass parent;
};

G_DEFINE_TYPE(GstClTemplateMatch, gst_cl_template_match, gst_clvideo_analyzer_get_type())

namespace {

using State = TemplateMatchState;

enum Property : guint {
    kTemplate = 1,
    kTemplates,
    kMethod,
    kRegion,
    kTolerance,
    kThreshold,
    kMaxMatches,
    kMaxOverlap,
    kThresholds,
    kOverlapScope,
    kAngleRange,
    kScaleRange,
};

GstClVideoFilter *filterOf(gpointer object)
{
    return static_cast<GstClVideoFilter *>(object);
}

State &stateOf(gpointer object)
{
    return *static_cast<GstClTemplateMatch *>(object)->state;
}

GType methodType()
{
    static constexpr GEnumValue kValues[] = {
        enumValue(Method::Sqdiff, "sqdiff", "Sum of squared differences; lower is better"),
        enumValue(Method::SqdiffNormed, "sqdiff-normed",
                  "1 minus the normed squared difference; higher is better"),
        enumValue(Method::Ccorr, "ccorr", "Cross-correlation; higher is better"),
        enumValue(Method::CcorrNormed, "ccorr-normed",
                  "Normed cross-correlation; higher is better"),
        enumValue(Method::Ccoeff, "ccoeff",
                  "Cross-correlation with the means subtracted; higher is better"),
        enumValue(Method::CcoeffNormed, "ccoeff-normed",
                  "Correlation coefficient; higher is better"),
        enumValue(Method::Mismatch, "mismatch",
                  "Number of pixels that differ by more than the tolerance; lower is better"),
        enumValue(Method::Pose, "pose",
                  "Correlation coefficient at any angle and scale; higher is better"),
        {},
    };
    return enumType<Method>("GstClVideoMatchMethod", kValues);
}

GType overlapScopeType()
{
    static constexpr GEnumValue kValues[] = {
        enumValue(OverlapScope::Template, "template",
                  "A hit drops worse hits of the same template"),
        enumValue(OverlapScope::All, "all", "A hit drops worse hits of any template"),
        {},
    };
    return enumType<OverlapScope>("GstClVideoOverlapScope", kValues);
}

void setFiles(GObject *object, const GValue *value)
{
    std::vector<std::string> files;
    const auto add = [&](const GValue *file) {
        const gchar *name = g_value_get_string(file);
        if (name && *name)
            files.emplace_back(name);
    };
    if (G_VALUE_HOLDS_STRING(value))
        add(value);
    for (guint index = 0; GST_VALUE_HOLDS_ARRAY(value) && index < gst_value_array_get_size(value);
         index++)
        add(gst_value_array_get_value(value, index));
    replaceTemplates(filterOf(object), *stateOf(object).controls, files);
}

void setRegion(GObject *object, const GValue *value)
{
    std::optional<Rect> region;
    if (!readRect(value, region)) {
        gst_clvideo_filter_warn(filterOf(object), badRectText("region", value));
        return;
    }
    stateOf(object).controls->edit([&](Values &values) { values.settings.region = region; });
}

void setThresholds(GObject *object, const GValue *value)
{
    const std::optional<std::vector<double>> numbers = numbersIn(value);
    if (!numbers || numbers->size() > match::kMaxTemplates ||
        !std::all_of(numbers->begin(), numbers->end(),
                     [](double each) { return std::isfinite(each); })) {
        gst_clvideo_filter_warn(filterOf(object),
                                "thresholds takes one number for each template, and at most " +
                                    std::to_string(match::kMaxTemplates) + ". These " +
                                    std::to_string(gst_value_array_get_size(value)) +
                                    " values are ignored");
        return;
    }
    stateOf(object).controls->edit([&](Values &values) { values.settings.thresholds = *numbers; });
}

// Returns the setting behind a property of the type double.
double match::Settings::*realSetting(guint id)
{
    switch (id) {
    case kThreshold:
        return &match::Settings::threshold;
    case kAngleRange:
        return &match::Settings::angleRange;
    case kScaleRange:
        return &match::Settings::scaleRange;
    default:
        return &match::Settings::maxOverlap;
    }
}

void setSetting(match::Settings &settings, guint id, const GValue *value)
{
    if (id == kTolerance)
        settings.tolerance = static_cast<int>(g_value_get_uint(value));
    else if (id == kMaxMatches)
        settings.maxMatches = g_value_get_uint(value);
    else if (id == kOverlapScope)
        settings.overlapScope = static_cast<OverlapScope>(g_value_get_enum(value));
    else
        settings.*realSetting(id) = g_value_get_double(value);
}

void setProperty(GObject *object, guint id, const GValue *value, GParamSpec * /*spec*/)
{
    guarded(object, [&] {
        State &state = stateOf(object);
        switch (id) {
        case kTemplate:
        case kTemplates:
            setFiles(object, value);
            break;
        case kMethod:
            if (const auto method = static_cast<Method>(g_value_get_enum(value));
                state.method.exchange(method) != method)
                gst_clvideo_filter_reconfigure(filterOf(object));
            break;
        case kRegion:
            setRegion(object, value);
            break;
        case kThresholds:
            setThresholds(object, value);
            break;
        default:
            state.controls->edit([&](Values &values) { setSetting(values.settings, id, value); });
        }
    });
}

template <typename Item>
void append(GValue *array, GType type, void (*set)(GValue *, Item), Item item)
{
    GValue entry = G_VALUE_INIT;
    set(g_value_init(&entry, type), item);
    gst_value_array_append_and_take_value(array, &entry);
}

void getValue(const Values &values, guint id, GValue *value)
{
    const match::Settings &settings = values.settings;
    std::vector<std::string> files = values.files;
    files.erase(std::remove(files.begin(), files.end(), ""), files.end());
    switch (id) {
    case kTemplate:
        g_value_set_string(value, files.empty() ? nullptr : files.front().c_str());
        break;
    case kTemplates:
        for (const std::string &file : files)
            append(value, G_TYPE_STRING, g_value_set_string, file.c_str());
        break;
    case kRegion:
        appendRect(value, settings.region);
        break;
    case kTolerance:
    case kMaxMatches:
        g_value_set_uint(value, id == kTolerance ? settings.tolerance : settings.maxMatches);
        break;
    case kThresholds:
        appendNumbers(value, settings.thresholds);
        break;
    case kOverlapScope:
        g_value_set_enum(value, static_cast<gint>(settings.overlapScope));
        break;
    default:
        g_value_set_double(value, settings.*realSetting(id));
    }
}

void getProperty(GObject *object, guint id, GValue *value, GParamSpec * /*spec*/)
{
    const State &state = stateOf(object);
    if (id == kMethod)
        g_value_set_enum(value, static_cast<gint>(state.method.load()));
    else
        state.controls->edit([&](const Values &values) { getValue(values, id, value); });
}

void installProperties(GObjectClass *klass)
{
    const match::Settings defaults;
    const auto install = [&](Property id, GParamSpec *spec) {
        g_object_class_install_property(klass, id, spec);
    };
    install(kTemplate,
            g_param_spec_string("template", "Template",
                                "An image file to look for, in place of all other templates",
                                nullptr, kAnyState));
    install(kTemplates,
            gst_param_spec_array(
                "templates", "Templates", "Image files to look for: <a.png,b.png>",
                g_param_spec_string("file", "File", "An image file", nullptr, kAnyState),
                kAnyState));
    install(kMethod, g_param_spec_enum("method", "Method", "How a position is scored", methodType(),
                                       static_cast<gint>(match::Parameters().method), kAnyState));
    install(kRegion, gst_param_spec_array("region", "Region",
                                          "<x,y,width,height> that a hit must lie inside "
                                          "(empty = the whole frame)",
                                          nullptr, kAnyState));
    install(
        kTolerance,
        g_param_spec_uint(
            "tolerance", "Tolerance",
            "For method=mismatch: the largest difference in a channel that still counts as a match",
            0, 255, defaults.tolerance, kAnyState));
    install(kThreshold, g_param_spec_double(
                            "threshold", "Threshold",
                            "The worst result that counts as a hit (the default turns the test "
                            "off, or means 0.7 for pose). Start from 0.99 for sqdiff-normed and "
                            "ccorr-normed, 0.8 for "
                            "ccoeff-normed, 5% of the template's pixels for mismatch, and 100 x "
                            "pixels x channels for sqdiff. ccorr and ccoeff have no general value",
                            -G_MAXDOUBLE, G_MAXDOUBLE, defaults.threshold, kAnyState));
    install(kMaxMatches,
            g_param_spec_uint("max-matches", "Maximum matches",
                              "The largest number of hits for each template (0 = no limit)", 0,
                              G_MAXUINT, defaults.maxMatches, kAnyState));
    install(kMaxOverlap, g_param_spec_double("max-overlap", "Maximum overlap",
                                             "The largest fraction of its area that a hit may "
                                             "share with a better hit. See overlap-scope",
                                             0, 1, defaults.maxOverlap, kAnyState));
    install(kThresholds, gst_param_spec_array("thresholds", "Thresholds",
                                              "A threshold for each template, by index: "
                                              "<0.9,0.75>. The other templates take threshold",
                                              nullptr, kAnyState));
    install(kOverlapScope,
            g_param_spec_enum("overlap-scope", "Overlap scope",
                              "Which hits a better hit can drop. all needs a normed method or pose",
                              overlapScopeType(), static_cast<gint>(defaults.overlapScope),
                              kAnyState));
    install(kAngleRange,
            g_param_spec_double("angle-range", "Angle range",
                                "For method=pose: the degrees to search to each side of upright", 0,
                                180, defaults.angleRange, kAnyState));
    install(kScaleRange,
            g_param_spec_double("scale-range", "Scale range",
                                "For method=pose: 0.1 searches the scales from 0.9 to 1.1", 0, 0.5,
                                defaults.scaleRange, kAnyState));
}

gboolean onAddTemplate(GstClVideoFilter *filter, const gchar *name, GstSample *sample)
{
    return guarded(filter, false, [&] {
        return addTemplate(filter, *stateOf(filter).controls, name ? name : "", sample);
    });
}

void onClearTemplates(GstClVideoFilter *filter)
{
    guarded(filter, [&] { replaceTemplates(filter, *stateOf(filter).controls, {}); });
}

gboolean onTeachTemplate(GstClVideoFilter *filter, const gchar *name, guint x, guint y, guint width,
                         guint height)
{
    return guarded(filter, false, [&] {
        return requestCut(filter, *stateOf(filter).controls, name ? name : "", x, y, width, height);
    });
}

gboolean onRemoveTemplate(GstClVideoFilter *filter, const gchar *name)
{
    return guarded(filter, false,
                   [&] { return removeTemplates(*stateOf(filter).controls, name ? name : ""); });
}

GstSample *onGetTemplate(GstClVideoFilter *filter, const gchar *name)
{
    return guarded<GstSample *>(filter, nullptr, [&] {
        return fetchTemplate(*stateOf(filter).controls, name ? name : "").release();
    });
}

void installSignals(GType type)
{
    constexpr auto kAction = static_cast<GSignalFlags>(G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION);
    g_signal_new_class_handler("add-template", type, kAction, G_CALLBACK(onAddTemplate), nullptr,
                               nullptr, nullptr, G_TYPE_BOOLEAN, 2, G_TYPE_STRING, GST_TYPE_SAMPLE);
    g_signal_new_class_handler("clear-templates", type, kAction, G_CALLBACK(onClearTemplates),
                               nullptr, nullptr, nullptr, G_TYPE_NONE, 0);
    g_signal_new_class_handler("teach-template", type, kAction, G_CALLBACK(onTeachTemplate),
                               nullptr, nullptr, nullptr, G_TYPE_BOOLEAN, 5, G_TYPE_STRING,
                               G_TYPE_UINT, G_TYPE_UINT, G_TYPE_UINT, G_TYPE_UINT);
    g_signal_new_class_handler("remove-template", type, kAction, G_CALLBACK(onRemoveTemplate),
                               nullptr, nullptr, nullptr, G_TYPE_BOOLEAN, 1, G_TYPE_STRING);
    g_signal_new_class_handler("get-template", type, kAction, G_CALLBACK(onGetTemplate), nullptr,
                               nullptr, nullptr, GST_TYPE_SAMPLE, 1, G_TYPE_STRING);
}

// A live source loses frames while the stream waits. Any other only takes longer.
bool cannotWait(GstPad *sink)
{
    const Ref<GstQuery> query(gst_query_new_latency());
    gboolean live = FALSE;
    if (gst_pad_peer_query(sink, query.get()))
        gst_query_parse_latency(query.get(), &live, nullptr, nullptr);
    return live || isFlushing(sink);
}

std::shared_ptr<Operation> createOperation(GstClVideoFilter *filter, const GstCaps *in,
                                           const GstCaps * /*out*/)
{
    State &state = stateOf(filter);
    const VideoFormat format(in);
    const match::Parameters parameters{format.channels(), colorimetryOf(in), state.method};
    const match::Finder::Hooks hooks{[filter, format](Frame &frame) {
                                         cutTemplates(filter, *stateOf(filter).controls, frame,
                                                      format);
                                     },
                                     [filter] { return cannotWait(filter->parent.sinkpad); }};
    std::shared_ptr<match::Finder> finder;
    if (parameters.method == Method::Pose)
        finder = std::make_shared<pose::Matcher>(parameters, state.controls, hooks);
    else
        finder = std::make_shared<match::Matcher>(parameters, state.controls, hooks);
    state.finder = finder;
    return finder;
}

Ref<GstBuffer> annotate(GstClVideoAnalyzer *analyzer, Ref<GstBuffer> buffer)
{
    const State &state = stateOf(analyzer);
    const std::shared_ptr<match::Finder> finder(state.finder);
    MatchReport report(finder->findings());
    buffer = gst_clvideo_analyzer_mark(analyzer, std::move(buffer), report.detections(),
                                       report.matches());
    std::move(report).post(&analyzer->parent.parent, buffer.get());
    return buffer;
}

void finalize(GObject *object)
{
    delete &stateOf(object);
    G_OBJECT_CLASS(gst_cl_template_match_parent_class)->finalize(object);
}

} // namespace

static void gst_cl_template_match_class_init(GstClTemplateMatchClass *klass)
{
    GObjectClass *object = G_OBJECT_CLASS(klass);
    object->set_property = setProperty;
    object->get_property = getProperty;
    object->finalize = finalize;
    installProperties(object);
    installSignals(G_TYPE_FROM_CLASS(klass));

    gst_element_class_set_static_metadata(
        GST_ELEMENT_CLASS(klass), "Template matcher", "Filter/Analyzer/Video",
        "Finds every place where templates appear, with OpenCL or SIMD", kElementAuthor);

    GstClVideoFilterClass &filter = klass->parent.parent;
    gst_clvideo_filter_class_add_pads(&filter, analysisCaps().get(), analysisCaps().get());
    filter.create_operation = createOperation;
    klass->parent.annotate = annotate;
}

static void gst_cl_template_match_init(GstClTemplateMatch *self)
{
    self->state = new State();
}
