// SPDX-License-Identifier: LGPL-2.1-or-later
// cldebayer: makes a finished picture from a sensor's raw frames. See docs/cldebayer.md.
#include "base/converter.h"
#include "base/number_array.h"
#include "base/property.h"
#include "caps/caps_forms.h"
#include "caps/video_caps.h"
#include "caps/video_format.h"
#include "debayer/demosaicer.h"
#include "elements/cldebayer/debayer_caps.h"
#include "elements/cldebayer/debayer_properties.h"
#include "elements/elements.h"
#include "metas/moved_metas.h"
#include "tuning/remarks.h"
#include "tuning/tuning_file.h"

using namespace clvideo;

namespace clvideo {

struct DebayerState {
    const std::shared_ptr<debayer::Controls> controls = std::make_shared<debayer::Controls>();

    // The object lock guards this group. Negotiation reads `latched`: see update_caps_settings.
    DebayerConfig wanted;
    DebayerConfig latched;
    std::string tuningFile;
    bool started = false;

    // This group belongs to the streaming thread.
    DebayerConfig applied; // The caps were chosen for this.
    Rect frame;            // This is the input, as its caps describe it.
    Rect output;
    std::optional<Rect> missedCrop;
    std::shared_ptr<const tuning::Tuning> remarkedOn;
    gsize checkedSize = 0; // This is the size of the last buffer, under the same format.
};

} // namespace clvideo

struct GstClDebayer {
    GstClVideoConverter parent;
    DebayerState *state;
};

struct GstClDebayerClass {
    GstClVideoConverterClass parent;
};

G_DEFINE_TYPE(GstClDebayer, gst_cl_debayer, gst_clvideo_converter_get_type())

namespace {

GstClVideoFilter *filterOf(gpointer object)
{
    return static_cast<GstClVideoFilter *>(object);
}

DebayerState &stateOf(gpointer object)
{
    return *static_cast<GstClDebayer *>(object)->state;
}

GstBaseTransformClass &parentClass()
{
    return *GST_BASE_TRANSFORM_CLASS(gst_cl_debayer_parent_class);
}

DebayerConfig latchedOf(gpointer object)
{
    const ObjectLock lock(object);
    return stateOf(object).latched;
}

// Throws std::runtime_error, and then keeps the old tuning.
void loadTuning(gpointer object, const std::string &path)
{
    const auto loaded =
        path.empty() ? nullptr : std::make_shared<const tuning::Tuning>(tuning::loadTuning(path));
    const ObjectLock lock(object);
    stateOf(object).wanted.tuning = loaded;
    stateOf(object).tuningFile = path;
}

// Returns a warning if the file cannot be used. A stopped element reads the file when it starts.
std::string setTuningFile(GObject *object, const std::string &path)
try {
    {
        const ObjectLock lock(object);
        if (!stateOf(object).started) {
            stateOf(object).tuningFile = path;
            return {};
        }
    }
    loadTuning(object, path);
    return {};
} catch (const std::runtime_error &error) {
    return error.what() + std::string(". The old tuning stays in use");
}

void setProperty(GObject *object, guint id, const GValue *value, GParamSpec * /*spec*/)
{
    guarded(object, [&] {
        std::string warning;
        if (id == kTuningFileProperty) {
            const gchar *path = g_value_get_string(value);
            warning = setTuningFile(object, path ? path : "");
        } else {
            const ObjectLock lock(object);
            stateOf(object).controls->edit([&](debayer::Settings &settings) {
                warning = setDebayerProperty(stateOf(object).wanted, settings, id, value);
            });
        }
        if (!warning.empty())
            gst_clvideo_filter_warn(filterOf(object), warning);
    });
}

void getProperty(GObject *object, guint id, GValue *value, GParamSpec * /*spec*/)
{
    const ObjectLock lock(object);
    const DebayerState &state = stateOf(object);
    if (id == kTuningFileProperty) {
        g_value_set_string(value, state.tuningFile.c_str());
        return;
    }
    getDebayerProperty(state.wanted,
                       debayer::withTunedDefaults(state.controls->get(), state.wanted.tuning.get()),
                       id, value);
}

void finalize(GObject *object)
{
    delete &stateOf(object);
    G_OBJECT_CLASS(gst_cl_debayer_parent_class)->finalize(object);
}

// Returns the tuning file's path.
std::string setStarted(gpointer object, bool started)
{
    const ObjectLock lock(object);
    stateOf(object).started = started;
    return stateOf(object).tuningFile;
}

gboolean start(GstBaseTransform *transform)
{
    DebayerState &state = stateOf(transform);
    state.controls->setInUse({});
    state.frame = {};
    state.output = {};
    state.missedCrop.reset();
    return guarded(transform, false, [&] {
        try {
            loadTuning(transform, setStarted(transform, true));
        } catch (const std::runtime_error &error) {
            setStarted(transform, false);
            postError(transform, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ, error.what());
            return false;
        }
        return parentClass().start(transform) != FALSE;
    });
}

gboolean stop(GstBaseTransform *transform)
{
    guarded(transform, [&] { setStarted(transform, false); });
    return parentClass().stop(transform);
}

// This never reports a change, because prepareInput() knows better whether the caps must follow.
bool updateCapsSettings(GstClVideoFilter *filter)
{
    stateOf(filter).latched = stateOf(filter).wanted;
    return false;
}

Ref<GstCaps> otherCaps(GstClVideoFilter *filter, GstPadDirection direction, const GstCaps *caps)
{
    const DebayerConfig config = latchedOf(filter);
    if (direction == GST_PAD_SINK)
        return debayerOutputsFor(caps, config.raw);
    // A source that has both would choose by its own order, which may put grey first.
    return debayerInputsFor(caps, config.raw,
                            config.forcesMono || !upstreamOffersBayer(filter->parent.sinkpad));
}

// A crop that misses the frame leaves the output's size as it is, as far as the frame allows.
Rect wantedOutput(const DebayerState &state, const RawOptions &raw, const Rect &frame)
{
    const Rect size = raw.outputFor(frame.width, frame.height);
    return raw.cropMisses(frame) && !state.output.empty() ? intersection(size, state.output) : size;
}

// For a crop that misses, the operation makes its black from an area of the right size.
RawOptions optionsToRead(const DebayerState &state)
{
    RawOptions raw = state.applied.raw;
    if (raw.cropMisses(state.frame))
        raw.crop = {0, 0, state.output.width * raw.binning, state.output.height * raw.binning};
    return raw;
}

// Returns null before the first operation is made.
BayerFormat *inputFormatOf(GstClVideoFilter *filter)
{
    return static_cast<BayerFormat *>(gst_clvideo_filter_get_stream(filter).config().in.get());
}

Ref<GstCaps> chooseOutput(GstClVideoFilter *filter, const GstCaps *in, const GstCaps *choices)
{
    const DebayerConfig config = latchedOf(filter);
    const BayerFormat input(in, config.raw);
    const Rect size = wantedOutput(stateOf(filter), config.raw, input.whole());
    if (size.empty()) {
        throw std::invalid_argument("The picture, after any crop, is smaller than one square of "
                                    "binning=" +
                                    std::to_string(config.raw.binning));
    }
    return chooseDebayerOutput(preferDefaults(withSizeNearest(choices, size).get()).get(),
                               config.isMono(input) ? &input.raw() : nullptr);
}

bool beginCaps(GstClVideoFilter *filter, GstCaps *in, GstCaps *out)
{
    DebayerState &state = stateOf(filter);
    state.applied = latchedOf(filter);
    state.frame = BayerFormat(plainForm(in).get(), {}).whole();
    const GstStructure *structure = gst_caps_get_structure(out, 0);
    gst_structure_get_int(structure, "width", &state.output.width);
    gst_structure_get_int(structure, "height", &state.output.height);
    return false;
}

void blankIfCropMisses(GstClVideoFilter *filter)
{
    DebayerState &state = stateOf(filter);
    const RawOptions &raw = state.applied.raw;
    const std::optional<Rect> missed = raw.cropMisses(state.frame) ? raw.crop : std::nullopt;
    state.controls->edit([&](debayer::Settings &settings) { settings.blank = missed.has_value(); });
    if (std::exchange(state.missedCrop, missed) == missed || !missed)
        return;
    postWarning(filter, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
                missedCropText(*missed, state.frame));
}

// This waits for a frame, because properties that are set after the file can make up for it.
void remarkOnNewTuning(GstClVideoFilter *filter)
{
    DebayerState &state = stateOf(filter);
    const auto &tuning = state.applied.tuning;
    if (std::exchange(state.remarkedOn, tuning) == tuning || !tuning)
        return;
    const auto [risks, details] = remarksOn(*tuning, state.controls->get().chosen.blackLevel);
    const std::string file = " the tuning file \"" + tuning->path + "\". ";
    if (!risks.empty())
        postWarning(filter, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, "Check" + file + risks);
    if (details.empty())
        return;
    // gst-launch shows only the debug string of such a message.
    const std::string text = "Using" + file + details;
    gst_element_message_full(GST_ELEMENT(filter), GST_MESSAGE_INFO, GST_LIBRARY_ERROR,
                             GST_LIBRARY_ERROR_SETTINGS, g_utf8_make_valid(text.c_str(), -1),
                             g_utf8_make_valid(text.c_str(), -1), "clvideo", "", 0);
}

// Brings the caps, the operation and the crop up to date with the properties, for this buffer.
void prepareInput(GstClVideoFilter *filter, GstBuffer * /*input*/)
{
    DebayerState &state = stateOf(filter);
    if (state.frame.empty())
        return;
    const DebayerConfig config = latchedOf(filter);
    if (!(wantedOutput(state, config.raw, state.frame) == state.output))
        gst_base_transform_reconfigure_src(&filter->parent);
    if (!config.equalButForCrop(state.applied))
        gst_clvideo_filter_reconfigure(filter);
    state.applied = config;
    if (BayerFormat *format = inputFormatOf(filter))
        format->moveCrop(optionsToRead(state).crop);
    blankIfCropMisses(filter);
    remarkOnNewTuning(filter);
}

std::unique_ptr<BufferFormat> describeInput(GstClVideoFilter *filter, const GstCaps *caps)
{
    stateOf(filter).checkedSize = 0;
    return std::make_unique<BayerFormat>(caps, optionsToRead(stateOf(filter)));
}

std::unique_ptr<BufferFormat> describeOutput(GstClVideoFilter * /*filter*/, const GstCaps *caps)
{
    return std::make_unique<VideoFormat>(caps);
}

std::shared_ptr<Operation> createOperation(GstClVideoFilter *filter, const GstCaps *in,
                                           const GstCaps *out)
{
    const DebayerConfig &config = stateOf(filter).applied;
    const BayerFormat input(in, config.raw);
    debayer::Parameters parameters;
    parameters.in = &input.raw();
    parameters.pattern = input.label().pattern;
    parameters.method = config.method;
    parameters.mono = config.isMono(input);
    parameters.binning = config.raw.binning;
    parameters.correctsDefects = config.correctsDefects;
    parameters.tuning = config.tuning;
    parameters.out = &VideoFormat(out).pixels();
    if (parameters.out->hasChroma()) {
        parameters.colorimetry = colorimetryOf(out);
    } else {
        requireFullRange(out);
        parameters.colorimetry = {Matrix::Bt601, true};
    }
    return std::make_shared<debayer::Demosaicer>(parameters, stateOf(filter).controls);
}

gboolean transformMeta(GstBaseTransform *transform, GstBuffer *out, GstMeta *meta, GstBuffer *in)
{
    return (stateOf(transform).applied.raw.keepsSize() ||
            !metaDependsOnGeometry(meta->info->api)) &&
           parentClass().transform_meta(transform, out, meta, in);
}

void warnOfSurplus(GstClVideoFilter *filter, GstBuffer *input)
{
    const gsize size = gst_buffer_get_size(input);
    if (std::exchange(stateOf(filter).checkedSize, size) == size)
        return;
    if (const std::string text = inputFormatOf(filter)->surplusWarning(input); !text.empty())
        postWarning(filter, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT, text);
}

void finishFrame(GstClVideoFilter *filter, const Geometry &in, GstBuffer *input, GstBuffer *output)
{
    warnOfSurplus(filter, input);
    const DebayerState &state = stateOf(filter);
    const RawOptions &raw = state.applied.raw;
    if (raw.keepsSize() || state.missedCrop)
        return;
    const Rect source{in.picture.x, in.picture.y, state.output.width * raw.binning,
                      state.output.height * raw.binning};
    const Rect crop = raw.cropped(state.frame);
    const Rect described{source.x - crop.x, source.y - crop.y, state.frame.width,
                         state.frame.height};
    moveMetas(input, output,
              {{source, state.output}, {0, 0, in.width, in.height}, state.output, described});
}

void addStats(GstClVideoFilter *filter, GstStructure *stats)
{
    const debayer::InUse inUse = stateOf(filter).controls->inUse();
    gst_structure_set(stats, "stride", G_TYPE_UINT, static_cast<guint>(inUse.stride), nullptr);
    for (const auto &[name, number] : {std::pair{"gain-red", inUse.gains[debayer::kRed]},
                                       {"gain-blue", inUse.gains[debayer::kBlue]},
                                       {"level", inUse.level},
                                       {"clipped", inUse.clipped},
                                       {"exposure-factor", inUse.exposureFactor},
                                       {"digital-gain", inUse.digitalGain}})
        gst_structure_set(stats, name, G_TYPE_DOUBLE, number, nullptr);
    if (stateOf(filter).wanted.tuning) {
        gst_structure_set(stats, "color-temperature", G_TYPE_DOUBLE,
                          inUse.temperature.value_or(tuning::kDefaultTemperature), nullptr);
    }
}

} // namespace

static void gst_cl_debayer_class_init(GstClDebayerClass *klass)
{
    GObjectClass *object = G_OBJECT_CLASS(klass);
    object->set_property = setProperty;
    object->get_property = getProperty;
    object->finalize = finalize;
    installDebayerProperties(object);

    gst_element_class_set_static_metadata(
        GST_ELEMENT_CLASS(klass), "Bayer demosaicer", "Filter/Converter/Video",
        "Corrects raw Bayer and mono frames, and demosaics them to RGB or YUV, with OpenCL or "
        "SIMD. The number in an input format's name is the bits in a sample. With le or be, as in "
        "12le, each sample is a 16-bit word. 10m and 12m are MIPI CSI-2 packed, 10p and 12p are "
        "GenICam's, and 12sp is GigE Vision 12Packed",
        kElementAuthor);

    GstClVideoConverterClass &converter = klass->parent;
    converter.other_caps = otherCaps;
    converter.choose_scaled_output = chooseOutput;
    converter.finish_frame = finishFrame;

    GstClVideoFilterClass &filter = converter.parent;
    const Ref<GstCaps> input(
        gst_caps_merge(BayerFormat::bayerCaps().release(), BayerFormat::greyCaps().release()));
    gst_clvideo_filter_class_add_pads(&filter, input.get(), debayerOutputCaps().get());
    filter.describe = describeOutput;
    filter.describe_input = describeInput;
    filter.create_operation = createOperation;
    filter.update_caps_settings = updateCapsSettings;
    filter.begin_caps = beginCaps;
    filter.prepare_input = prepareInput;
    filter.add_stats = addStats;
    filter.parent.start = start;
    filter.parent.stop = stop;
    filter.parent.transform_meta = transformMeta;
}

static void gst_cl_debayer_init(GstClDebayer *self)
{
    self->state = new DebayerState();
    gst_base_transform_set_qos_enabled(GST_BASE_TRANSFORM(self), TRUE);
}
