// SPDX-License-Identifier: LGPL-2.1-or-later
// The four elements, for tests of what they have in common.
#pragma once

#include "support/harness.h"

#include <ostream>

namespace clvideo::test {

struct ElementCase {
    const char *name;
    const char *properties;
    const char *format; // Of the input.
    const char *outCaps;

    std::string caps(int width, int height) const;
    size_t frameSize(int width, int height) const;
    // Ready for frames. `more` is further properties.
    std::unique_ptr<Harness> start(const std::string &more, int width, int height,
                                   Harness::AnswerAllocation answer = {}) const;
    // Gives a matcher its template.
    void addTemplateIfNeeded(GstElement *element) const;
};

// Each gives the same bytes on every backend. The matcher's show its hits as boxes.
extern const std::array<ElementCase, 4> kElementCases;

inline std::ostream &operator<<(std::ostream &stream, const ElementCase &tested)
{
    return stream << tested.name;
}

} // namespace clvideo::test
