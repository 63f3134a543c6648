// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/messages.h"

#include "base/log.h"
#include "base/ref.h"

#include <array>

GST_DEBUG_CATEGORY(clvideo_debug);

namespace clvideo {
namespace {

// These are in the order of log::Category.
std::array<GstDebugCategory *, 5> engineCategories;

GstDebugCategory *&categoryOf(log::Category category)
{
    return engineCategories[static_cast<size_t>(category)];
}

constexpr log::Sink kLogSink = {
    [](log::Category category) {
        return gst_debug_category_get_threshold(categoryOf(category)) >= GST_LEVEL_INFO;
    },
    [](log::Category category, const char *file, const char *function, int line, const char *format,
       va_list arguments) {
        gst_debug_log_valist(categoryOf(category), GST_LEVEL_INFO, file, function, line, nullptr,
                             format, arguments);
    }};

bool isOutOfMemory(const std::exception &error)
{
    return dynamic_cast<const std::bad_alloc *>(&error) != nullptr;
}

void post(gpointer element, GstMessageType type, GQuark domain, gint code, const char *text)
{
    // Drivers and file names promise no encoding.
    gst_element_message_full(GST_ELEMENT(element), type, domain, code, g_utf8_make_valid(text, -1),
                             nullptr, "clvideo", "", 0);
}

} // namespace

void postWarning(gpointer element, GQuark domain, gint code, const std::string &text)
{
    GST_WARNING_OBJECT(element, "%s", text.c_str());
    post(element, GST_MESSAGE_WARNING, domain, code, text.c_str());
}

void postError(gpointer element, GQuark domain, gint code, const char *text)
{
    GST_ERROR_OBJECT(element, "%s", text);
    post(element, GST_MESSAGE_ERROR, domain, code, text);
}

void postBadSetting(gpointer element, const std::string &text)
{
    postWarning(element, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, text);
}

const char *describeError(const std::exception &error)
{
    return isOutOfMemory(error) ? "there is not enough memory" : error.what();
}

void postException(gpointer element, const std::exception &error)
{
    if (!isOutOfMemory(error)) {
        postError(element, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED, error.what());
        return;
    }
    const Ref<GstPad> pad(gst_element_get_static_pad(GST_ELEMENT(element), "sink"));
    const Ref<GstCaps> caps(pad ? gst_pad_get_current_caps(pad.get()) : nullptr);
    const Ref<gchar> input(caps ? gst_caps_to_string(caps.get()) : g_strdup("the stream"));
    const Ref<gchar> text(g_strdup_printf(
        "There is not enough memory to process %s. Try smaller frames, or fewer threads",
        input.get()));
    postError(element, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT, text.get());
}

void initDebugLog()
{
    using log::Category;
    GST_DEBUG_CATEGORY_INIT(clvideo_debug, "clvideo", 0, "OpenCL and SIMD video elements");
    GST_DEBUG_CATEGORY_INIT(categoryOf(Category::Negotiation), "clvideo-negotiation", 0,
                            "The caps that the clvideo elements choose");
    GST_DEBUG_CATEGORY_INIT(categoryOf(Category::Allocation), "clvideo-allocation", 0,
                            "The pools and memory that the clvideo elements use");
    GST_DEBUG_CATEGORY_INIT(categoryOf(Category::Imports), "clvideo-imports", 0,
                            "How other elements' memory reaches an OpenCL device");
    GST_DEBUG_CATEGORY_INIT(categoryOf(Category::Kernels), "clvideo-kernels", 0,
                            "Compiling, checking and tuning OpenCL kernels");
    GST_DEBUG_CATEGORY_INIT(categoryOf(Category::Backend), "clvideo-backend", 0,
                            "The driver probe, and the choice between the CPU and OpenCL");
    log::setSink(&kLogSink);
}

} // namespace clvideo
