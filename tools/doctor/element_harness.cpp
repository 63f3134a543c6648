// SPDX-License-Identifier: LGPL-2.1-or-later
#include "element_harness.h"

#include "base/context.h"
#include "base/filter.h"

#include <gst/video/video.h>

#include <cmath>
#include <cstring>
#include <random>

namespace clvideo::doctor {
namespace {

using Output = ElementInfo::Output;

constexpr int kTemplateSide = 32;
constexpr int kRate = 30;

bool gives(const Case &work, Output output)
{
    return findElement(work.element)->output == output;
}

Ref<GstCaps> inputCaps(const Case &work)
{
    // GStreamer spells Bayer formats in lower case. A few video formats, such as v210, begin so
    // too.
    const bool bayer =
        g_ascii_islower(work.format[0]) &&
        gst_video_format_from_string(work.format.c_str()) == GST_VIDEO_FORMAT_UNKNOWN;
    Ref<GstCaps> caps(gst_caps_new_simple(bayer ? "video/x-bayer" : "video/x-raw", "format",
                                          G_TYPE_STRING, work.format.c_str(), "width", G_TYPE_INT,
                                          work.width, "height", G_TYPE_INT, work.height,
                                          "framerate", GST_TYPE_FRACTION, kRate, 1, nullptr));
    if (!work.colorimetry.empty())
        gst_caps_set_simple(caps.get(), "colorimetry", G_TYPE_STRING, work.colorimetry.c_str(),
                            nullptr);
    return caps;
}

Ref<GstCaps> outputFormatCaps(const Case &work)
{
    if (work.output.empty())
        return Ref<GstCaps>(gst_caps_new_any());
    if (gives(work, Output::Tensors))
        return Ref<GstCaps>(gst_caps_new_simple("other/tensors", "types", G_TYPE_STRING,
                                                work.output.c_str(), nullptr));
    if (work.output == "gradient" || work.output == "blocks")
        return Ref<GstCaps>(
            gst_caps_new_empty_simple(("application/x-hog-" + work.output).c_str()));
    return Ref<GstCaps>(
        gst_caps_new_simple("video/x-raw", "format", G_TYPE_STRING, work.output.c_str(), nullptr));
}

Ref<GstCaps> outputCaps(const Case &work)
{
    Ref<GstCaps> caps = outputFormatCaps(work);
    if (work.outputWidth == 0 || gives(work, Output::Tensors))
        return caps;
    if (gst_caps_is_any(caps.get()))
        caps.reset(gst_caps_new_empty_simple("video/x-raw"));
    gst_caps_set_simple(caps.get(), "width", G_TYPE_INT, work.outputWidth, "height", G_TYPE_INT,
                        work.outputHeight, nullptr);
    return caps;
}

// An aggregator makes a new sink pad for each call.
Ref<GstPad> padOf(GstElement *element, const char *name)
{
    if (GstPad *pad = gst_element_get_static_pad(element, name))
        return Ref<GstPad>(pad);
    return Ref<GstPad>(gst_element_request_pad(
        element, gst_element_get_pad_template(element, "sink_%u"), nullptr, nullptr));
}

bool makesFrames(const Case &work)
{
    return gives(work, Output::Frames) || gives(work, Output::Tensors);
}

GstElement *newElement(const std::string &name)
{
    return GST_ELEMENT(gst_object_ref_sink(gst_element_factory_make(name.c_str(), name.c_str())));
}

bool takes(const Case &work)
{
    const Ref<GstElement> element(newElement(work.element));
    return gst_pad_query_accept_caps(padOf(element.get(), "sink").get(), inputCaps(work).get());
}

// Returns a list such as "a, b or c".
std::string elementNames()
{
    std::string names = elements().front().name;
    for (size_t index = 1; index < elements().size(); index++)
        names.append(index + 1 < elements().size() ? ", " : " or ").append(elements()[index].name);
    return names;
}

// Draws smooth waves with noise, because the time of a search depends on the picture.
void paint(const GstMapInfo &frame, int rows)
{
    std::minstd_rand random;
    const size_t rowBytes = frame.size / rows;
    for (size_t at = 0; at < frame.size; at++) {
        const auto x = static_cast<float>(at % rowBytes);
        const auto y = static_cast<float>(static_cast<int>(at / rowBytes));
        frame.data[at] = static_cast<guint8>(120 + 50 * std::sin(x / 37 + y * y / 90000) +
                                             50 * std::sin(y / 23 + x * x / 400000) +
                                             static_cast<float>(random() % 16));
    }
}

} // namespace

std::vector<Case> casesFor(const Case &wanted)
{
    const bool named = !wanted.element.empty();
    if (named && !findElement(wanted.element))
        throw std::invalid_argument("There is no element \"" + wanted.element + "\". Name " +
                                    elementNames());
    std::vector<Case> cases;
    for (const ElementInfo &element : elements()) {
        if (named && wanted.element != element.name)
            continue;
        Case work = wanted;
        work.element = element.name;
        work.format = wanted.format.empty() ? element.usualFormat : wanted.format;
        if ((!element.prepare || element.prepare(work, named)) && takes(work))
            cases.push_back(work);
    }
    if (cases.empty()) {
        throw std::invalid_argument(
            (named ? wanted.element + " does not work" : "No element works") + " on " +
            std::to_string(wanted.width) + "x" + std::to_string(wanted.height) + " \"" +
            wanted.format + "\". gst-inspect-1.0 lists the formats, in their exact spelling");
    }
    return cases;
}

void ElementHarness::Stop::operator()(GstElement *element) const
{
    gst_element_set_state(element, GST_STATE_NULL);
    gst_element_set_bus(element, nullptr);
    gst_object_unref(element);
}

void ElementHarness::Stop::operator()(GstBufferPool *pool) const
{
    gst_buffer_pool_set_active(pool, FALSE);
    gst_object_unref(pool);
}

ElementHarness::ElementHarness(const Case &work, const char *backend, const DeviceConfig &place)
    : work_(work), inCaps_(inputCaps(work)), outCaps_(outputCaps(work)), bus_(gst_bus_new()),
      element_(newElement(work.element))
{
    gst_element_set_bus(element_.get(), bus_.get());
    gst_element_set_context(element_.get(), newContext(place).get());
    set("timeout=60000");
    if (gives(work_, Output::Detections))
        set("display=false");
    // A tensor's caps cannot give its size without its layout.
    if (gives(work, Output::Tensors)) {
        set("width=" + std::to_string(work.outputWidth));
        set("height=" + std::to_string(work.outputHeight));
    }
    for (const std::string &setting : work.settings) {
        if (g_str_has_prefix(setting.c_str(), "backend=") ||
            g_str_has_prefix(setting.c_str(), "device="))
            throw std::invalid_argument(
                "--set takes no backend, since both run, and no device: use --device");
        set(setting);
    }

    link();
    gst_element_set_state(element_.get(), GST_STATE_PLAYING);
    throwAnyComplaint();
    negotiate();
    nextInput(); // This paints the input now, so that painting is not timed.
    set(std::string("backend=") + backend);
    if (g_signal_lookup("add-template", G_OBJECT_TYPE(element_.get())) != 0)
        giveTemplate();
}

void ElementHarness::set(const std::string &setting)
{
    const size_t equals = setting.find('=');
    const std::string name = setting.substr(0, equals);
    GParamSpec *spec =
        g_object_class_find_property(G_OBJECT_GET_CLASS(element_.get()), name.c_str());
    if (equals == std::string::npos || !spec || !(spec->flags & G_PARAM_WRITABLE))
        throw std::invalid_argument("--set takes NAME=VALUE for a property of " + work_.element +
                                    ", and not \"" + setting + "\"");

    // We copy the text, because GStreamer 1.14 modifies it when it parses an array.
    std::string text = setting.substr(equals + 1);
    GValue value = G_VALUE_INIT;
    g_value_init(&value, spec->value_type);
    const std::unique_ptr<GValue, decltype(&g_value_unset)> scope(&value, g_value_unset);
    if (!gst_value_deserialize(&value, text.data()) || g_param_value_validate(spec, &value))
        throw std::invalid_argument("\"" + setting.substr(equals + 1) + "\" is no value for " +
                                    name);
    g_object_set_property(G_OBJECT(element_.get()), name.c_str(), &value);
}

void ElementHarness::link()
{
    const auto newPad = [](GstPadDirection direction, GstCaps *caps) {
        const Ref<GstObject> shape(GST_OBJECT(
            gst_object_ref_sink(gst_pad_template_new("pad", direction, GST_PAD_ALWAYS, caps))));
        return Ref<GstPad>(GST_PAD(
            gst_object_ref_sink(gst_pad_new_from_template(GST_PAD_TEMPLATE(shape.get()), "pad"))));
    };
    source_ = newPad(GST_PAD_SRC, inCaps_.get());
    sink_ = newPad(GST_PAD_SINK, outCaps_.get());
    gst_pad_set_element_private(sink_.get(), &output_);
    gst_pad_set_chain_function(sink_.get(), [](GstPad *pad, GstObject *, GstBuffer *buffer) {
        static_cast<Ref<GstBuffer> *>(gst_pad_get_element_private(pad))->reset(buffer);
        return GST_FLOW_OK;
    });
    gst_pad_set_event_function(sink_.get(), [](GstPad *, GstObject *, GstEvent *event) -> gboolean {
        gst_event_unref(event);
        return TRUE;
    });
    gst_pad_link_full(source_.get(), padOf(element_.get(), "sink").get(),
                      GST_PAD_LINK_CHECK_NOTHING);
    gst_pad_link_full(padOf(element_.get(), "src").get(), sink_.get(), GST_PAD_LINK_CHECK_NOTHING);
    gst_pad_set_active(source_.get(), TRUE);
    gst_pad_set_active(sink_.get(), TRUE);
}

void ElementHarness::negotiate()
{
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    gst_pad_push_event(source_.get(), gst_event_new_stream_start("doctor"));
    gst_pad_push_event(source_.get(), gst_event_new_caps(inCaps_.get()));
    gst_pad_push_event(source_.get(), gst_event_new_segment(&segment));

    const bool aggregates = !isFilter(element_.get());
    if (makesFrames(work_) && !aggregates &&
        gst_base_transform_is_passthrough(GST_BASE_TRANSFORM(element_.get())))
        throw std::invalid_argument(work_.element + " has nothing to do: name another output");

    const Ref<GstQuery> query(gst_query_new_allocation(inCaps_.get(), TRUE));
    GstBufferPool *pool = nullptr;
    if ((aggregates || gst_pad_has_current_caps(sink_.get())) &&
        gst_pad_peer_query(source_.get(), query.get()))
        gst_query_parse_nth_allocation_pool(query.get(), 0, &pool, nullptr, nullptr, nullptr);
    pool_.reset(pool);
    // An aggregator chooses its output only when it has a frame.
    const bool hasPool = pool && gst_buffer_pool_set_active(pool, TRUE);
    if (hasPool && aggregates) {
        set("backend=cpu");
        push(nextInput());
    }
    if (!hasPool || !gst_pad_has_current_caps(sink_.get()))
        throw std::invalid_argument(work_.element + " cannot make \"" + work_.output + "\" from " +
                                    work_.format + " at this size");
}

// Only one buffer is in use at a time, so we paint it once, and later only mark it as written.
Ref<GstBuffer> ElementHarness::nextInput()
{
    GstBuffer *acquired = nullptr;
    gst_buffer_pool_acquire_buffer(pool_.get(), &acquired, nullptr);
    Ref<GstBuffer> buffer(acquired);
    GstMapInfo frame{};
    if (!buffer || !gst_buffer_map(acquired, &frame, GST_MAP_WRITE))
        throw std::runtime_error("There is no memory for a frame");
    if (std::all_of(frame.data, frame.data + std::min<gsize>(frame.size, 64), std::logical_not<>()))
        paint(frame, work_.height);
    gst_buffer_unmap(acquired, &frame);
    return buffer;
}

void ElementHarness::giveTemplate()
{
    gchar *file = nullptr;
    g_object_get(element_.get(), "template", &file, nullptr);
    if (Ref<gchar>(file))
        return;

    const Ref<GstBuffer> scene(gst_buffer_copy_deep(nextInput().get()));
    gst_buffer_add_video_meta(scene.get(), GST_VIDEO_FRAME_FLAG_NONE,
                              gst_video_format_from_string(work_.format.c_str()), work_.width,
                              work_.height);
    Case cut = work_;
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta(scene.get());
    crop->width = cut.width = std::min(kTemplateSide, work_.width);
    crop->height = cut.height = std::min(kTemplateSide, work_.height);
    crop->x = (work_.width - cut.width) / 2;
    crop->y = (work_.height - cut.height) / 2;
    const Ref<GstSample> sample(
        gst_sample_new(scene.get(), inputCaps(cut).get(), nullptr, nullptr));
    gboolean added = FALSE;
    g_signal_emit_by_name(element_.get(), "add-template", "centre", sample.get(), &added);
    throwAnyComplaint();
}

void ElementHarness::throwAnyComplaint()
{
    while (const Ref<GstMessage> message{gst_bus_pop_filtered(
        bus_.get(), static_cast<GstMessageType>(GST_MESSAGE_ERROR | GST_MESSAGE_WARNING))}) {
        GError *error = nullptr;
        (GST_MESSAGE_TYPE(message.get()) == GST_MESSAGE_ERROR
             ? gst_message_parse_error
             : gst_message_parse_warning)(message.get(), &error, nullptr);
        throw std::runtime_error(Ref<GError>(error)->message);
    }
}

// An aggregator works on its own thread, and answers a drain query after it has pushed the frame.
Ref<GstBuffer> ElementHarness::push(Ref<GstBuffer> input)
{
    GST_BUFFER_PTS(input.get()) = gst_util_uint64_scale(frames_, GST_SECOND, kRate);
    GST_BUFFER_DURATION(input.get()) =
        gst_util_uint64_scale(++frames_, GST_SECOND, kRate) - GST_BUFFER_PTS(input.get());
    gst_pad_push(source_.get(), input.release());
    if (!isFilter(element_.get()))
        gst_pad_peer_query(source_.get(), Ref<GstQuery>(gst_query_new_drain()).get());
    return std::move(output_);
}

void ElementHarness::processFrame()
{
    Ref<GstBuffer> input = nextInput();
    bytesMoved_ = gst_buffer_get_size(input.get());
    const Ref<GstBuffer> output = push(std::move(input));
    throwAnyComplaint();

    if (!output && gives(work_, Output::Tensors))
        throw std::invalid_argument(
            "The frame has no region. Give some, as in --set 'regions=<<0,0,64,64>>'");

    GstMapInfo result{};
    if (!output || !gst_buffer_map(output.get(), &result, GST_MAP_READ))
        throw std::runtime_error("The frame was lost on the device");
    bytesMoved_ += makesFrames(work_) ? result.size : 0;
    gst_buffer_unmap(output.get(), &result);
}

std::string ElementHarness::title() const
{
    const Ref<GstCaps> caps(gst_pad_get_current_caps(sink_.get()));
    const GstStructure *out = gst_caps_get_structure(caps.get(), 0);
    const gchar *format = gst_structure_get_string(out, "format");
    std::string text = work_.element + ", " + std::to_string(work_.width) + "x" +
                       std::to_string(work_.height) + " " + work_.format +
                       (work_.colorimetry.empty() ? "" : " " + work_.colorimetry);
    const std::string size = work_.outputWidth == 0 ? ""
                                                    : std::to_string(work_.outputWidth) + "x" +
                                                          std::to_string(work_.outputHeight) + " ";
    if (const gchar *dimensions = gst_structure_get_string(out, "dimensions"))
        text += std::string(" to ") + dimensions + " " + gst_structure_get_string(out, "types");
    else if (makesFrames(work_))
        text +=
            " to " + size + (format ? format : std::strrchr(gst_structure_get_name(out), '-') + 1);
    for (const std::string &setting : work_.settings)
        text += ", " + setting;
    return text;
}

std::shared_ptr<Operation> ElementHarness::operation() const
{
    return ElementCore::of(element_.get()).stream().operation();
}

Ref<GstStructure> ElementHarness::stats() const
{
    GstStructure *structure = nullptr;
    g_object_get(element_.get(), "stats", &structure, nullptr);
    return Ref<GstStructure>(structure);
}

bool ElementHarness::settled() const
{
    return g_value_get_boolean(gst_structure_get_value(stats().get(), "settled"));
}

std::string ElementHarness::stat(const char *name) const
{
    return gst_structure_get_string(stats().get(), name);
}

} // namespace clvideo::doctor
