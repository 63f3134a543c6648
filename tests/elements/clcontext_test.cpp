// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests check which choice of device takes priority for an element.
#include "support/fixture.h"

namespace clvideo::test {
namespace {

constexpr const char *kType = "gst.clvideo.context";

// The tests name devices that do not exist, so that the message shows which choice was used.
class ClContext : public ElementTest {
protected:
    static std::string chain(const std::string &middle)
    {
        return " videotestsrc ! " + videoCaps("UYVY", 64, 48) + " ! " + middle + " ! fakesink ";
    }

    static std::string converter(const std::string &name)
    {
        return " clyuv2rgb backend=offload name=" + name + " ";
    }

    // Plays until each converter has found its device, or has found that there is none.
    static void play(const Pipeline &pipeline)
    {
        gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);
        for (const char *name : {"a", "b"})
            until([&] { return !pipeline.element(name) || pipeline.stats(name).settled(); });
        gst_element_set_state(pipeline.get(), GST_STATE_NULL);
    }

    static std::string choiceOf(const Pipeline &pipeline, const char *name)
    {
        const Stats stats = pipeline.stats(name);
        if (stats["frames-opencl"] > 0)
            return "a real device";
        const std::string reason = stats.text("reason");
        const size_t start = reason.find('"') + 1;
        return reason.substr(start, reason.find('"', start) - start);
    }

    static std::string choiceIn(const std::string &description)
    {
        const Pipeline pipeline(description);
        play(pipeline);
        return choiceOf(pipeline, "a");
    }

    static Ref<GstContext> contextFor(const char *device)
    {
        Ref<GstContext> context(gst_context_new(kType, FALSE));
        gst_structure_set(gst_context_writable_structure(context.get()), "device", G_TYPE_STRING,
                          device, nullptr);
        return context;
    }
};

TEST_F(ClContext, PassesAnyCapsThrough)
{
    Harness harness("clcontext cache-dir=somewhere", "application/x-anything", "ANY");
    const Ref<GstBuffer> in = noise(10);
    EXPECT_EQ(harness.process(again(in)), in);
    EXPECT_EQ(driver().platformQueries, 0);
}

TEST_F(ClContext, ChoicesRankFromTheElementOutwards)
{
    const std::string a = converter("a");
    EXPECT_EQ(choiceIn(chain(a)), "a real device");

    const Variable environment("GST_CLVIDEO_DEVICE", "from-env");
    EXPECT_EQ(choiceIn(chain(a)), "from-env");
    EXPECT_EQ(choiceIn(chain("clcontext !" + a)), "from-env");

    const std::string apart = chain("clcontext device=apart");
    EXPECT_EQ(choiceIn(apart + chain(a)), "apart");
    EXPECT_EQ(choiceIn(apart + chain("clcontext device=before ! queue !" + a)), "before");
    EXPECT_EQ(choiceIn(apart + chain("clcontext device=far ! identity ! identity !" + a +
                                     "! identity ! clcontext device=near")),
              "near");
    EXPECT_EQ(choiceIn(chain("clcontext device=far ! identity ! ( clcontext device=inner ) ! (" +
                             a + ")")),
              "inner");
    EXPECT_EQ(choiceIn(chain("clcontext device=before !" + a + "device=own")), "own");
}

TEST_F(ClContext, BranchesKeepTheirOwnChoice)
{
    const Pipeline pipeline(chain("clcontext device=left !" + converter("a")) +
                            chain("clcontext device=right !" + converter("b")));
    for (int run = 0; run < 2; run++) {
        play(pipeline);
        EXPECT_EQ(choiceOf(pipeline, "a"), "left");
        EXPECT_EQ(choiceOf(pipeline, "b"), "right");
    }
}

TEST_F(ClContext, AnElementsOwnDeviceBindsNoOther)
{
    EXPECT_EQ(
        choiceIn(chain(converter("b") + "device=own !" + converter("c")) + chain(converter("a"))),
        "a real device");
}

TEST_F(ClContext, TheApplicationOutranksClcontext)
{
    const Pipeline first(chain("clcontext device=first !" + converter("a")));
    play(first);
    const Ref<GstContext> announced(gst_element_get_context(first.get(), kType));
    ASSERT_NE(announced, nullptr);

    const Pipeline second(chain("clcontext device=second !" + converter("a")) +
                          chain(converter("b") + "device=own"));
    gst_element_set_context(second.get(), announced.get());
    play(second);
    EXPECT_EQ(choiceOf(second, "a"), "first");
    EXPECT_EQ(choiceOf(second, "b"), "own");

    gst_element_set_context(first.get(), contextFor("by-hand").get());
    play(first);
    EXPECT_EQ(choiceOf(first, "a"), "by-hand");
}

TEST_F(ClContext, AnElementThatMovesFollowsItsNewPipeline)
{
    const Pipeline first(chain("clcontext device=first") + "( name=moving " +
                         chain(converter("a")) + ")");
    const Pipeline second(chain("clcontext device=second"));
    play(first);
    const Ref<GstElement> moving = first.element("moving");
    gst_bin_remove(GST_BIN(first.get()), moving.get());
    gst_bin_add(GST_BIN(second.get()), moving.get());
    play(second);
    EXPECT_EQ(choiceOf(second, "a"), "second");
}

TEST_F(ClContext, TheApplicationMayAnswerOnTheBus)
{
    const Pipeline pipeline(chain("clcontext device=before !" + converter("a")));
    const Ref<GstContext> context = contextFor("asked");
    const auto answer = [](GstBus *, GstMessage *message, gpointer data) {
        if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_NEED_CONTEXT)
            gst_element_set_context(GST_ELEMENT(message->src), static_cast<GstContext *>(data));
        return GST_BUS_PASS;
    };
    gst_bus_set_sync_handler(Ref<GstBus>(gst_element_get_bus(pipeline.get())).get(), answer,
                             context.get(), nullptr);
    play(pipeline);
    EXPECT_EQ(choiceOf(pipeline, "a"), "asked");
}

TEST_F(ClContext, ElementsOnOneDeviceShareProgramsAndUploads)
{
    const Variable strategy("GST_CLVIDEO_MEMORY", "discrete");
    const std::string caps = videoCaps("UYVY", 128, 48);
    Harness owner("clyuv2rgb backend=opencl", caps, "video/x-raw");
    Harness other("clyuv2rgb backend=opencl", caps, "video/x-raw");
    const Ref<GstBuffer> in = pooledCopy(owner, noise(caps));
    for (Harness *harness : {&other, &owner})
        EXPECT_EQ(
            conversionError(in, caps, harness->process(again(in)), videoCaps("BGRx", 128, 48)), "");
    EXPECT_EQ(owner.stats()["uploads"], 1U);
    EXPECT_EQ(other.stats()["uploads"], 0U);
    EXPECT_LE(driver().builds, 1);

    // Another memory strategy uses another context, so the frame goes through the host.
    const Variable otherStrategy("GST_CLVIDEO_MEMORY", "shared");
    Harness stranger("clyuv2rgb backend=opencl", caps, "video/x-raw");
    EXPECT_EQ(conversionError(in, caps, stranger.process(again(in)), videoCaps("BGRx", 128, 48)),
              "");
    EXPECT_EQ(stranger.stats()["host-copies"], 1U);
}

} // namespace
} // namespace clvideo::test
