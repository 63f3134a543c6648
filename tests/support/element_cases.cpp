// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/element_cases.h"

#include "support/matches.h"

#include <numeric>

namespace clvideo::test {

const std::vector<ElementCase> kElementCases(elements().begin(), elements().end());

ElementCase::ElementCase(const ElementInfo &element)
    : TestCase(element.test), name(element.name),
      detects(element.output == ElementInfo::Output::Detections),
      draws(element.output == ElementInfo::Output::Drawings),
      aggregates(g_str_equal(name, "clcompositor"))
{
}

std::string ElementCase::description() const
{
    return std::string(aggregates ? "identity ! " : "") + name + " name=it";
}

std::string ElementCase::caps(int width, int height) const
{
    return g_ascii_islower(*format) ? bayerCaps(format, width, height)
                                    : videoCaps(format, width, height);
}

size_t ElementCase::frameSize(int width, int height) const
{
    return videoInfo(videoCaps(g_ascii_islower(*format) ? "GRAY8" : format, width, height)).size;
}

void addTemplateIfNeeded(GstElement *element)
{
    if (g_signal_lookup("add-template", G_OBJECT_TYPE(element)) == 0)
        return;
    const Ref<GstBuffer> ramp(gst_buffer_new_allocate(nullptr, 64, nullptr));
    {
        const Mapping bytes(ramp.get(), GST_MAP_WRITE);
        std::iota(bytes.data(), bytes.data() + bytes.size(), 100);
    }
    addTemplate(element, "ramp", ramp.get(), videoCaps("GRAY8", 8, 8));
}

std::unique_ptr<Harness> ElementCase::start(const std::string &more, int width, int height,
                                            Harness::AnswerAllocation answer) const
{
    auto harness = std::make_unique<Harness>(description() + " " + properties + " " + more,
                                             caps(width, height), outCaps, std::move(answer));
    addTemplateIfNeeded(harness->element());
    return harness;
}

} // namespace clvideo::test
