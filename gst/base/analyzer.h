// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/filter.h"
#include "detection/detection.h"

namespace clvideo {

// A filter that passes its input on, with what it has found in it. Its operation has no output
// frame, and its configuration's input is a VideoFormat.
class Analyzer : public Filter {
public:
    explicit Analyzer(GstElement *element) : Filter(element, Purpose::Analysis) {}

    // Adds the pads, and the property `display`.
    static void initClass(GstElementClass *klass);

    Ref<GstCaps> otherCaps(GstPadDirection direction, GstCaps *caps) const final;
    Ref<GstCaps> chooseOutput(GstCaps *in, GstCaps *choices) final;

protected:
    // Returns the buffer or a copy, with the detections as metas: see metas/detection_metas.h. It
    // also draws the boxes that are due, which may be those of earlier analyzers. So finish() must
    // call it even if nothing was found. Throws LostFrame.
    Ref<GstBuffer> mark(const FinishedFrame &frame, Ref<GstBuffer> buffer,
                        const detection::Detections &detections = {},
                        const std::vector<Ref<GstStructure>> &parameters = {});

private:
    // Without a word from the user, boxes are drawn where they spoil no other element's results.
    enum class Display { Unset, Always, Never };

    Ref<GstBuffer> show(const FinishedFrame &frame, Ref<GstBuffer> buffer,
                        const detection::Detections &own);
    bool makeDrawable(Ref<GstBuffer> &buffer);

    Latched<Display> display_{core().latch()};
    bool warnedOfCopy_ = false;
    bool warnedOfAnalytics_ = false;
};

} // namespace clvideo
