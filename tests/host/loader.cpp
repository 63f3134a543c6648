// SPDX-License-Identifier: LGPL-2.1-or-later
// Usage: clvideo-loader [+|-]LIBRARY...
// Opens the libraries in this order, into the global scope (+) or a local one (-). Then it plays
// each line of standard input as a pipeline, and prints its warnings and errors. It links only the
// C library, so that nothing but its arguments decides who provides the C++ runtime and the
// unwinder.
#include <dlfcn.h>
#include <gst/gst.h>

#include <cstdio>

#define CALL(function) reinterpret_cast<decltype(&(function))>(dlsym(gstreamer, #function))

int main(int argc, char **argv)
{
    for (int index = 1; index < argc; index++) {
        const int scope = argv[index][0] == '+' ? RTLD_GLOBAL : RTLD_LOCAL;
        if (!dlopen(argv[index] + 1, RTLD_LAZY | scope)) {
            std::puts(dlerror());
            return 2;
        }
    }
    void *gstreamer = dlopen("libgstreamer-1.0.so.0", RTLD_LAZY | RTLD_NOLOAD);
    CALL(gst_init)(nullptr, nullptr);

    constexpr auto kTypes =
        static_cast<GstMessageType>(GST_MESSAGE_EOS | GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
    for (char line[1024]; std::fgets(line, sizeof line, stdin);) {
        GstElement *pipeline = CALL(gst_parse_launch)(line, nullptr);
        GstBus *bus = CALL(gst_element_get_bus)(pipeline);
        CALL(gst_element_set_state)(pipeline, GST_STATE_PLAYING);
        GstMessage *message = nullptr;
        do {
            message = CALL(gst_bus_timed_pop_filtered)(bus, GST_CLOCK_TIME_NONE, kTypes);
            if (const GstStructure *body = CALL(gst_message_get_structure)(message)) {
                const GValue *error = CALL(gst_structure_get_value)(body, "gerror");
                std::puts(static_cast<GError *>(CALL(g_value_get_boxed)(error))->message);
            }
        } while (GST_MESSAGE_TYPE(message) == GST_MESSAGE_WARNING);
        CALL(gst_element_set_state)(pipeline, GST_STATE_NULL);
    }
    return 0;
}
