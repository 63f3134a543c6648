// SPDX-License-Identifier: LGPL-2.1-or-later
#include "suggestion.h"

#include "translation.h"

#include <algorithm>
#include <cstring>

namespace clvideo::doctor {
namespace {

using Kind = LaunchPart::Kind;
using Step = Translation::Step;

constexpr const char *kLastCaps = "clvideo-last-caps";
constexpr const char *kPeerCaps = "clvideo-peer-caps";

// A pad forgets its caps when it stops, and its peer then answers with a template.
void keepCaps(GstElement *element)
{
    const auto keep = +[](GstPad *pad) {
        const auto unref = reinterpret_cast<GDestroyNotify>(gst_mini_object_unref);
        if (GstCaps *caps = gst_pad_get_current_caps(pad)) {
            g_object_set_data_full(G_OBJECT(pad), kLastCaps, caps, unref);
            g_object_set_data_full(G_OBJECT(pad), kPeerCaps, gst_pad_peer_query_caps(pad, nullptr),
                                   unref);
        }
    };
    for (const GList *pad = element->pads; pad; pad = pad->next)
        g_signal_connect(pad->data, "notify::caps", G_CALLBACK(keep), nullptr);
}

GstCaps *keptCaps(GstElement *element, const char *name, const char *which)
{
    const Ref<GstPad> pad(gst_element_get_static_pad(element, name));
    return static_cast<GstCaps *>(pad ? g_object_get_data(G_OBJECT(pad.get()), which) : nullptr);
}

std::optional<GstVideoInfo> lastVideoOn(GstElement *element, const char *name)
{
    const GstCaps *caps = keptCaps(element, name, kLastCaps);
    GstVideoInfo info;
    return caps && gst_video_info_from_caps(&info, caps) ? std::optional(info) : std::nullopt;
}

// Returns whether upstream could have given another size, as a camera can.
bool hadChoiceOfSize(const StockElement &stock)
{
    const GstCaps *offered = keptCaps(stock.element, "sink", kPeerCaps);
    if (!stock.in || !offered)
        return false;
    for (guint index = 0; index < gst_caps_get_size(offered); index++) {
        gint width = 0;
        gint height = 0;
        gst_structure_get(gst_caps_get_structure(offered, index), "width", G_TYPE_INT, &width,
                          "height", G_TYPE_INT, &height, nullptr);
        if (width != stock.in->width || height != stock.in->height)
            return true;
    }
    return false;
}

bool wasAskedForSize(GstElement *element)
{
    const GstCaps *wanted = keptCaps(element, "src", kPeerCaps);
    if (!wanted || gst_caps_get_size(wanted) == 0)
        return false;
    const GstStructure *first = gst_caps_get_structure(wanted, 0);
    return gst_structure_has_field_typed(first, "width", G_TYPE_INT) ||
           gst_structure_has_field_typed(first, "height", G_TYPE_INT);
}

// Lists the elements that a description has named, and none that another element has made.
void listTyped(GstBin *bin, std::vector<GstElement *> &all)
{
    for (const GList *each = bin->children; each; each = each->next) {
        if (G_OBJECT_TYPE(each->data) == GST_TYPE_BIN ||
            G_OBJECT_TYPE(each->data) == GST_TYPE_PIPELINE)
            listTyped(GST_BIN(each->data), all);
        else
            all.push_back(GST_ELEMENT(each->data));
    }
}

// Returns the fields of plain video caps, or null for any other.
Ref<GstStructure> plainFieldsOf(const std::string &text)
{
    const Ref<GstCaps> caps(gst_caps_from_string(text.c_str()));
    if (!caps || gst_caps_get_size(caps.get()) != 1 || text.rfind("video/", 0) != 0 ||
        !gst_caps_features_is_equal(gst_caps_get_features(caps.get(), 0),
                                    GST_CAPS_FEATURES_MEMORY_SYSTEM_MEMORY))
        return nullptr;
    return Ref<GstStructure>(gst_structure_copy(gst_caps_get_structure(caps.get(), 0)));
}

bool hasSize(const std::string &caps)
{
    const Ref<GstStructure> fields = plainFieldsOf(caps);
    return fields && (gst_structure_has_field(fields.get(), "width") ||
                      gst_structure_has_field(fields.get(), "height") ||
                      gst_structure_has_field(fields.get(), "pixel-aspect-ratio"));
}

// Returns the later caps, with those fields of the earlier ones that they lack. Both are plain.
std::string withFieldsOf(const std::string &earlier, std::string later, bool butFormat)
{
    const Ref<GstStructure> from = plainFieldsOf(earlier);
    const Ref<GstStructure> to = plainFieldsOf(later);
    for (gint index = 0; index < gst_structure_n_fields(from.get()); index++) {
        const gchar *name = gst_structure_nth_field_name(from.get(), index);
        const bool followsFormat = g_str_equal(name, "format") ||
                                   g_str_equal(name, "colorimetry") ||
                                   g_str_equal(name, "chroma-site");
        if (!gst_structure_has_field(to.get(), name) && !(butFormat && followsFormat))
            later.append(",").append(name).append("=").append(
                Ref<gchar>(gst_value_serialize(gst_structure_get_value(from.get(), name))).get());
    }
    return later;
}

std::string sizeFieldsOf(const GstVideoInfo &video)
{
    return ",width=" + std::to_string(video.width) + ",height=" + std::to_string(video.height);
}

// Two caps cannot stand side by side, so the second is written as an element.
LaunchPart filterOf(const std::string &caps, bool besideCaps)
{
    return besideCaps ? LaunchPart{Kind::Element, "capsfilter", {{"caps", '"' + caps + '"'}}}
                      : LaunchPart{Kind::Caps, caps};
}

// Stock elements that follow each other, and that one of ours replaces.
class Chain {
public:
    Chain(const Translation &first, const StockElement &stock)
        : all_(first), in_(stock.in), sizeIsFree_(hadChoiceOfSize(stock))
    {
        note(first, stock);
    }

    // Returns false if our element would not do the same. `caps` stand between the two, or are
    // empty.
    bool append(const std::string &caps, const Translation &next, const StockElement &stock)
    {
        const bool converts = next.step == Step::Convert;
        // Scaling and then turning gives the same picture as the other order.
        const bool follows =
            next.step > all_.step || (next.step == Step::Turn && all_.step == Step::Scale &&
                                      all_.ours.valueOf("video-direction").empty());
        // With a matrix, the warp takes its size from downstream, and scales nothing.
        const bool fillsOutput = !all_.ours.valueOf("matrix").empty();
        // A grey, coarse or opaque format in between changes the picture.
        const bool losesColor =
            out_ &&
            (GST_VIDEO_INFO_IS_GRAY(&*out_) || GST_VIDEO_INFO_COMP_DEPTH(&*out_, 0) < 8 ||
             ((!in_ || GST_VIDEO_INFO_HAS_ALPHA(&*in_)) && !GST_VIDEO_INFO_HAS_ALPHA(&*out_)));
        if (!all_.capsAfter.empty() || next.step == Step::Whole ||
            (all_.ours.text == "cltemplatematch") ||
            (!caps.empty() && (!plainFieldsOf(caps) || losesColor)) ||
            (!converts && (!follows || fillsOutput || hasSize(caps) || hasSize(carried_))))
            return false;
        // clwarp has all that clconvertscale has.
        const std::string &factory =
            all_.ours.text == "clconvertscale" ? next.ours.text : all_.ours.text;
        const auto fits = [&](const Setting &setting) {
            const std::string own = all_.ours.valueOf(setting.name);
            return takesSetting(factory, setting) &&
                   (own.empty() || own == next.ours.valueOf(setting.name));
        };
        // cldebayer neither warps nor takes another element's caps, and its method is for the
        // mosaic.
        if (!std::all_of(next.ours.settings.begin(), next.ours.settings.end(), fits) ||
            next.step == Step::Demosaic ||
            (factory == "cldebayer" &&
             (next.step == Step::Warp || !next.ours.valueOf("method").empty())))
            return false;

        all_.ours.text = factory;
        for (const Setting &setting : next.ours.settings) {
            if (all_.ours.valueOf(setting.name).empty())
                all_.ours.settings.push_back(setting);
        }
        all_.step = std::max(all_.step, next.step);
        if (!caps.empty())
            carried_ = carried_.empty() ? caps : withFieldsOf(carried_, caps, false);
        if (!carried_.empty() && changesFormat(stock))
            carried_ = withFieldsOf(carried_, kPlain, true);
        note(next, stock);
        return true;
    }

    // Adds our element to the line. `caps` follow it there, or are empty. Returns false if they
    // still have to be added.
    bool addTo(LaunchLine &line, const std::string &caps) const
    {
        const bool merges = plainFieldsOf(caps) != nullptr;
        std::string after = merges ? caps : kPlain;
        for (const std::string &own : {carried_, all_.capsAfter})
            after = own.empty() ? after : withFieldsOf(own, after, false);

        // Ours can scale too. So it would take a size that downstream only prefers, and a size that
        // downstream needs would no longer reach the source.
        if (out_ && askedForSize_ && !scales_)
            after = withFieldsOf(kPlain + sizeFieldsOf(*out_), after, false);
        std::string before = all_.capsBefore;
        if (in_ && sizeIsFree_ && (crops_ || askedForSize_)) {
            if (before.empty())
                before = all_.ours.text == "cldebayer" ? "video/x-bayer" : kPlain;
            before += sizeFieldsOf(*in_);
        }
        const bool hasCaps = line.size() >= 2 && line.end()[-2].kind == Kind::Caps;
        if (!before.empty() && hasCaps && plainFieldsOf(line.end()[-2].text))
            line.end()[-2].text = withFieldsOf(before, line.end()[-2].text, false);
        else if (!before.empty() && !line.empty() && line.back().kind == Kind::Link)
            line.insert(line.end(), {filterOf(before, hasCaps), {Kind::Link, "!"}});

        line.push_back(all_.ours);
        if (after == kPlain && !merges)
            return false;
        line.push_back({Kind::Link, "!"});
        line.push_back(filterOf(after, !merges && !caps.empty()));
        return merges;
    }

    bool onlyConverts() const
    {
        return all_.step == Step::Convert && all_.ours.settings.empty() && carried_.empty();
    }

private:
    static constexpr const char *kPlain = "video/x-raw";

    static bool changesFormat(const StockElement &stock)
    {
        return stock.typed.text.rfind("videoconvert", 0) == 0;
    }

    void note(const Translation &step, const StockElement &stock)
    {
        scales_ |= step.step == Step::Scale;
        crops_ |= !step.ours.valueOf("crop").empty();
        askedForSize_ = wasAskedForSize(stock.element);
        out_ = stock.out;
    }

    Translation all_;
    const std::optional<GstVideoInfo> in_;
    std::optional<GstVideoInfo> out_;
    const bool sizeIsFree_;
    bool scales_ = false;
    bool crops_ = false;
    bool askedForSize_ = false;
    std::string carried_; // These caps stood within the chain, and now follow it.
};

bool leadsToCompositor(const LaunchLine &line, size_t at, const std::set<std::string> &compositors)
{
    return at + 1 < line.size() && line[at].kind == Kind::Link &&
           line[at + 1].kind == Kind::Reference &&
           compositors.count(line[at + 1].text.substr(0, line[at + 1].text.find('.'))) != 0;
}

} // namespace

Suggestion::Suggestion(LaunchLine typed, GstElement *pipeline) : typed_(std::move(typed))
{
    std::vector<GstElement *> all;
    listTyped(GST_BIN(pipeline), all);
    // The parser numbers the elements that have no name, in their order.
    const auto order = [](GstElement *element) {
        return std::pair(std::strlen(GST_OBJECT_NAME(element)),
                         std::string_view(GST_OBJECT_NAME(element)));
    };
    std::sort(all.begin(), all.end(),
              [&](GstElement *a, GstElement *b) { return order(a) < order(b); });
    for (const bool named : {true, false}) {
        for (size_t index = 0; index < typed_.size(); index++) {
            const LaunchPart &part = typed_[index];
            const std::string name = part.valueOf("name");
            if (part.kind != Kind::Element || name.empty() == named || !replacementFor(part.text))
                continue;
            const auto found = std::find_if(all.begin(), all.end(), [&](GstElement *element) {
                return part.text == GST_OBJECT_NAME(gst_element_get_factory(element)) &&
                       (!named || name == GST_OBJECT_NAME(element));
            });
            if (found == all.end())
                continue;
            keepCaps(*found);
            elements_.emplace(index, share(*found));
            all.erase(found);
        }
    }
}

Suggestion::Result Suggestion::make() const
{
    Result result;
    std::map<size_t, std::pair<Translation, StockElement>> steps;
    std::set<std::string> compositors;
    for (const auto &[index, element] : elements_) {
        const StockElement stock{typed_[index], element.get(), lastVideoOn(element.get(), "sink"),
                                 lastVideoOn(element.get(), "src")};
        if (const std::optional<Translation> step = translate(stock)) {
            steps.emplace(index, std::pair(*step, stock));
            if (stock.typed.text == "compositor")
                compositors.insert(GST_OBJECT_NAME(element.get()));
        } else if (stock.typed.text != "tensor_converter") {
            result.leftAlone.insert(GST_OBJECT_NAME(element.get()));
        }
    }

    const auto isAt = [&](size_t index, Kind kind) {
        return index < typed_.size() && typed_[index].kind == kind;
    };
    for (size_t at = 0; at < typed_.size() && !steps.empty();) {
        const auto first = steps.find(at);
        if (first == steps.end()) {
            result.line.push_back(typed_[at++]);
            continue;
        }
        Chain chain(first->second.first, first->second.second);
        std::string caps;
        for (at++;;) {
            caps = isAt(at, Kind::Link) && isAt(at + 1, Kind::Caps) ? typed_[at + 1].text : "";
            const auto next =
                isAt(at, Kind::Link) ? steps.find(at + (caps.empty() ? 1 : 3)) : steps.end();
            if (next == steps.end() || !chain.append(caps, next->second.first, next->second.second))
                break;
            at = next->first + 1;
        }
        // Our compositor converts its inputs itself.
        if (chain.onlyConverts() && leadsToCompositor(typed_, at, compositors))
            at++;
        else if (chain.addTo(result.line, caps))
            at += 2;
    }
    return result;
}

} // namespace clvideo::doctor
