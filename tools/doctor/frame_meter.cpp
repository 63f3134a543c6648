// SPDX-License-Identifier: LGPL-2.1-or-later
#include "frame_meter.h"

#include "base/ref.h"
#include "elements/elements.h"
#include "translation.h"

#include <gst/base/base.h>

#include <cmath>

namespace clvideo::doctor {

FrameMeter::FrameMeter(GstElement *pipeline)
{
    const auto count = [](GstPad *, GstPadProbeInfo *, gpointer data) {
        Counter &counter = *static_cast<Counter *>(data);
        std::clock_t never = 0;
        if (counter.frames++ == 0)
            counter.meter->start_.compare_exchange_strong(never, std::clock());
        return GST_PAD_PROBE_OK;
    };
    const Ref<GstIterator> elements(gst_bin_iterate_recurse(GST_BIN(pipeline)));
    for (GValue value = G_VALUE_INIT; gst_iterator_next(elements.get(), &value) == GST_ITERATOR_OK;
         g_value_unset(&value)) {
        auto *element = GST_ELEMENT(g_value_get_object(&value));
        const GstElementFactory *factory = gst_element_get_factory(element);
        if (!factory ||
            !(findElement(GST_OBJECT_NAME(factory)) || replacementFor(GST_OBJECT_NAME(factory))))
            continue;
        Counter &counter = counters_.emplace_back();
        counter.meter = this;
        counter.composes = GST_IS_AGGREGATOR(element);
        gst_pad_add_probe(Ref<GstPad>(gst_element_get_static_pad(element, "src")).get(),
                          GST_PAD_PROBE_TYPE_BUFFER, count, &counter, nullptr);
    }
}

double FrameMeter::frameMs() const
{
    std::pair<bool, uint64_t> most{};
    for (const Counter &counter : counters_)
        most = std::max(most, {counter.composes, counter.frames});
    const double milliseconds =
        1000.0 * static_cast<double>(std::clock() - start_) / CLOCKS_PER_SEC;
    return most.second < 2 ? NAN : milliseconds / static_cast<double>(most.second - 1);
}

} // namespace clvideo::doctor
