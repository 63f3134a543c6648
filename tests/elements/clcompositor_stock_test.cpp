// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests run one story with clcompositor and with the stock compositor. Both must give the
// same caps, events, timestamps and pixels. The pictures are neither scaled nor converted.
#include "support/fixture.h"
#include "support/mixer.h"
#include "support/texts.h"

namespace clvideo::test {
namespace {

using Lines = std::vector<std::string>;

std::string textOf(const GstCaps *caps)
{
    GstVideoInfo info;
    gst_video_info_from_caps(&info, caps);
    return (testing::Message() << info.finfo->name << " " << info.width << "x" << info.height
                               << " at " << info.fps_n << "/" << info.fps_d << ", pixels "
                               << info.par_n << "/" << info.par_d)
        .GetString();
}

std::string textOf(GstBuffer *frame)
{
    const Mapping bytes(frame);
    const Ref<gchar> sum(g_compute_checksum_for_data(G_CHECKSUM_MD5, bytes.data(), bytes.size()));
    return (testing::Message() << "frame " << GST_BUFFER_PTS(frame) << "+"
                               << GST_BUFFER_DURATION(frame) << " " << sum.get())
        .GetString();
}

// Returns a source whose frames all differ. It is linked to the mixer's next pad.
std::string source(int frames, int rate = 10, const std::string &more = "")
{
    return " videotestsrc pattern=zone-plate kx2=20 kt=9 " +
           (frames < 0 ? "" : "num-buffers=" + std::to_string(frames)) + " " + more +
           " ! video/x-raw,format=I420,width=32,height=16,framerate=" + std::to_string(rate) +
           "/1 ! mixer.";
}

// A Story is a pipeline that writes down what leaves its mixer.
class Story : public Pipeline {
public:
    // The text starts with the mixer's properties. A caps filter named "out" follows the mixer.
    Story(const std::string &factory, const std::string &text)
        : Pipeline(factory + " name=mixer " + text +
                   " mixer. ! capsfilter name=out ! fakesink name=sink")
    {
        gst_pad_add_probe(
            Ref<GstPad>(gst_element_get_static_pad(element("sink").get(), "sink")).get(),
            static_cast<GstPadProbeType>(GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM),
            [](GstPad *, GstPadProbeInfo *info, gpointer self) {
                static_cast<Story *>(self)->note(*info);
                return GST_PAD_PROBE_OK;
            },
            this, nullptr);
    }
    ~Story() { gst_element_set_state(get(), GST_STATE_NULL); }

    void limit(const char *caps) const
    {
        gst_util_set_object_arg(G_OBJECT(element("out").get()), "caps", caps);
    }

    void settle(GstState state) const
    {
        gst_element_set_state(get(), state);
        ASSERT_EQ(gst_element_get_state(get(), nullptr, nullptr, GST_CLOCK_TIME_NONE),
                  GST_STATE_CHANGE_SUCCESS);
    }

    void seek(double rate, GstClockTime start, GstClockTime stop,
              int flags = GST_SEEK_FLAG_FLUSH) const
    {
        ASSERT_TRUE(gst_element_seek(get(), rate, GST_FORMAT_TIME, static_cast<GstSeekFlags>(flags),
                                     GST_SEEK_TYPE_SET, start, GST_SEEK_TYPE_SET, stop));
    }

    void playUntil(GstMessageType end) const
    {
        gst_element_set_state(get(), GST_STATE_PLAYING);
        const Ref<GstMessage> message(gst_bus_timed_pop_filtered(
            Ref<GstBus>(gst_element_get_bus(get())).get(), GST_CLOCK_TIME_NONE,
            static_cast<GstMessageType>(end | GST_MESSAGE_ERROR | GST_MESSAGE_WARNING)));
        ASSERT_EQ(GST_MESSAGE_TYPE(message.get()), end);
    }

    Ref<GstPad> pad(const char *name) const
    {
        return Ref<GstPad>(gst_element_get_static_pad(element("mixer").get(), name));
    }

    Lines lines;
    std::atomic<int> frames{0};

private:
    void note(GstPadProbeInfo &info)
    {
        if (info.type & GST_PAD_PROBE_TYPE_BUFFER) {
            lines.push_back(textOf(GST_PAD_PROBE_INFO_BUFFER(&info)));
            frames++;
            return;
        }
        GstEvent *event = GST_PAD_PROBE_INFO_EVENT(&info);
        GstCaps *caps = nullptr;
        const GstSegment *segment = nullptr;
        if (GST_EVENT_TYPE(event) == GST_EVENT_CAPS) {
            gst_event_parse_caps(event, &caps);
            lines.push_back(textOf(caps));
        } else if (GST_EVENT_TYPE(event) == GST_EVENT_SEGMENT) {
            gst_event_parse_segment(event, &segment);
            lines.push_back((testing::Message()
                             << "segment " << segment->start << " to " << segment->stop << " at "
                             << segment->rate << " from " << segment->base)
                                .GetString());
        } else {
            lines.emplace_back(GST_EVENT_TYPE_NAME(event));
        }
    }
};

class AsStock : public ElementTest {
protected:
    // Returns the lines, which are the same for both.
    static Lines compare(const std::function<Lines(const std::string &factory)> &tell)
    {
        Lines ours = tell("clcompositor backend=cpu");
        EXPECT_EQ(ours, tell("compositor"));
        return ours;
    }

    static void expectFrames(const std::string &text, int frames,
                             const std::function<void(Story &)> &script = {})
    {
        SCOPED_TRACE(text);
        compare([&](const std::string &factory) {
            Story story(factory, text);
            if (script)
                script(story);
            story.playUntil(GST_MESSAGE_EOS);
            story.settle(GST_STATE_NULL);
            EXPECT_EQ(story.frames, frames);
            return story.lines;
        });
    }

    const std::string apart = "sink_1::xpos=24 sink_1::ypos=8";
    const std::string caps = videoCaps("I420", 32, 16);
};

TEST_F(AsStock, PropertiesHaveTheSameNumbersAndDefaults)
{
    const auto describe = [](gpointer object, std::initializer_list<const char *> names,
                             Lines &lines) {
        for (const char *name : names) {
            GParamSpec *spec = g_object_class_find_property(G_OBJECT_GET_CLASS(object), name);
            ASSERT_NE(spec, nullptr) << name;
            const Ref<gchar> initial(gst_value_serialize(g_param_spec_get_default_value(spec)));
            lines.push_back(name +
                            std::string(spec->flags & GST_PARAM_CONTROLLABLE ? " moves " : " "));
            if (!G_IS_PARAM_SPEC_ENUM(spec)) {
                lines.back() += g_type_name(spec->value_type) + std::string(initial.get());
                continue;
            }
            lines.back() += std::to_string(G_PARAM_SPEC_ENUM(spec)->default_value);
            for (const GEnumValue *each = G_PARAM_SPEC_ENUM(spec)->enum_class->values;
                 each->value_nick; each++)
                lines.push_back(each->value_nick + std::to_string(each->value));
        }
    };
    compare([&](const std::string &factory) {
        Mixer mixer(factory, "video/x-raw");
        const Ref<GstPad> pad = mixer.add("").pad();
        Lines lines;
        describe(mixer.output().element(), {"background"}, lines);
        describe(pad.get(), {"xpos", "ypos", "alpha", "operator", "zorder"}, lines);
#if GST_CHECK_VERSION(1, 20, 0)
        describe(mixer.output().element(),
                 {"max-threads", "zero-size-is-unscaled", "ignore-inactive-pads"}, lines);
        describe(pad.get(), {"width", "height", "sizing-policy"}, lines);
#endif
        return lines;
    });
}

TEST_F(AsStock, PadsGetTheSameNamesAndOrder)
{
    compare([](const std::string &factory) {
        Mixer mixer(factory, "video/x-raw");
        GstElement *element = mixer.output().element();
        Lines lines;
        std::vector<Ref<GstPad>> pads;
        const auto list = [&] {
            for (guint index = 0;
                 index < gst_child_proxy_get_children_count(GST_CHILD_PROXY(element)); index++) {
                const Ref<GstPad> pad(
                    GST_PAD(gst_child_proxy_get_child_by_index(GST_CHILD_PROXY(element), index)));
                guint order = 0;
                g_object_get(pad.get(), "zorder", &order, nullptr);
                lines.push_back(GST_OBJECT_NAME(pad.get()) + (" " + std::to_string(order)));
            }
        };
        for (const char *name : {"sink_%u", "sink_7", "sink_1", "sink_%u"}) {
            pads.emplace_back(gst_element_request_pad(
                element, gst_element_get_pad_template(element, "sink_%u"), name, nullptr));
        }
        list();
        g_object_set(pads[0].get(), "zorder", 9, nullptr);
        gst_element_release_request_pad(element, pads[1].get());
        list();
        return lines;
    });
}

TEST_F(AsStock, TheOutputHasTheSameCaps)
{
    struct Case {
        std::vector<std::pair<std::string, std::string>> inputs;
        std::string out = "video/x-raw";
    };
    const std::string wide = videoCaps("NV12", 40, 20, ",pixel-aspect-ratio=2/1");
    const std::vector<Case> cases = {
        {{{videoCaps("NV12", 64, 48), ""}}},
        {{{videoCaps("YUY2", 64, 48), "xpos=11 ypos=-7"}}},
        {{{videoCaps("BGRA", 64, 48), "width=100 height=30"}}},
        {{{videoCaps("I420", 64, 48), ""}, {videoCaps("BGRx", 16, 64), "xpos=70"}}},
        {{{videoCaps("I420", 64, 48), ""}, {videoCaps("ARGB", 16, 16), ""}}},
        {{{wide, ""}}},
        {{{wide, "width=30"}}, "video/x-raw,pixel-aspect-ratio=3/4"},
        {{{caps, ""}}, "video/x-raw,format=RGB,width=100,height=[1,8]"},
        {{{caps, ""}}, "video/x-raw,format={BGRx,I420},framerate=[40/1,50/1]"},
#if GST_CHECK_VERSION(1, 20, 0)
        {{{caps, "width=90 height=90 sizing-policy=keep-aspect-ratio"}}},
        {{{wide, "xpos=5 width=50 height=9 sizing-policy=keep-aspect-ratio"}}},
        {{{caps, "width=0"}}},
#endif
    };
    for (const Case &each : cases) {
        SCOPED_TRACE(each.inputs.back().first + " " + each.inputs.back().second + " to " +
                     each.out);
        compare([&](const std::string &factory) {
            Mixer mixer(factory, each.out);
            std::vector<Mixer::Input *> inputs;
            for (const auto &[in, properties] : each.inputs)
                inputs.push_back(&mixer.add(in, properties));
            for (size_t index = 0; index < inputs.size(); index++)
                inputs[index]->pushNext(noise(each.inputs[index].first));
            mixer.pull();
            return Lines{textOf(
                Ref<GstCaps>(gst_pad_get_current_caps(mixer.output().get()->sinkpad)).get())};
        });
    }
}

TEST_F(AsStock, PicturesLieAtTheSamePlacesOverTheSameBackgrounds)
{
    for (const char *background : {"checker", "black", "white"}) {
        for (const char *place :
             {"xpos=40", "xpos=7 sink_1::ypos=5", "xpos=-8 sink_1::ypos=-4",
              "zorder=0 sink_0::zorder=1 sink_1::xpos=8", "alpha=0 sink_1::xpos=8"}) {
            expectFrames("background=" + (background + (" sink_1::" + std::string(place))) +
                             source(2) + source(2, 10, "k0=90"),
                         2, [](Story &story) { story.limit("video/x-raw,width=80,height=32"); });
        }
    }
}

TEST_F(AsStock, InputsRunAtTheirOwnRates)
{
    expectFrames(apart + source(10) + source(25, 25), 25);
    expectFrames(apart + source(30, 30) + source(7, 7), 30);
}

TEST_F(AsStock, AnInputThatEndsEarlyLeavesOrStays)
{
    expectFrames(apart + source(3) + source(8), 8);
    const std::string first = " sink_0::repeat-after-eos=true";
    const std::string second = " sink_1::repeat-after-eos=true";
    expectFrames(apart + first + source(3) + source(8), 8);
    expectFrames(apart + second + source(8) + source(3), 8);
    expectFrames(apart + first + source(0) + source(8), 8);
    expectFrames(apart + first + " sink_2::repeat-after-eos=true sink_2::xpos=48" + source(1) +
                     source(8) + source(4),
                 8);
}

TEST_F(AsStock, ARepeatedPictureStaysWhileOthersMove)
{
    compare([&](const std::string &factory) {
        Mixer mixer(factory, videoCaps("I420", 56, 24));
        const Ref<GstBuffer> frame(gst_buffer_new_allocate(nullptr, videoInfo(caps).size, nullptr));
        gst_buffer_memset(frame.get(), 0, 99, videoInfo(caps).size);
        Mixer::Input &input = mixer.add(caps, "repeat-after-eos=true");
        Mixer::Input &other = mixer.add(caps, "xpos=24 ypos=8");
        Lines lines{textOf(mixer.mix({frame.get(), frame.get()}).get())};
        gst_harness_push_event(input.get(), gst_event_new_eos());
        other.setPad("xpos=8");
        for (int count = 0; count < 3; count++)
            lines.push_back(textOf(mixer.mix({nullptr, frame.get()}).get()));
        return lines;
    });
}

TEST_F(AsStock, SeeksReachEveryInput)
{
    const std::string text = apart + source(-1) + source(-1, 5);
    for (const double rate : {1.0, 2.0, -1.0}) {
        expectFrames(text, 1 + 10, [&](Story &story) {
            story.settle(GST_STATE_PAUSED);
            story.seek(rate, GST_SECOND, 2 * GST_SECOND);
        });
    }
}

TEST_F(AsStock, ASegmentLoops)
{
    compare([&](const std::string &factory) {
        Story story(factory, apart + source(-1) + source(-1));
        story.settle(GST_STATE_PAUSED);
        story.seek(1, 0, GST_SECOND, GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_SEGMENT);
        story.playUntil(GST_MESSAGE_SEGMENT_DONE);
        // The sources say that they are done while their last frames are still on their way.
        until([&] { return story.frames == 1 + 10; });
        story.seek(1, 0, GST_SECOND, GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_SEGMENT);
        story.playUntil(GST_MESSAGE_SEGMENT_DONE);
        until([&] { return story.frames == 1 + 20; });
        story.settle(GST_STATE_NULL);
        // The next seek may overtake the events at a segment's end.
        Lines lines;
        std::copy_if(
            story.lines.begin(), story.lines.end(), std::back_inserter(lines),
            [](const std::string &line) { return line != "eos" && line != "segment-done"; });
        return lines;
    });
}

TEST_F(AsStock, APipelinePlaysAgainWithMorePadsOrFewer)
{
    expectFrames(apart + source(4) + source(4), 4 * 4, [&](Story &story) {
        story.playUntil(GST_MESSAGE_EOS);
        story.settle(GST_STATE_NULL);
        story.playUntil(GST_MESSAGE_EOS);
        story.settle(GST_STATE_READY);

        GstElement *third = gst_parse_bin_from_description(
            replaced(source(4, 10, "k0=50"), "mixer.", "identity").c_str(), TRUE, nullptr);
        gst_bin_add(GST_BIN(story.get()), third);
        ASSERT_TRUE(gst_element_link(third, story.element("mixer").get()));
        story.playUntil(GST_MESSAGE_EOS);
        story.settle(GST_STATE_NULL);

        const Ref<GstPad> own(gst_element_get_static_pad(third, "src"));
        gst_element_release_request_pad(story.element("mixer").get(),
                                        Ref<GstPad>(gst_pad_get_peer(own.get())).get());
        gst_bin_remove(GST_BIN(story.get()), third);
    });
}

TEST_F(AsStock, AnOffsetDelaysAnInput)
{
    expectFrames(apart + source(5) + source(5), 10, [](Story &story) {
        gst_pad_set_offset(story.pad("sink_1").get(), GST_SECOND / 2);
    });
}

TEST_F(AsStock, TheOutputStartsAtZeroOrWithTheFirstBuffer)
{
    const std::string late = source(3, 10, "timestamp-offset=400000000");
    expectFrames(late, 7);
    expectFrames("start-time-selection=first" + late, 3);
    expectFrames("start-time-selection=set start-time=500000000" + late, 2);
}

TEST_F(AsStock, TheDurationIsTheLongestOrUnknown)
{
    for (const int frames : {30, -1}) {
        const Lines lines = compare([&](const std::string &factory) {
            const Story story(factory, source(20) + source(frames) + source(10));
            story.settle(GST_STATE_PAUSED);
            gint64 duration = 0;
            gst_element_query_duration(story.get(), GST_FORMAT_TIME, &duration);
            return Lines{std::to_string(duration)};
        });
        EXPECT_EQ(lines, Lines{frames < 0 ? "-1" : "3000000000"});
    }
}

TEST_F(AsStock, BuffersOutsideTheSegmentAreLeftOutAndGapsShowTheBackground)
{
    const std::array frames = {noise(caps), noise(caps), noise(caps)};
    compare([&](const std::string &factory) {
        Mixer mixer(factory, caps);
        Mixer::Input &input = mixer.add(caps);
        GstSegment segment;
        gst_segment_init(&segment, GST_FORMAT_TIME);
        segment.start = GST_SECOND;
        gst_harness_push_event(input.get(), gst_event_new_segment(&segment));
        input.nextFrame = 29;
        input.pushNext(again(frames[0]));
        input.pushNext(again(frames[1]));
        gst_harness_push_event(input.get(),
                               gst_event_new_gap(31 * GST_SECOND / 30, 2 * GST_SECOND / 30));
        input.nextFrame = 33;
        input.pushNext(again(frames[2]));
        Lines lines;
        for (int count = 0; count < 4; count++)
            lines.push_back(textOf(mixer.pull().get()));
        return lines;
    });
}

TEST_F(AsStock, ASilentCameraDoesNotStopALiveWall)
{
    const std::array frames = {noise(caps), noise(caps)};
    const Lines lines = compare([&](const std::string &factory) {
        Mixer mixer(factory, videoCaps("I420", 64, 16), true);
        Mixer::Input &steady = mixer.add(caps);
        mixer.add(caps, "xpos=32");
        Lines own{textOf(mixer.mix({frames[0].get(), frames[1].get()}).get())};
        const Ref<GstObject> clock(GST_OBJECT(gst_harness_get_testclock(steady.get())));
        for (int count = 1; count < 4; count++) {
            steady.pushNext(again(frames[count % 2]));
            // Only the deadline can release this frame.
            gst_test_clock_set_time(GST_TEST_CLOCK(clock.get()), (count + 1) * GST_SECOND / 30 + 1);
            until([&] {
                if (GstClockID due =
                        gst_test_clock_process_next_clock_id(GST_TEST_CLOCK(clock.get())))
                    gst_clock_id_unref(due);
                return gst_harness_buffers_in_queue(mixer.output().get()) > 0;
            });
            own.push_back(textOf(mixer.pull().get()));
        }
        return own;
    });
    EXPECT_EQ(lines.size(), 4U);
}

#if GST_CHECK_VERSION(1, 18, 0)
TEST_F(AsStock, TheSignalShowsEachSampleAndMayMoveIt)
{
    expectFrames("emit-signals=true sink_0::xpos=8" + source(4), 4, [](Story &story) {
        story.limit("video/x-raw,width=64,height=16");
        const auto selected = +[](GstAggregator *mixer, GstSegment *, GstClockTime time,
                                  GstClockTime, GstClockTime, GstStructure *, Story *own) {
            const Ref<GstPad> pad = own->pad("sink_0");
            const Ref<GstSample> sample(
                gst_aggregator_peek_next_sample(mixer, GST_AGGREGATOR_PAD(pad.get())));
            own->lines.push_back("saw " + textOf(gst_sample_get_buffer(sample.get())));
            g_object_set(pad.get(), "xpos", static_cast<int>(time / (GST_SECOND / 40)), nullptr);
        };
        g_signal_connect(story.element("mixer").get(), "samples-selected", G_CALLBACK(selected),
                         &story);
    });
}
#endif

} // namespace
} // namespace clvideo::test
