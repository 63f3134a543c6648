// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/harness.h"

#include "base/values.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace clvideo::test {
namespace {

GstPadProbeReturn answerQuery(GstPad * /*pad*/, GstPadProbeInfo *info, gpointer answer)
{
    GstQuery *query = GST_PAD_PROBE_INFO_QUERY(info);
    if (GST_QUERY_TYPE(query) != GST_QUERY_ALLOCATION)
        return GST_PAD_PROBE_OK;
    if (const auto &function = *static_cast<Harness::AnswerAllocation *>(answer))
        function(query);
    return GST_PAD_PROBE_HANDLED;
}

GstPadProbeReturn answerLatency(GstPad * /*pad*/, GstPadProbeInfo *info, gpointer live)
{
    GstQuery *query = GST_PAD_PROBE_INFO_QUERY(info);
    if (GST_QUERY_TYPE(query) == GST_QUERY_LATENCY && (info->type & GST_PAD_PROBE_TYPE_PULL)) {
        GstClockTime least = 0;
        GstClockTime most = 0;
        gst_query_parse_latency(query, nullptr, &least, &most);
        gst_query_set_latency(query, *static_cast<bool *>(live), least, most);
    }
    return GST_PAD_PROBE_OK;
}

Ref<GstElement> elementUnderTest(GstElement *bin)
{
    if (!GST_IS_BIN(bin))
        return share(bin);
    if (GstElement *named = gst_bin_get_by_name(GST_BIN(bin), "it"))
        return Ref<GstElement>(named);
    return share(GST_ELEMENT(GST_BIN_CHILDREN(bin)->data));
}

Ref<GstBus> attachBus(GstElement *element)
{
    Ref<GstBus> bus(gst_bus_new());
    gst_element_set_bus(element, bus.get());
    return bus;
}

} // namespace

std::string videoCaps(const std::string &format, int width, int height, const std::string &more)
{
    return "video/x-raw,format=" + format + ",width=" + std::to_string(width) +
           ",height=" + std::to_string(height) + ",framerate=30/1" + more;
}

std::string bayerCaps(const std::string &format, int width, int height)
{
    return videoCaps(format, width, height).replace(0, std::strlen("video/x-raw"), "video/x-bayer");
}

HostImage rawImage(uint8_t *bytes, int width, int height, int stride)
{
    return {{width, height, {0, 0, width, height}, false, 1, {{{stride, stride, height}}}},
            {bytes}};
}

GstVideoInfo videoInfo(const std::string &caps)
{
    GstVideoInfo info;
    if (!gst_video_info_from_caps(&info, Ref<GstCaps>(gst_caps_from_string(caps.c_str())).get()))
        throw std::invalid_argument("not video caps: " + caps);
    return info;
}

Stats::Stats(GstElement *element)
{
    GstStructure *structure = nullptr;
    g_object_get(element, "stats", &structure, nullptr);
    structure_.reset(structure);
}

guint64 Stats::operator[](const char *name) const
{
    guint64 value = 0;
    if (!gst_structure_get_uint64(structure_.get(), name, &value))
        throw std::out_of_range(name);
    return value;
}

double Stats::number(const char *name) const
{
    const GValue *value = gst_structure_get_value(structure_.get(), name);
    if (!value)
        throw std::out_of_range(name);
    return G_VALUE_HOLDS_UINT(value) ? g_value_get_uint(value) : g_value_get_double(value);
}

std::vector<double> Stats::numbers(const char *name) const
{
    const GValue *value = gst_structure_get_value(structure_.get(), name);
    if (!value || !GST_VALUE_HOLDS_ARRAY(value))
        throw std::out_of_range(name);
    return numbersIn(value);
}

std::string Stats::text(const char *name) const
{
    const gchar *value = gst_structure_get_string(structure_.get(), name);
    if (!value)
        throw std::out_of_range(name);
    return value;
}

bool Stats::settled() const
{
    return g_value_get_boolean(gst_structure_get_value(structure_.get(), "settled"));
}

std::vector<Ref<GstMessage>> Messages::pop(GstMessageType type)
{
    while (GstMessage *message = gst_bus_pop(bus_.get()))
        kept_.emplace_back(message);

    std::vector<Ref<GstMessage>> found;
    for (Ref<GstMessage> &message : kept_) {
        if (GST_MESSAGE_TYPE(message.get()) == type)
            found.push_back(std::move(message));
    }
    kept_.erase(std::remove(kept_.begin(), kept_.end(), nullptr), kept_.end());
    return found;
}

std::vector<std::string> Messages::take(GstMessageType type)
{
    std::vector<std::string> texts;
    for (const Ref<GstMessage> &message : pop(type)) {
        GError *error = nullptr;
        (type == GST_MESSAGE_ERROR ? gst_message_parse_error
                                   : gst_message_parse_warning)(message.get(), &error, nullptr);
        texts.emplace_back(Ref<GError>(error)->message);
    }
    return texts;
}

Harness::Harness(GstHarness *harness, AnswerAllocation answer)
    : answer_(std::move(answer)), harness_(harness), element_(elementUnderTest(harness_->element)),
      messages_(gst_pad_is_linked(harness_->sinkpad) ? attachBus(harness_->element) : nullptr)
{
    gst_pad_add_probe(harness_->sinkpad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, answerQuery, &answer_,
                      nullptr);
    gst_pad_add_probe(harness_->srcpad, GST_PAD_PROBE_TYPE_QUERY_UPSTREAM, answerLatency, &live_,
                      nullptr);
}

Harness::Harness(const std::string &description, const std::string &inCaps,
                 const std::string &outCaps, AnswerAllocation answer)
    : Harness(gst_harness_new_parse(description.c_str()), std::move(answer))
{
    gst_harness_set_sink_caps_str(harness_, outCaps.c_str());
    if (!inCaps.empty())
        setInput(inCaps);
}

Harness::Harness(GstElement *element, GstPadDirection direction, const char *pad,
                 AnswerAllocation answer)
    : Harness(gst_harness_new_with_element(element, direction == GST_PAD_SINK ? pad : nullptr,
                                           direction == GST_PAD_SRC ? pad : nullptr),
              std::move(answer))
{
}

Harness::~Harness()
{
    dropPool();
    // This breaks a reference cycle: queued messages hold the element, which holds the bus.
    if (gst_pad_is_linked(harness_->sinkpad))
        gst_element_set_bus(harness_->element, nullptr);
    gst_harness_teardown(harness_);
}

void Harness::dropPool()
{
    if (pool_)
        gst_buffer_pool_set_active(pool_.get(), FALSE);
    pool_.reset();
}

void Harness::set(const char *property, std::string text) const
{
    // GStreamer 1.14 modifies the string when it parses an array.
    gst_util_set_object_arg(G_OBJECT(element()), property, text.data());
}

void Harness::setInput(const std::string &caps)
{
    dropPool();
    gst_harness_set_src_caps_str(harness_, caps.c_str());
}

std::string Harness::outputCaps() const
{
    const Ref<GstCaps> caps(gst_pad_get_current_caps(harness_->sinkpad));
    return Ref<gchar>(gst_caps_to_string(caps.get())).get();
}

std::pair<double, double> Harness::pointUpstream(double x, double y) const
{
    gst_harness_push_upstream_event(
        harness_, gst_event_new_navigation(gst_structure_new(
                      "application/x-gst-navigation", "event", G_TYPE_STRING, "mouse-move",
                      "pointer_x", G_TYPE_DOUBLE, x, "pointer_y", G_TYPE_DOUBLE, y, nullptr)));
    Ref<GstEvent> last;
    while (GstEvent *event = gst_harness_try_pull_upstream_event(harness_))
        last.reset(event);
    gst_structure_get(gst_event_get_structure(last.get()), "pointer_x", G_TYPE_DOUBLE, &x,
                      "pointer_y", G_TYPE_DOUBLE, &y, nullptr);
    return {x, y};
}

bool Harness::offersPool()
{
    if (pool_)
        return true;
    const Ref<GstCaps> caps(gst_pad_get_current_caps(harness_->srcpad));
    const Ref<GstQuery> query(gst_query_new_allocation(caps.get(), TRUE));
    GstBufferPool *pool = nullptr;
    if (gst_pad_peer_query(harness_->srcpad, query.get()) &&
        gst_query_get_n_allocation_pools(query.get()) > 0)
        gst_query_parse_nth_allocation_pool(query.get(), 0, &pool, nullptr, nullptr, nullptr);
    pool_.reset(pool);
    return pool && gst_buffer_pool_set_active(pool, TRUE);
}

Ref<GstBuffer> Harness::pooledBuffer()
{
    if (!offersPool())
        throw std::runtime_error("the element offers no pool");
    GstBuffer *buffer = nullptr;
    if (gst_buffer_pool_acquire_buffer(pool_.get(), &buffer, nullptr) != GST_FLOW_OK)
        throw std::runtime_error("the element's pool gives no buffer");
    return Ref<GstBuffer>(buffer);
}

GstFlowReturn Harness::pushNext(Ref<GstBuffer> buffer)
{
    GstBuffer *stamped = gst_buffer_make_writable(buffer.release());
    // A frame at 30 a second is not a whole number of nanoseconds.
    GST_BUFFER_PTS(stamped) = gst_util_uint64_scale(nextFrame, GST_SECOND, 30);
    GST_BUFFER_DURATION(stamped) =
        gst_util_uint64_scale(++nextFrame, GST_SECOND, 30) - GST_BUFFER_PTS(stamped);
    return gst_harness_push(harness_, stamped);
}

GstFlowReturn Harness::push(Ref<GstBuffer> buffer)
{
    if (!aggregates())
        return gst_harness_push(harness_, buffer.release());
    if (const GstFlowReturn flow = pushNext(std::move(buffer)); flow != GST_FLOW_OK)
        return flow;
    if (gst_pad_peer_query(harness_->srcpad, Ref<GstQuery>(gst_query_new_drain()).get()))
        return GST_FLOW_OK;
    // An aggregator tells of a failure with the next buffer.
    return pushNext(Ref<GstBuffer>(gst_buffer_new()));
}

Ref<GstBuffer> Harness::process(Ref<GstBuffer> buffer)
{
    const GstFlowReturn flow = push(std::move(buffer));
    if (Ref<GstBuffer> out = pull())
        return out;
    std::string text = std::string("no output, and flow ") + gst_flow_get_name(flow);
    for (const GstMessageType type : {GST_MESSAGE_WARNING, GST_MESSAGE_ERROR}) {
        for (const std::string &message : messages_.take(type))
            text += "\n" + message;
    }
    throw std::runtime_error(text);
}

Mapping::Mapping(GstBuffer *buffer, GstMapFlags flags) : buffer_(buffer)
{
    if (!gst_buffer_map(buffer, &info_, flags))
        throw std::runtime_error("the buffer does not map");
}

HostImage Mapping::image(const std::string &caps) const
{
    const GstVideoInfo info = videoInfo(caps);
    const GstVideoMeta *meta = gst_buffer_get_video_meta(buffer_);

    HostImage image;
    image.width = info.width;
    image.height = info.height;
    image.picture = {0, 0, info.width, info.height};
    image.interlaced = info.interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED;
    image.planeCount = static_cast<int>(GST_VIDEO_INFO_N_PLANES(&info));
    for (guint component = 0; component < GST_VIDEO_INFO_N_COMPONENTS(&info); component++) {
        const guint plane = GST_VIDEO_INFO_COMP_PLANE(&info, component);
        image.data[plane] = data() + (meta ? meta->offset[plane] : info.offset[plane]);
        image.planes[plane] = {meta ? meta->stride[plane] : info.stride[plane],
                               GST_VIDEO_INFO_COMP_WIDTH(&info, component) *
                                   GST_VIDEO_INFO_COMP_PSTRIDE(&info, component),
                               GST_VIDEO_INFO_COMP_HEIGHT(&info, component)};
    }
    return image;
}

} // namespace clvideo::test
