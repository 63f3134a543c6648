// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/template_list.h"

#include "elements/template_loader.h"

namespace clvideo {
namespace {

void refuse(GstClVideoFilter *element, const std::string &name, const std::string &why)
{
    gst_clvideo_filter_warn(element, "The template \"" + name + "\" is left out: " + why);
}

std::string limitText()
{
    return "the limit is " + std::to_string(match::kMaxTemplates) + " templates";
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
    controls.edit([&](match::Controls::Values &values) {
        values.templates = templates;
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
    controls.edit([&](match::Controls::Values &values) {
        if (values.templates->size() == match::kMaxTemplates)
            throw std::runtime_error(limitText());
        auto longer = std::make_shared<match::Templates>(*values.templates);
        longer->push_back(added);
        values.templates = std::move(longer);
    });
    return true;
} catch (const std::exception &error) {
    refuse(element, name, error.what());
    return false;
}

} // namespace clvideo
