// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cltemplatematch/template_list.h"

#include "base/element_core.h"
#include "base/messages.h"
#include "base/property.h"
#include "elements/cltemplatematch/template_loader.h"

#include <algorithm>
#include <utility>

namespace clvideo {
namespace {

using Values = match::ControlValues;

void refuse(GstElement *element, const std::string &name, const std::string &why)
{
    ElementCore::of(element).warn("The template \"" + name + "\" is left out: " + why);
}

void postTaught(GstElement *element, const std::string &name)
{
    GstStructure *fields = gst_structure_new("template_taught", "name", G_TYPE_STRING, name.c_str(),
                                             "template", G_TYPE_STRING, name.c_str(), nullptr);
    gst_element_post_message(element, gst_message_new_element(GST_OBJECT(element), fields));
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

// The value is a string, or an array of them.
std::vector<std::string> filesIn(const GValue *value)
{
    std::vector<std::string> files;
    const bool isArray = GST_VALUE_HOLDS_ARRAY(value);
    for (guint index = 0; index < (isArray ? gst_value_array_get_size(value) : 1); index++) {
        auto name = valueAs<std::string>(isArray ? gst_value_array_get_value(value, index) : value);
        if (!name.empty())
            files.push_back(std::move(name));
    }
    return files;
}

} // namespace

void TemplateList::install(GstElementClass *klass, Find find)
{
    // A signal's handler can capture nothing.
    static const Find listOf = find;
    const auto setFiles = [](GObject *element, const GValue *value) {
        listOf(element).replace(filesIn(value));
    };
    installProperty(
        klass,
        g_param_spec_string("template", "Template",
                            "An image file to look for, in place of all other templates", nullptr,
                            kAnyState),
        [](GObject *element, GValue *value) {
            const std::vector<std::string> files = listOf(element).files();
            g_value_set_string(value, files.empty() ? nullptr : files.front().c_str());
        },
        setFiles);
    installProperty(
        klass,
        gst_param_spec_array(
            "templates", "Templates", "Image files to look for: <a.png,b.png>",
            g_param_spec_string("file", "File", "An image file", nullptr, kAnyState), kAnyState),
        [](GObject *element, GValue *value) { setValue(value, listOf(element).files()); },
        setFiles);

    const auto add = [](GObject *element, const gchar *name, GstSample *sample) -> gboolean {
        return guarded(element, false,
                       [&] { return listOf(element).add(name ? name : "", sample); });
    };
    const auto clear = [](GObject *element) {
        guarded(element, [&] { listOf(element).replace({}); });
    };
    const auto teach = [](GObject *element, const gchar *name, guint x, guint y, guint width,
                          guint height) -> gboolean {
        return guarded(element, false, [&] {
            return listOf(element).requestCut(name ? name : "", x, y, width, height);
        });
    };
    const auto remove = [](GObject *element, const gchar *name) -> gboolean {
        return guarded(element, false, [&] { return listOf(element).remove(name ? name : ""); });
    };
    const auto get = [](GObject *element, const gchar *name) {
        return guarded<GstSample *>(
            element, nullptr, [&] { return listOf(element).fetch(name ? name : "").release(); });
    };
    addAction(klass, "add-template", add, G_TYPE_BOOLEAN, G_TYPE_STRING, GST_TYPE_SAMPLE);
    addAction(klass, "clear-templates", clear, G_TYPE_NONE);
    addAction(klass, "teach-template", teach, G_TYPE_BOOLEAN, G_TYPE_STRING, G_TYPE_UINT,
              G_TYPE_UINT, G_TYPE_UINT, G_TYPE_UINT);
    addAction(klass, "remove-template", remove, G_TYPE_BOOLEAN, G_TYPE_STRING);
    addAction(klass, "get-template", get, GST_TYPE_SAMPLE, G_TYPE_STRING);
}

std::vector<std::string> TemplateList::files() const
{
    auto files = controls_->edit([](const Values &values) { return values.files; });
    files.erase(std::remove(files.begin(), files.end(), ""), files.end());
    return files;
}

void TemplateList::replace(const std::vector<std::string> &files)
{
    if (files.size() > match::kMaxTemplates) {
        ElementCore::of(element_).warn("A list of " + std::to_string(files.size()) +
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
    controls_->prepare(*templates);
    controls_->edit([&](Values &values) {
        values.templates = templates;
        values.cuts.clear();
        values.files = files;
    });
    // The warnings come last, because a bus handler may react by setting other templates at once.
    for (size_t index = 0; index < files.size(); index++) {
        if (!(*templates)[index])
            refuse(element_, files[index], failures[index]);
    }
}

bool TemplateList::add(const std::string &name, GstSample *sample)
try {
    const std::shared_ptr<const match::Template> added = templateFromSample(name, sample);
    // A model that is made here delays no frame.
    controls_->prepare({added});
    controls_->edit([&](Values &values) { append(values, added); });
    return true;
} catch (const std::exception &error) {
    refuse(element_, name, error.what());
    return false;
}

bool TemplateList::requestCut(const std::string &name, guint x, guint y, guint width, guint height)
try {
    checkTemplateSize(width, height);
    if (std::max(x, y) >= kMaxDimension)
        throw std::runtime_error("its corner lies outside the largest frame");
    controls_->edit([&](Values &values) {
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
    refuse(element_, name, error.what());
    return false;
}

void TemplateList::cut(Frame &frame, const VideoFormat &format) const
{
    if (controls_->edit([](const Values &values) { return values.cuts.empty(); }))
        return;
    const HostImage &image = frame.map();
    struct Outcome {
        std::string name;
        std::optional<std::string> failure;
    };
    std::vector<Outcome> outcomes;
    // A removal must find either the request or its template, so one lock covers the change.
    controls_->edit([&](Values &values) {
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
            refuse(element_, name, *failure);
        else
            postTaught(element_, name);
    }
}

bool TemplateList::remove(const std::string &name)
{
    const std::string wanted = templateName(name);
    return controls_->edit([&](Values &values) {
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

Ref<GstSample> TemplateList::fetch(const std::string &name) const
{
    const std::string wanted = templateName(name);
    const auto list = controls_->edit([](const Values &values) { return values.templates; });
    const auto found = std::find_if(list->rbegin(), list->rend(),
                                    [&](const auto &each) { return each && each->name == wanted; });
    return found == list->rend() ? nullptr : sampleOf(**found);
}

} // namespace clvideo
