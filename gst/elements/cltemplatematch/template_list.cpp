// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cltemplatematch/template_list.h"

#include "elements/cltemplatematch/template_loader.h"

#include <algorithm>
#include <utility>

namespace clvideo {
namespace {

using Values = match::ControlValues;

void refuse(GstClVideoFilter *element, const std::string &name, const std::string &why)
{
    gst_clvideo_filter_warn(element, "The template \"" + name + "\" is left out: " + why);
}

void postTaught(GstClVideoFilter *element, const std::string &name)
{
    GstStructure *fields = gst_structure_new("template_taught", "name", G_TYPE_STRING, name.c_str(),
                                             "template", G_TYPE_STRING, name.c_str(), nullptr);
    gst_element_post_message(GST_ELEMENT(element),
                             gst_message_new_element(GST_OBJECT(element), fields));
}

std::string limitText()
{
    return "the limit is " + std::to_string(match::kMaxTemplates) + " templates";
}

// Once the list has its full length, a template takes the first place that is free.
void append(Values &values, const std::shared_ptr<const match::Template> &added)
{
    auto list = std::make_shared<match::Templates>(*values.templates);
    if (list->size() < match::kMaxTemplates) {
        list->push_back(added);
    } else {
        const size_t index = std::find(list->begin(), list->end(), nullptr) - list->begin();
        if (index == list->size())
            throw std::runtime_error(limitText());
        (*list)[index] = added;
        if (index < values.files.size())
            values.files[index].clear();
    }
    values.templates = std::move(list);
}

// The place of a file that did not load stays, because the `templates` property still names it.
void dropEmptyTail(match::Templates &list, std::vector<std::string> &files)
{
    while (!list.empty() && !list.back() && (list.size() > files.size() || files.back().empty())) {
        list.pop_back();
        files.resize(std::min(files.size(), list.size()));
    }
}

} // namespace

void replaceTemplates(GstClVideoFilter *element, match::Controls &controls,
                      const std::vector<std::string> &files)
{
    if (files.size() > match::kMaxTemplates) {
        gst_clvideo_filter_warn(element, "A list of " + std::to_string(files.size()) +
                                             " files is ignored: " + limitText());
        return;
    }
    const auto templates = std::make_shared<match::Templates>(files.size());
    std::vector<std::string> failures(files.size());
    for (size_t index = 0; index < files.size(); index++) {
        try {
            (*templates)[index] = loadTemplate(files[index]);
        } catch (const std::exception &error) {
            failures[index] = error.what();
        }
    }
    controls.prepare(*templates);
    controls.edit([&](Values &values) {
        values.templates = templates;
        values.cuts.clear();
        values.files = files;
    });
    // The warnings come last, because a bus handler may react by setting other templates at once.
    for (size_t index = 0; index < files.size(); index++) {
        if (!(*templates)[index])
            refuse(element, files[index], failures[index]);
    }
}

bool addTemplate(GstClVideoFilter *element, match::Controls &controls, const std::string &name,
                 GstSample *sample)
try {
    const std::shared_ptr<const match::Template> added = templateFromSample(name, sample);
    // A model that is made here delays no frame.
    controls.prepare({added});
    controls.edit([&](Values &values) { append(values, added); });
    return true;
} catch (const std::exception &error) {
    refuse(element, name, error.what());
    return false;
}

bool requestCut(GstClVideoFilter *element, match::Controls &controls, const std::string &name,
                guint x, guint y, guint width, guint height)
try {
    checkTemplateSize(width, height);
    if (std::max(x, y) >= kMaxDimension)
        throw std::runtime_error("its corner lies outside the largest frame");
    controls.edit([&](Values &values) {
        const match::Templates &list = *values.templates;
        const size_t used = list.size() - std::count(list.begin(), list.end(), nullptr);
        if (used + values.cuts.size() >= match::kMaxTemplates)
            throw std::runtime_error(limitText());
        values.cuts.push_back({templateName(name),
                               {static_cast<int>(x), static_cast<int>(y), static_cast<int>(width),
                                static_cast<int>(height)}});
    });
    return true;
} catch (const std::exception &error) {
    refuse(element, name, error.what());
    return false;
}

void cutTemplates(GstClVideoFilter *element, match::Controls &controls, Frame &frame,
                  const VideoFormat &format)
{
    if (controls.edit([](const Values &values) { return values.cuts.empty(); }))
        return;
    const HostImage &image = frame.map();
    struct Outcome {
        std::string name;
        std::optional<std::string> failure;
    };
    std::vector<Outcome> outcomes;
    // A removal must find either the request or its template, so one lock covers the change.
    controls.edit([&](Values &values) {
        for (const match::CutRequest &request : std::exchange(values.cuts, {})) {
            try {
                append(values, templateFromFrame(request.name, image, format, request.area));
                outcomes.push_back({request.name, std::nullopt});
            } catch (const std::exception &error) {
                outcomes.push_back({request.name, error.what()});
            }
        }
    });
    // A device cannot use a frame that is mapped.
    frame.unmap();
    for (const auto &[name, failure] : outcomes) {
        if (failure)
            refuse(element, name, *failure);
        else
            postTaught(element, name);
    }
}

bool removeTemplates(match::Controls &controls, const std::string &name)
{
    const std::string wanted = templateName(name);
    return controls.edit([&](Values &values) {
        std::vector<match::CutRequest> &cuts = values.cuts;
        const auto end =
            std::remove_if(cuts.begin(), cuts.end(),
                           [&](const match::CutRequest &cut) { return cut.name == wanted; });
        const bool cancels = end != cuts.end();
        cuts.erase(end, cuts.end());

        auto list = std::make_shared<match::Templates>(*values.templates);
        for (size_t index = 0; index < list->size(); index++) {
            if (!(*list)[index] || (*list)[index]->name != wanted)
                continue;
            (*list)[index] = nullptr;
            if (index < values.files.size())
                values.files[index].clear();
        }
        if (*list == *values.templates)
            return cancels;
        dropEmptyTail(*list, values.files);
        values.templates = std::move(list);
        return true;
    });
}

Ref<GstSample> fetchTemplate(match::Controls &controls, const std::string &name)
{
    const std::string wanted = templateName(name);
    const auto list = controls.edit([](const Values &values) { return values.templates; });
    const auto found = std::find_if(list->rbegin(), list->rend(),
                                    [&](const auto &each) { return each && each->name == wanted; });
    return found == list->rend() ? nullptr : sampleOf(**found);
}

} // namespace clvideo
