// SPDX-License-Identifier: LGPL-2.1-or-later
// The CPU leaves out the rows of border that a recycled buffer still has.
#include "support/fixture.h"

#include <map>

namespace clvideo::test {
namespace {

struct Letterbox {
    const char *name;
    const char *element;
    std::string caps;
};

std::string square(const char *format)
{
    return videoCaps(format, 64, 64, ",pixel-aspect-ratio=1/1");
}

class Borders : public ElementTest, public testing::WithParamInterface<Letterbox> {
protected:
    Harness start() const
    {
        return {GetParam().element + std::string(" backend=cpu"), in, GetParam().caps};
    }

    const std::string in = videoCaps("NV12", 128, 56);
};

TEST_P(Borders, AreRightWhateverHappenedToTheBuffer)
{
    Harness harness = start();
    std::map<std::string, std::string> settings;
    std::vector<Ref<GstBuffer>> held(2);
    guint64 framesOnDevice = 0;
    for (int frame = 0; frame < 150 && !HasFailure(); frame++) {
        const int event = random.between(0, 11);
        if (event == 0)
            settings["background-color"] = std::to_string(0xff000000 + random.between(0, 0xffffff));
        else if (event == 1)
            settings["crop"] = "<0,0,128," + std::to_string(random.between(30, 56)) + ">";
        else if (event == 2 && g_str_has_prefix(GetParam().element, "cltensor"))
            settings["mean"] = "<0.5,0." + std::to_string(random.between(1, 9)) + ",0.5>";
        const bool onDevice = frame >= 130 && frame % 3 == 0;
        framesOnDevice += onDevice ? 1 : 0;
        harness.set("backend", onDevice ? "opencl" : "cpu");

        Harness fresh = start();
        for (const auto &[name, value] : settings) {
            harness.set(name.c_str(), value);
            fresh.set(name.c_str(), value);
        }
        const Ref<GstBuffer> picture = noise(in);
        Ref<GstBuffer> out = harness.process(again(picture));
        EXPECT_TRUE(Mapping(out.get()).bytes() ==
                    Mapping(fresh.process(again(picture)).get()).bytes())
            << "frame " << frame;
        if (event == 3)
            gst_buffer_memset(out.get(), 0, 7, gst_buffer_get_size(out.get()));
        held[random.between(0, 1)] = std::move(out);
    }
    EXPECT_EQ(harness.stats()["frames-opencl"], framesOnDevice);
}

// Only a write that breaks GStreamer's rules can show this.
TEST_P(Borders, AreNotWrittenTwice)
{
    Harness harness = start();
    const auto changeFirstByte = [&](GstMapFlags flags) {
        const Ref<GstBuffer> out = harness.process(noise(in));
        return Mapping(out.get(), flags).data()[0]++;
    };
    const uint8_t border = changeFirstByte(GST_MAP_READWRITE);
    EXPECT_EQ(changeFirstByte(GST_MAP_READ), border);
    EXPECT_NE(changeFirstByte(GST_MAP_READ), border);
}

INSTANTIATE_TEST_SUITE_P(Of, Borders,
                         testing::Values(Letterbox{"Tensor", "cltensor width=64 height=64", "ANY"},
                                         Letterbox{"I420", "clconvertscale", square("I420")},
                                         Letterbox{"BGRx", "clconvertscale", square("BGRx")}),
                         [](const auto &each) { return each.param.name; });

} // namespace
} // namespace clvideo::test
