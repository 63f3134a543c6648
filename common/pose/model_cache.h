// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "match/controls.h"
#include "pose/model.h"

#include <map>

namespace clvideo::pose {

// Holds the templates that are prepared for Method::Pose. Any thread may use it, and no lock is
// held while a model is made.
class ModelCache final : public match::Preparation {
public:
    // A model depends on these values, and on its template.
    struct Options {
        Colorimetry colorimetry;
        double angleRange = 0; // This is in degrees.
        double scaleRange = 0;

        bool operator==(const Options &other) const;
    };
    struct Entry {
        std::shared_ptr<const Model> model; // This is null if none has been made yet.
        Options options;
    };

    explicit ModelCache(Options options) : options_(options) {}

    // Says which models are wanted from now on.
    void setOptions(Options options);
    // Makes the models that are missing, or that were made for other options.
    void prepare(const match::Templates &templates, const CancelCheck &cancelled) override;
    // Returns the template's newest model.
    Entry find(const std::shared_ptr<const match::Template> &source);

private:
    Options options();

    std::mutex mutex_;
    Options options_;
    std::map<std::weak_ptr<const match::Template>, Entry, std::owner_less<>> entries_;
};

} // namespace clvideo::pose
