// SPDX-License-Identifier: LGPL-2.1-or-later
// This file describes the processing elements, for tests of what they have in common.
#pragma once

#include "elements/elements.h"
#include "support/harness.h"

#include <ostream>

namespace clvideo::test {

struct ElementCase : ElementInfo::TestCase {
    explicit ElementCase(const ElementInfo &element);

    const char *name;
    bool detects; // The element draws what it finds as boxes, and makes no new frame.
    bool draws;   // The element changes its input in place.
    bool aggregates;

    // Returns a description with one sink pad and one source pad.
    std::string description() const;
    std::string caps(int width, int height) const;
    size_t frameSize(int width, int height) const;
    // Returns a harness that is ready for frames. `more` holds further properties.
    std::unique_ptr<Harness> start(const std::string &more, int width, int height,
                                   Harness::AnswerAllocation answer = {}) const;
};

// Adds a template if the element takes templates.
void addTemplateIfNeeded(GstElement *element);

// This has a case for each row of the table of elements.
extern const std::vector<ElementCase> kElementCases;

inline std::ostream &operator<<(std::ostream &stream, const ElementCase &tested)
{
    return stream << tested.name;
}

} // namespace clvideo::test
