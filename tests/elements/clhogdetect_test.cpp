// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/fixture.h"
#include "support/hog_models.h"

#include <fstream>

namespace clvideo::test {
namespace {

using reference::ScoredWindow;
using Windows = std::vector<ScoredWindow>;

constexpr int kWidth = 120;
constexpr int kHeight = 88;

class HogDetect : public PathTest {
protected:
    HogDetect() { settings.model = save("a.yml", 24, 32); }

    // Writes a random model to a file in the folder, and returns the model.
    std::shared_ptr<hog::Model> save(const std::string &name, int width, int height, int bins = 9)
    {
        hog::Model shape;
        shape.width = width;
        shape.height = height;
        shape.bins = bins;
        std::shared_ptr<hog::Model> model = withRandomWeights(shape, random);
        std::ofstream(folder / name) << modelText(*model, g_str_has_suffix(name.c_str(), ".xml"));
        return model;
    }

    std::string element(const std::string &properties = "") const
    {
        return on("clhogdetect threshold=-100 model=" + folder / "a.yml" + " " + properties);
    }

    // The element must list every window with the right score. Under the overlap rule, it must then
    // keep the right ones of that list.
    void expectRight(Harness &harness)
    {
        g_object_set(harness.element(), "max-overlap", 1.0, "max-detections", 0, nullptr);
        const Windows all = detect(harness, frame);
        const Windows expected =
            reference::scoreWindows(Mapping(frame.get()).image(caps), "NV12", settings);
        ASSERT_EQ(all.size(), expected.size());
        const double tolerance = reference::scoreTolerance(*settings.model);
        for (const ScoredWindow &window : expected) {
            ASSERT_TRUE(std::any_of(all.begin(), all.end(), [&](const ScoredWindow &found) {
                return found.box == window.box && std::abs(found.score - window.score) < tolerance;
            }));
        }

        g_object_set(harness.element(), "max-overlap", 0.65, "max-detections", 5, nullptr);
        const Windows best = detect(harness, frame);
        const Windows kept = reference::withoutOverlaps(all, 0.65);
        ASSERT_EQ(best.size(), std::min<size_t>(kept.size(), 5));
        for (size_t index = 0; index < best.size(); index++)
            EXPECT_EQ(best[index].box, kept[index].box);
    }

    const Folder folder;
    hog::DetectorSettings settings;
    const std::string caps = videoCaps("NV12", kWidth, kHeight);
    const Ref<GstBuffer> frame = noise(caps);
};

TEST_P(HogDetect, ChangesWhilePlayingApplyAtOnceAndCompileNothing)
{
    settings.scaleStep = 1.3;
    Harness harness(element("scale-step=1.3"), caps, caps);
    expectRight(harness);
    const int builds = driver().builds;

    g_object_set(harness.element(), "min-height", settings.minHeight = 24, "max-height",
                 settings.maxHeight = 60, "padding", settings.padding = 3, nullptr);
    expectRight(harness);
    settings.region = Rect{20, -5, 70, 80};
    harness.set("region", "<20,-5,70,80>");
    expectRight(harness);
    settings.model = save("b.xml", 32, 16, 5);
    harness.set("model", folder / "b.xml");
    expectRight(harness);

    const Windows best = detect(harness, frame);
    g_object_set(harness.element(), "threshold", best.at(1).score, nullptr);
    EXPECT_EQ(detect(harness, frame).size(), 2U);
    EXPECT_EQ(driver().builds, builds);
    EXPECT_TRUE(harness.warnings().empty());
    expectFrames(harness, 10);
}

TEST_P(HogDetect, EachDetectionIsInTheMessageTheMetasAndThePixels)
{
    Harness harness(element("label=tool max-detections=3"), caps, caps);
    GST_BUFFER_PTS(frame.get()) = GST_SECOND;
    const Ref<GstBuffer> out = harness.process(again(frame));
    const Ref<GstStructure> message = takeDetections(harness);
    for (const char *name : {"timestamp", "running-time", "stream-time"})
        EXPECT_EQ(g_value_get_uint64(gst_structure_get_value(message.get(), name)), GST_SECOND);
    EXPECT_TRUE(g_value_get_boolean(gst_structure_get_value(message.get(), "truncated")));

    const Windows windows = windowsOf(message.get());
    ASSERT_EQ(windows.size(), 3U);
    const Mapping pixels(out.get());
    std::vector<uint8_t> corners;
    for (int id = 0; id < 3; id++) {
        GstVideoRegionOfInterestMeta *meta =
            gst_buffer_get_video_region_of_interest_meta_id(out.get(), id);
        ASSERT_NE(meta, nullptr);
        const Rect &box = windows[id].box;
        EXPECT_STREQ(g_quark_to_string(meta->roi_type), "tool");
        EXPECT_EQ(std::tuple(meta->x, meta->y, meta->w, meta->h),
                  (std::tuple<guint, guint, guint, guint>(box.x, box.y, box.width, box.height)));
        const GstStructure *parameter =
            gst_video_region_of_interest_meta_get_param(meta, "detection");
        EXPECT_STREQ(gst_structure_get_string(parameter, "label"), "tool");
        EXPECT_EQ(windowOf(parameter).score, windows[id].score);
        corners.push_back(pixels.data()[box.y * kWidth + box.x]);
        corners.push_back(pixels.data()[(box.y + box.height - 1) * kWidth + box.x + box.width - 1]);
    }
    EXPECT_EQ(corners, std::vector(6, corners.front()));

    harness.set("display", "false");
    const Ref<GstBuffer> plain = harness.process(again(frame));
    EXPECT_EQ(gst_buffer_peek_memory(plain.get(), 0), gst_buffer_peek_memory(frame.get(), 0));
    EXPECT_NE(gst_buffer_get_video_region_of_interest_meta_id(plain.get(), 2), nullptr);
    expectFrames(harness, 2);
}

TEST_P(HogDetect, ASearchWithNoWindowStillPostsItsMessage)
{
    Harness harness(on("clhogdetect"), caps, caps);
    EXPECT_TRUE(detect(harness, frame).empty());
    EXPECT_TRUE(harness.warnings().empty());
    harness.set("max-height", "100");
    for (int round = 0; round < 2; round++)
        EXPECT_TRUE(detect(harness, frame).empty());
    EXPECT_TRUE(oneMessage(harness.warnings(), {"max-height is 100", "128"}));

    g_object_set(harness.element(), "min-height", 10, "threshold", -100.0, "max-detections", 1,
                 "padding", 0, "max-height", 64, nullptr);
    EXPECT_EQ(detect(harness, frame).at(0).box.height, 64);
    EXPECT_TRUE(oneMessage(harness.warnings(), {"min-height", "64"}));
    expectFrames(harness, 4);
}

TEST_P(HogDetect, ARegionThatHoldsNoWindowIsAWarning)
{
    const std::string large = videoCaps("GRAY8", 96, 160);
    Harness harness(on("clhogdetect region=<0,0,50,50>"), large, large);
    EXPECT_TRUE(
        detect(harness, Ref<GstBuffer>(gst_buffer_new_wrapped(g_malloc0(15360), 15360))).empty());
    EXPECT_TRUE(oneMessage(harness.warnings(), {"no window fits", "96x160", "region"}));
}

TEST_P(HogDetect, ARegionThatMissesTheFrameIsOneWarning)
{
    // The lower frame holds a window only because min-height enlarges it.
    for (const int height : {160, 80}) {
        const std::string grey = videoCaps("GRAY8", 96, height);
        Harness harness(on("clhogdetect min-height=80 region=<200,0,96,160>"), grey, grey);
        for (int count = 0; count < 2; count++)
            EXPECT_TRUE(detect(harness, noise(grey)).empty());
        EXPECT_TRUE(oneMessage(harness.warnings(), {"no window fits", "region"})) << height;
    }
}

TEST_P(HogDetect, ABadModelWhilePlayingIsAWarningAndTheOldOneStays)
{
    Harness harness(element(), caps, caps);
    const double score = detect(harness, frame).at(0).score;
    harness.set("model", folder / "none.yml");
    EXPECT_TRUE(oneMessage(harness.warnings(), {"none.yml", "No such file", "old model"}));
    EXPECT_EQ(detect(harness, frame).at(0).score, score);
    gchar *name = nullptr;
    g_object_get(harness.element(), "model", &name, nullptr);
    EXPECT_EQ(Ref<gchar>(name).get(), folder / "a.yml");

    // The built-in model's window does not fit in this frame.
    harness.set("model", "");
    EXPECT_TRUE(detect(harness, frame).empty());
    expectFrames(harness, 3);
}

TEST_P(HogDetect, OnlyCandidatesComeBackFromADevice)
{
    Harness harness(element("display=false max-overlap=1 max-detections=10"), caps, caps);
    g_object_set(harness.element(), "threshold", detect(harness, frame).back().score, nullptr);
    driver().resetCounts();
    EXPECT_EQ(detect(harness, pooledCopy(harness, frame)).size(), 10U);
    // The frame has about 1,700 windows.
    EXPECT_LT(driver().bytesToHost, 256U);
    EXPECT_EQ(driver().launches > 0, onDevice());
    EXPECT_LT(driver().launches, 8);
    EXPECT_EQ(harness.stats()["downloads"], 0U);
}

ON_EVERY_PATH(HogDetect);

using HogDetectStart = ElementTest;

TEST_F(HogDetectStart, ABadModelIsAnErrorThatNamesTheFile)
{
    const Folder folder;
    std::ofstream(folder / "notes.txt") << "Not a model\n";
    for (const auto &[file, cause] : {std::pair(folder / "none.xml", "No such file"),
                                      {folder / "notes.txt", "winSize"},
                                      {folder.path(), "directory"}}) {
        const Pipeline pipeline("videotestsrc num-buffers=1 ! clhogdetect model=" + file +
                                " ! fakesink");
        EXPECT_TRUE(oneMessage({pipeline.play()}, {file, cause}));
    }
}

} // namespace
} // namespace clvideo::test
