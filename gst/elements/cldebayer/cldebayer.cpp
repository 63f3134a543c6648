// SPDX-License-Identifier: LGPL-2.1-or-later
// cldebayer: makes a finished picture from a sensor's raw frames. See docs/cldebayer.md.
#include "base/filter.h"
#include "base/log.h"
#include "base/scale_properties.h"
#include "caps/caps_forms.h"
#include "caps/size_fixation.h"
#include "caps/video_caps.h"
#include "caps/video_format.h"
#include "debayer/demosaicer.h"
#include "elements/cldebayer/debayer_caps.h"
#include "elements/cldebayer/debayer_properties.h"
#include "elements/elements.h"
#include "tuning/remarks.h"
#include "tuning/tuning_file.h"

namespace clvideo {
namespace {

// Under the same caps, nothing else can differ.
bool needSameKernels(const debayer::Parameters &first, const debayer::Parameters &second)
{
    const auto fields = [](const debayer::Parameters &each) {
        return std::tie(each.in, each.method, each.mono, each.binning, each.correctsDefects,
                        each.tuning, each.scales);
    };
    return fields(first) == fields(second);
}

std::string tooSmallText(int binning)
{
    return "The picture, after any crop, is smaller than one square of binning=" +
           std::to_string(binning);
}

struct Demosaicing final : Configuration {
    RawOptions raw;
    Rect frame; // This is the input, as its caps describe it.
    Geometry output;
    debayer::Parameters parameters;
    bool hasHadOwnSize = false; // Under these caps, the output has had the picture's own size.

    std::optional<PictureMove> moveOf(const Geometry &geometry) const override
    {
        const Rect stored{0, 0, geometry.width, geometry.height};
        if (raw.leavesNothingOf(frame))
            return PictureMove{{}, stored, output.picture, frame};
        const Transform transform =
            static_cast<const debayer::Demosaicer &>(*operation).transform(geometry, output);
        if (raw.keepsSize() && transform.keepsSize() && transform.destination == output.picture)
            return std::nullopt;
        const Rect crop = raw.cropped(frame);
        const Rect &picture = geometry.picture;
        return PictureMove{PictureMap(transform),
                           stored,
                           output.picture,
                           {picture.x - crop.x, picture.y - crop.y, frame.width, frame.height}};
    }
};

class Debayer final : public Filter {
public:
    explicit Debayer(GstElement *element) : Filter(element, Purpose::Viewing) {}

    static void initClass(GstElementClass *klass);

    Ref<GstCaps> otherCaps(GstPadDirection direction, GstCaps *caps) const override;
    Ref<GstCaps> chooseOutput(GstCaps *in, GstCaps *choices) override;
    std::unique_ptr<Configuration> configure(const Link &link) const override;
    std::unique_ptr<BufferFormat> describeInput(const GstCaps *caps) const override;
    Renewal inspect(const Configuration &current, GstBuffer *input) override;
    Ref<GstBuffer> finish(const FinishedFrame &frame, Ref<GstBuffer> output) override;
    bool start() override;
    void stop() override { tuningFile_.stop(); }
    void addStats(GstStructure *stats) const override;

private:
    std::string loadTuning(const std::string &path);
    Rect pictureSize(const Rect &frame) const;
    void remarkOnNewTuning();

    Latched<DebayerSettings> settings_{core().latch()};
    FileProperty tuningFile_{[this](const std::string &path) { return loadTuning(path); }};
    const std::shared_ptr<debayer::Controls> controls_ = std::make_shared<debayer::Controls>();

    // What the streaming thread has seen since the element started.
    struct History {
        Rect chosenFor; // The output caps were chosen for a picture of this size.
        bool sizeIsFixed = false;
        MissedCropWarning missedCrop;
        bool tooSmall = false;
        std::shared_ptr<const tuning::Tuning> remarkedOn;
        // These are the last buffer's size, and the format and the size that it should have had.
        std::tuple<gsize, const debayer::RawFormat *, gsize> checked;
    } seen_;
};

void Debayer::initClass(GstElementClass *klass)
{
    gst_element_class_set_static_metadata(
        klass, "Bayer demosaicer", "Filter/Converter/Video",
        "Corrects raw Bayer and mono frames, and demosaics them to RGB or YUV, with OpenCL or "
        "SIMD. The number in an input format's name is the bits in a sample. With le or be, as in "
        "12le, each sample is a 16-bit word. 10m and 12m are MIPI CSI-2 packed, 10p and 12p are "
        "GenICam's, and 12sp is GigE Vision 12Packed",
        kElementAuthor);
    const Ref<GstCaps> input(
        gst_caps_merge(BayerFormat::bayerCaps().release(), BayerFormat::greyCaps().release()));
    addPads(klass, input, debayerOutputCaps());

    addDebayerProperties(propertiesOf(klass, &Debayer::settings_));
    installProperty(
        klass,
        g_param_spec_string("tuning-file", "Tuning file",
                            "The sensor's calibration, from libcamera or clvideo-doctor calibrate",
                            "", kAnyState),
        [](GObject *element, GValue *value) {
            setValue(value, of<Debayer>(element).tuningFile_.path());
        },
        [](GObject *element, const GValue *value) {
            const std::string failure =
                of<Debayer>(element).tuningFile_.set(valueAs<std::string>(value));
            if (!failure.empty())
                throw BadSetting(failure + ". The old tuning stays in use");
        });
}

std::string Debayer::loadTuning(const std::string &path)
try {
    const auto loaded =
        path.empty() ? nullptr : std::make_shared<const tuning::Tuning>(tuning::loadTuning(path));
    settings_.edit([&](DebayerSettings &settings) { settings.tuning = loaded; });
    return {};
} catch (const std::runtime_error &error) {
    return error.what();
}

bool Debayer::start()
{
    controls_->setInUse({});
    seen_ = {};
    return tuningFile_.start(element());
}

Ref<GstCaps> Debayer::otherCaps(GstPadDirection direction, GstCaps *caps) const
{
    const DebayerSettings settings = settings_.held();
    return mapEveryForm(direction, caps, [&](const GstCaps *plain) {
        if (direction == GST_PAD_SINK)
            return debayerOutputsFor(plain, settings);
        const Ref<GstCaps> offer(gst_pad_peer_query_caps(transform()->sinkpad, nullptr));
        return debayerInputsFor(plain, settings, offer.get(), settings.forcesMono);
    });
}

// Settings that leave nothing of the frame keep the size as it is, as far as the frame allows.
Rect Debayer::pictureSize(const Rect &frame) const
{
    const Rect size = settings_->outputFor(frame.width, frame.height);
    if (seen_.chosenFor.empty() || !settings_->leavesNothingOf(frame))
        return size;
    return size.empty() ? seen_.chosenFor : intersection(size, seen_.chosenFor);
}

Ref<GstCaps> Debayer::chooseOutput(GstCaps *in, GstCaps *choices)
{
    const BayerFormat input(plainForm(in).get(), *settings_);
    const Rect size = pictureSize(input.whole());
    if (size.empty())
        throw std::invalid_argument(tooSmallText(settings_->binning));

    // Some elements rank the formats otherwise if they are offered any size, so downstream is first
    // asked about the picture's own.
    const Ref<GstCaps> ours = capsAcross(*this, GST_PAD_SINK, in);
    const Ref<GstCaps> unscaled(
        gst_pad_peer_query_caps(transform()->srcpad, unscaledOf(ours.get(), in, size).get()));
    const bool scales = gst_caps_is_empty(unscaled.get());
    CLVIDEO_LOG(Negotiation, "%s: downstream %s the picture's own size of %dx%d",
                GST_OBJECT_NAME(element()), scales ? "refuses" : "takes", size.width, size.height);

    const debayer::RawFormat *mono = settings_->isMono(input) ? &input.raw() : nullptr;
    Ref<GstCaps> out = chooseAmongForms(in, scales ? choices : unscaled.get(),
                                        [&](const GstCaps *plainIn, const GstCaps *plain) {
                                            return chooseDebayerOutput(plainIn, plain, size, mono);
                                        });
    if (!gst_caps_is_empty(out.get())) {
        seen_.chosenFor = size;
        seen_.sizeIsFixed = hasOnlySize(choices, shapeOf(out.get()).whole());
    }
    return out;
}

std::unique_ptr<BufferFormat> Debayer::describeInput(const GstCaps *caps) const
{
    return std::make_unique<BayerFormat>(caps, *settings_);
}

std::unique_ptr<Configuration> Debayer::configure(const Link &link) const
{
    const auto *previous = static_cast<const Demosaicing *>(link.previous);
    auto next = std::make_unique<Demosaicing>();
    const Rect frame = next->frame = shapeOf(link.in).whole();
    const Rect size = next->output.picture = shapeOf(link.out).whole();
    next->output.width = size.width;
    next->output.height = size.height;
    RawOptions toRead = next->raw = *settings_;
    // The operation makes its black from an area that needs no scaling, if the frame has one.
    const bool blank = toRead.leavesNothingOf(frame);
    if (blank) {
        if (std::min(frame.width, frame.height) < toRead.binning)
            toRead.binning = 1;
        toRead.crop = {0, 0, size.width * toRead.binning, size.height * toRead.binning};
    }
    const BayerFormat input(link.in, toRead);
    const VideoFormat output(link.out);
    next->in = std::make_unique<BayerFormat>(input);
    next->out = std::make_unique<VideoFormat>(output);

    debayer::Parameters &parameters = next->parameters;
    parameters.in = &input.raw();
    parameters.pattern = input.label().pattern;
    parameters.method = settings_->method;
    parameters.mono = settings_->isMono(input);
    parameters.binning = toRead.binning;
    parameters.correctsDefects = settings_->correctsDefects;
    parameters.tuning = settings_->tuning;
    parameters.out = output.type(Access::Write);
    if (!output.pixels().hasChroma()) {
        requireFullRange(link.out);
        parameters.out.colorimetry = {Matrix::Bt601, true};
    }
    const Rect picture = toRead.outputFor(frame.width, frame.height);
    // Raw caps seldom name a pixel aspect ratio. Downstream's then counts, if it has taken the
    // picture at its own size.
    next->hasHadOwnSize = picture == size || (previous && previous->hasHadOwnSize);
    const bool named =
        gst_structure_has_field(gst_caps_get_structure(link.in, 0), "pixel-aspect-ratio");
    const Framing framing{std::nullopt,
                          {},
                          Fit::Borders,
                          shapeOf(next->hasHadOwnSize && !named ? link.out : link.in).aspect,
                          shapeOf(link.out).aspect};
    // The kernels that scale are kept, because a pan that has needed them once soon will again.
    parameters.scales =
        (previous && previous->parameters.scales) ||
        !(framing.transform(picture, size.width, size.height) == Transform{size, size});

    auto demosaicer = link.previousOperation<debayer::Demosaicer>();
    if (!previous || !needSameKernels(previous->parameters, parameters))
        demosaicer = std::make_shared<debayer::Demosaicer>(parameters, controls_);
    next->operation = demosaicer;
    next->activate = [this, demosaicer, framing, blank] {
        demosaicer->setFraming(framing);
        controls_->edit([&](debayer::Settings &settings) {
            settings = *settings_;
            settings.blank = blank;
        });
    };
    return next;
}

Filter::Renewal Debayer::inspect(const Configuration &current, GstBuffer * /*input*/)
{
    const Rect &frame = static_cast<const Demosaicing &>(current).frame;
    const bool misses = settings_->cropMisses(frame);
    seen_.missedCrop.update(element(), misses ? settings_->crop : std::nullopt, frame);
    const bool tooSmall = !misses && settings_->leavesNothingOf(frame);
    if (!std::exchange(seen_.tooSmall, tooSmall) && tooSmall)
        postBadSetting(element(), tooSmallText(settings_->binning) + ", so the output is black");
    remarkOnNewTuning();
    return {!seen_.sizeIsFixed && !(pictureSize(frame) == seen_.chosenFor)};
}

// This waits for a frame, because properties that are set after the file can make up for it.
void Debayer::remarkOnNewTuning()
{
    const auto &tuning = settings_->tuning;
    if (std::exchange(seen_.remarkedOn, tuning) == tuning || !tuning)
        return;
    const auto [risks, details] = remarksOn(*tuning, settings_->chosen.blackLevel);
    const std::string file = " the tuning file \"" + tuning->path + "\". ";
    if (!risks.empty())
        postBadSetting(element(), "Check" + file + risks);
    if (details.empty())
        return;
    // gst-launch shows only the debug string of such a message.
    const std::string text = "Using" + file + details;
    gst_element_message_full(element(), GST_MESSAGE_INFO, GST_LIBRARY_ERROR,
                             GST_LIBRARY_ERROR_SETTINGS, g_utf8_make_valid(text.c_str(), -1),
                             g_utf8_make_valid(text.c_str(), -1), "clvideo", "", 0);
}

Ref<GstBuffer> Debayer::finish(const FinishedFrame &frame, Ref<GstBuffer> output)
{
    const auto &format = static_cast<const BayerFormat &>(*frame.configuration.in);
    const std::tuple sizes(gst_buffer_get_size(frame.input), &format.raw(), format.size());
    if (std::exchange(seen_.checked, sizes) == sizes)
        return output;
    if (const std::string text = format.surplusWarning(frame.input); !text.empty())
        postWarning(element(), GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT, text);
    return output;
}

void Debayer::addStats(GstStructure *stats) const
{
    const DebayerSettings settings = settings_.latest();
    debayer::InUse inUse = controls_->inUse();
    if (inUse.stride == 0) // There has been no frame.
        inUse.gains = settings.gains;
    gst_structure_set(stats, "stride", G_TYPE_UINT, static_cast<guint>(inUse.stride), nullptr);
    for (const auto &[name, number] : {std::pair{"gain-red", inUse.gains[debayer::kRed]},
                                       {"gain-blue", inUse.gains[debayer::kBlue]},
                                       {"level", inUse.level},
                                       {"clipped", inUse.clipped},
                                       {"exposure-factor", inUse.exposureFactor},
                                       {"digital-gain", inUse.digitalGain}})
        gst_structure_set(stats, name, G_TYPE_DOUBLE, number, nullptr);
    if (settings.tuning) {
        gst_structure_set(stats, "color-temperature", G_TYPE_DOUBLE,
                          inUse.temperature.value_or(tuning::kDefaultTemperature), nullptr);
    }
}

} // namespace
} // namespace clvideo

GType gst_cl_debayer_get_type()
{
    return clvideo::filterType<clvideo::Debayer>("GstClDebayer");
}
