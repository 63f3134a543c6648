// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/filter.h"

namespace clvideo {

// Explains why an element refuses caps, which GStreamer only calls "not-negotiated". A refused
// query goes to the debug log, because autopluggers ask such questions all the time. A refused
// stream is also a warning on the bus. Any thread may use it.
class RefusalReporter {
public:
    explicit RefusalReporter(const Filter &filter) : filter_(filter) {}

    // Looks at the element's answer to a query on the pad of this direction.
    void reviewAnswer(GstPadDirection direction, GstQuery *query);

    // Says that upstream is sending these caps, and that the element has refused them. GStreamer
    // tries again with each buffer, so the same caps are reported only once.
    void report(GstCaps *in);
    // Does the same with a cause that the element knows, and as an error.
    void reportCause(GstCaps *in, const std::string &cause);
    // Says that the element has already posted an error about these caps.
    void noteExplained(GstCaps *in);
    void forget();

private:
    // Returns false if these caps were the last to be refused.
    bool remember(GstCaps *in);

    const Filter &filter_;
    Ref<GstCaps> lastRefused_; // The element's object lock guards this.
    std::string lastCause_;    // This belongs to the streaming thread.
};

} // namespace clvideo
