// SPDX-License-Identifier: LGPL-2.1-or-later
// Gives caps to the code that reads them. As in an element, a pad's template limits them first.
#include "caps/caps_forms.h"
#include "caps/size_fixation.h"
#include "caps/video_caps.h"
#include "caps/video_format.h"
#include "caps/video_formats.h"
#include "elements/cldebayer/debayer_caps.h"
#include "elements/clhoggrad/hog_caps.h"
#include "elements/cltensor/tensor_caps.h"
#include "fuzz/fuzz.h"

// GStreamer leaks parts of the caps that it cannot parse, and GLib leaks its table of names when
// that grows. LeakSanitizer cannot unwind through either library, to tell those leaks from ours.
extern "C" int __lsan_is_turned_off()
{
    return 1;
}

namespace {

using namespace clvideo;

// An empty list cannot be fixed, and GStreamer gives no element such caps as its format.
Ref<GstCaps> fixed(const Ref<GstCaps> &caps)
{
    Ref<GstCaps> one(gst_caps_fixate(gst_caps_copy(caps.get())));
    if (!gst_caps_is_fixed(one.get()))
        throw std::invalid_argument("not fixed");
    return one;
}

void checkLayout(const BufferFormat &format)
{
    const Ref<GstBuffer> buffer(gst_buffer_new());
    const BufferLayout layout = format.layoutOf(buffer.get());
    g_assert_true(format.size() > 0);
    for (int plane = 0; layout.defect.empty() && plane < layout.geometry.planeCount; plane++) {
        const PlaneShape &shape = layout.geometry.planes[plane];
        g_assert_true(shape.rows > 0 && shape.rowBytes > 0);
    }
}

void readTensor(const Ref<GstCaps> &caps)
{
    TensorRequest planarBgr;
    planarBgr.layout = TensorLayout::Nchw;
    planarBgr.channels = TensorChannels::Bgr;
    planarBgr.source = TensorSource::Tiles;
    for (const TensorRequest &request : {TensorRequest{}, planarBgr}) {
        const TensorChoice choice = chooseTensorCaps(caps.get(), request, {64, 48});
        const TensorShape shape = tensorShapeOf(choice.caps.get(), request);
        const TightFormat format(convert::batchOf(shape.slotGeometry(), shape.batch));
        checkLayout(format);
        g_assert_true(format.size() == shape.bytes() && shape.bytes() < kFrameByteLimit);
    }
}

void readRaw(const Ref<GstCaps> &caps)
{
    RawOptions binned;
    binned.binning = 2;
    for (const RawOptions &options : {RawOptions{}, binned}) {
        const Ref<GstCaps> outputs = debayerOutputsFor(caps.get(), options);
        debayerInputsFor(outputs.get(), options, caps.get(), false);
        checkLayout(BayerFormat(fixed(caps).get(), options));
    }
}

void readHog(const Ref<GstCaps> &caps)
{
    hogInputsFor(caps.get(), {});
    const Ref<GstCaps> one = fixed(caps);
    hogSettingsOf(one.get(), {});
    if (hogOutputOf(one.get()) != hog::Output::Glyphs)
        checkLayout(hogFormatOf(one.get()));
}

void readVideo(const Ref<GstCaps> &caps)
{
    hogOutputsFor(caps.get(), {});
    const PictureShape shape =
        chooseShape(gst_caps_get_structure(caps.get(), 0), {720, 576, {16, 15}});
    g_assert_true(shape.width > 0 && shape.height > 0);
    const Ref<GstCaps> one = fixed(fixatePreferringRgb(preferDefaults(caps.get()).get()));
    checkLayout(VideoFormat(one.get()));
}

struct Reader {
    Ref<GstCaps> accepted;
    void (*read)(const Ref<GstCaps> &);
};

std::array<Reader, 5> startReaders()
{
    // No plugin is needed.
    g_setenv("GST_REGISTRY_DISABLE", "yes", TRUE);
    gst_init(nullptr, nullptr);
    return {{{tensorSourceCaps(), readTensor},
             {BayerFormat::bayerCaps(), readRaw},
             {BayerFormat::greyCaps(), readRaw},
             {hogSourceCaps(), readHog},
             {readableCaps(), readVideo}}};
}

// GLib's fatal messages raise SIGTRAP, on which libFuzzer would not save the input.
void abortIfCritical(const gchar * /*domain*/, GLogLevelFlags level, const gchar *message,
                     gpointer /*data*/)
{
    if (level & G_LOG_LEVEL_CRITICAL)
        fuzz::fail(message);
}

// Returns null if GStreamer itself complains when it parses or prints the caps.
Ref<GstCaps> parse(const std::string &text)
{
    bool complained = false;
    g_log_set_default_handler([](const gchar *, GLogLevelFlags, const gchar *,
                                 gpointer flag) { *static_cast<bool *>(flag) = true; },
                              &complained);
    Ref<GstCaps> caps(gst_caps_from_string(text.c_str()));
    g_free(gst_caps_to_string(caps.get()));
    g_log_set_default_handler(abortIfCritical, nullptr);
    return complained ? nullptr : std::move(caps);
}

// GStreamer parses a list of several types, but reads all its items as the first one's type.
bool mixesTypes(const GValue *value)
{
    for (guint index = 0; GST_VALUE_HOLDS_LIST(value) && index < gst_value_list_get_size(value);
         index++) {
        const GValue *item = gst_value_list_get_value(value, index);
        if (G_VALUE_TYPE(item) != G_VALUE_TYPE(gst_value_list_get_value(value, 0)) ||
            mixesTypes(item))
            return true;
    }
    return false;
}

bool mixesTypes(const GstCaps *caps)
{
    for (guint index = 0; index < gst_caps_get_size(caps); index++) {
        const GstStructure *structure = gst_caps_get_structure(caps, index);
        for (gint field = 0; field < gst_structure_n_fields(structure); field++) {
            const gchar *name = gst_structure_nth_field_name(structure, field);
            if (mixesTypes(gst_structure_get_value(structure, name)))
                return true;
        }
    }
    return false;
}

} // namespace

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const std::array readers = startReaders();
    const Ref<GstCaps> offered = parse({data, data + size});
    if (!offered || mixesTypes(offered.get()))
        return 0;
    const Ref<GstCaps> plain = plainForm(mappableOf(offered.get()).get());
    for (const Reader &reader : readers) {
        try {
            const Ref<GstCaps> caps = intersect(plain.get(), reader.accepted.get());
            if (!gst_caps_is_empty(caps.get()))
                reader.read(caps);
        } catch (const std::invalid_argument &error) {
            fuzz::checkRefusal(error);
        }
    }
    return 0;
}
