// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/cancel.h"
#include "base/synchronized.h"
#include "match/parameters.h"
#include "match/template.h"

namespace clvideo::match {

// This asks for a template to be cut from the next frame.
struct CutRequest {
    std::string name;
    Rect area;
};

// A method may keep what it derives from templates, so that this outlasts a change of caps. Any
// thread may use it.
class Preparation {
public:
    virtual ~Preparation() = default;

    // This may take long.
    virtual void prepare(const Templates &templates, const CancelCheck &cancelled) = 0;
};

struct ControlValues {
    Settings settings;
    std::shared_ptr<const Templates> templates = std::make_shared<Templates>();
    // The first templates came from these files. A name is empty if its template was removed.
    std::vector<std::string> files;
    std::vector<CutRequest> cuts;
    std::shared_ptr<Preparation> preparation; // The running Finder sets this, or clears it.
};

// This class holds the values that any thread may change while a Finder runs.
class Controls : public Synchronized<ControlValues> {
public:
    // Does the running method's work on templates that are about to be set, so that no frame waits.
    void prepare(const Templates &templates)
    {
        if (const auto method =
                edit([](const ControlValues &values) { return values.preparation; }))
            method->prepare(templates, neverCancelled);
    }
};

} // namespace clvideo::match
