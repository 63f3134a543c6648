// SPDX-License-Identifier: LGPL-2.1-or-later
// cltemplatematch: finds pictures in video. See docs/cltemplatematch.md.
#include "base/analyzer.h"
#include "base/pads.h"
#include "caps/video_caps.h"
#include "caps/video_format.h"
#include "elements/cltemplatematch/match_report.h"
#include "elements/cltemplatematch/template_list.h"
#include "elements/elements.h"
#include "match/matcher.h"
#include "pose/matcher.h"

#include <cmath>

namespace clvideo {
namespace {

using match::Method;
using match::OverlapScope;

struct Settings : match::Settings {
    Method method = match::Parameters().method;
};

struct Search final : Configuration {
    Method method{};
};

GType methodType()
{
    return enumType(
        "GstClVideoMatchMethod",
        {{Method::Sqdiff, "sqdiff", "Sum of squared differences; lower is better"},
         {Method::SqdiffNormed, "sqdiff-normed",
          "1 minus the normed squared difference; higher is better"},
         {Method::Ccorr, "ccorr", "Cross-correlation; higher is better"},
         {Method::CcorrNormed, "ccorr-normed", "Normed cross-correlation; higher is better"},
         {Method::Ccoeff, "ccoeff",
          "Cross-correlation with the means subtracted; higher is better"},
         {Method::CcoeffNormed, "ccoeff-normed", "Correlation coefficient; higher is better"},
         {Method::Mismatch, "mismatch",
          "Number of pixels that differ by more than the tolerance; lower is better"},
         {Method::Pose, "pose",
          "Correlation coefficient at any angle and scale; higher is better"}});
}

GType overlapScopeType()
{
    return enumType(
        "GstClVideoOverlapScope",
        {{OverlapScope::Template, "template", "A hit drops worse hits of the same template"},
         {OverlapScope::All, "all", "A hit drops worse hits of any template"}});
}

void setThresholds(Settings &settings, const GValue *value)
{
    std::vector<double> numbers = numbersIn(value);
    if (numbers.size() > match::kMaxTemplates ||
        !std::all_of(numbers.begin(), numbers.end(),
                     [](double each) { return std::isfinite(each); })) {
        throw badArray("thresholds takes one number for each template, and at most " +
                           std::to_string(match::kMaxTemplates),
                       value);
    }
    settings.thresholds = std::move(numbers);
}

void addProperties(const Properties<Settings> &properties)
{
    const Settings defaults;
    properties.add(
        enumSpec("method", "Method", "How a position is scored", defaults.method, methodType()),
        &Settings::method);
    properties.add(numbersSpec("region", "Region",
                               "<x,y,width,height> that a hit must lie inside "
                               "(empty = the whole frame)"),
                   &Settings::region);
    properties.addUint(
        "tolerance", "Tolerance",
        "For method=mismatch: the largest difference in a channel that still counts as a match", 0,
        255, &Settings::tolerance);
    properties.addDouble("threshold", "Threshold",
                         "The worst result that counts as a hit (the default turns the test "
                         "off, or means 0.7 for pose). Start from 0.99 for sqdiff-normed and "
                         "ccorr-normed, 0.8 for "
                         "ccoeff-normed, 5% of the template's pixels for mismatch, and 100 x "
                         "pixels x channels for sqdiff. ccorr and ccoeff have no general value",
                         -G_MAXDOUBLE, G_MAXDOUBLE, &Settings::threshold);
    properties.addUint("max-matches", "Maximum matches",
                       "The largest number of hits for each template (0 = no limit)", 0, G_MAXUINT,
                       &Settings::maxMatches);
    properties.addDouble("max-overlap", "Maximum overlap",
                         "The largest fraction of its area that a hit may "
                         "share with a better hit. See overlap-scope",
                         0, 1, &Settings::maxOverlap);
    properties.add(numbersSpec("thresholds", "Thresholds",
                               "A threshold for each template, by index: "
                               "<0.9,0.75>. The other templates take threshold"),
                   &Settings::thresholds, setThresholds);
    properties.add(enumSpec("overlap-scope", "Overlap scope",
                            "Which hits a better hit can drop. all needs a normed method or pose",
                            defaults.overlapScope, overlapScopeType()),
                   &Settings::overlapScope);
    properties.addDouble("angle-range", "Angle range",
                         "For method=pose: the degrees to search to each side of upright", 0, 180,
                         &Settings::angleRange);
    properties.addDouble("scale-range", "Scale range",
                         "For method=pose: 0.1 searches the scales from 0.9 to 1.1", 0, 0.5,
                         &Settings::scaleRange);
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

class TemplateMatch final : public Analyzer {
public:
    using Analyzer::Analyzer;

    static void initClass(GstElementClass *klass)
    {
        gst_element_class_set_static_metadata(
            klass, "Template matcher", "Filter/Analyzer/Video",
            "Finds every place where templates appear, with OpenCL or SIMD", kElementAuthor);
        Analyzer::initClass(klass);
        addProperties(propertiesOf(klass, &TemplateMatch::settings_));
        TemplateList::install(
            klass,
            [](gpointer element) -> auto & { return of<TemplateMatch>(element).templates_; });
    }

    std::unique_ptr<Configuration> configure(const Link &link) const override
    {
        auto next = std::make_unique<Search>();
        next->in = describeInput(link.in);
        next->method = settings_->method;
        const auto *previous = static_cast<const Search *>(link.previous);
        next->operation =
            previous && previous->method == next->method ? previous->operation : newFinder(link.in);
        next->activate = [this] {
            templates_.controls()->edit(
                [&](match::ControlValues &values) { values.settings = *settings_; });
        };
        return next;
    }

    Ref<GstBuffer> finish(const FinishedFrame &frame, Ref<GstBuffer> buffer) override
    {
        if (!frame.hadWork)
            return mark(frame, std::move(buffer));
        MatchReport report(static_cast<match::Finder &>(*frame.configuration.operation).findings());
        buffer = mark(frame, std::move(buffer), report.detections(), report.matches());
        std::move(report).post(transform(), buffer.get());
        return buffer;
    }

private:
    std::shared_ptr<Operation> newFinder(const GstCaps *in) const
    {
        const VideoFormat format(in);
        const match::Parameters parameters{format.channels(), colorimetryOf(in), settings_->method};
        const match::Finder::Hooks hooks{
            [this, format](Frame &frame) { templates_.cut(frame, format); },
            [this] { return cannotWait(transform()->sinkpad); }};
        if (parameters.method == Method::Pose)
            return std::make_shared<pose::Matcher>(parameters, templates_.controls(), hooks);
        return std::make_shared<match::Matcher>(parameters, templates_.controls(), hooks);
    }

    Latched<Settings> settings_{core().latch()};
    TemplateList templates_{element()};
};

} // namespace
} // namespace clvideo

GType gst_cl_template_match_get_type()
{
    return clvideo::filterType<clvideo::TemplateMatch>("GstClTemplateMatch");
}
