// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/ref.h"
#include "caps/video_format.h"
#include "match/controls.h"
#include "schedule/frame.h"

namespace clvideo {

// The templates of one cltemplatematch. Any thread may change them. A template that is refused
// causes a warning on the element's bus.
class TemplateList {
public:
    using Find = TemplateList &(*)(gpointer element);

    explicit TemplateList(GstElement *element) : element_(element) {}

    // Adds the properties and the action signals for templates.
    static void install(GstElementClass *klass, Find find);

    const std::shared_ptr<match::Controls> &controls() const { return controls_; }

    // Cuts the templates that were asked for, and posts template_taught for each. Call it on the
    // streaming thread. Throws LostFrame, and the requests then wait for the next frame.
    void cut(Frame &frame, const VideoFormat &format) const;

private:
    // Returns the names of the files that are in use.
    std::vector<std::string> files() const;
    // Replaces all templates by those in the files. A file that does not load keeps its index.
    void replace(const std::vector<std::string> &files);
    // Appends a copy of the sample's picture, and returns whether it could.
    bool add(const std::string &name, GstSample *sample);
    // Asks for a template to be cut from the next frame. Returns false if that is sure to fail.
    bool requestCut(const std::string &name, guint x, guint y, guint width, guint height);
    // Removes every template with this name, also one that is still to be cut. The others keep
    // their index. Returns whether there was any.
    bool remove(const std::string &name);
    // Returns the last template with this name, or null.
    Ref<GstSample> fetch(const std::string &name) const;

    GstElement *const element_;
    const std::shared_ptr<match::Controls> controls_ = std::make_shared<match::Controls>();
};

} // namespace clvideo
