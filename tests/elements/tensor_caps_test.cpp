// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests cover how cltensor negotiates NNStreamer's caps.
#include "support/fixture.h"
#include "support/tensors.h"

#include <thread>

namespace clvideo::test {
namespace {

class TensorCaps : public ElementTest {
protected:
    static std::string field(const Harness &harness, const char *name)
    {
        const Ref<GstCaps> caps(gst_caps_from_string(harness.outputCaps().c_str()));
        return gst_structure_get_string(gst_caps_get_structure(caps.get(), 0), name);
    }

    // Returns the dimensions and the type, as in "64:48:3:1 float32".
    static std::string shapeOf(const Harness &harness)
    {
        return field(harness, "dimensions") + " " + field(harness, "types");
    }

    std::string negotiated(const std::string &properties, const std::string &downstream) const
    {
        return shapeOf(Harness("cltensor backend=cpu " + properties, caps, downstream));
    }

    std::vector<uint8_t> bytes(const std::string &properties, const std::string &downstream) const
    {
        Harness harness("cltensor backend=cpu " + properties, caps, downstream);
        return Mapping(harness.process(again(in)).get()).bytes();
    }

    // Returns the errors for a stream that the element does not accept.
    std::vector<std::string> errorsFor(const std::string &properties, const std::string &downstream)
    {
        Harness harness("cltensor backend=cpu " + properties, caps, downstream);
        for (int frame = 0; frame < 2; frame++)
            EXPECT_EQ(harness.push(again(in)), GST_FLOW_NOT_NEGOTIATED);
        EXPECT_EQ(harness.warnings(), std::vector<std::string>());
        return harness.errors();
    }

    const std::string caps = videoCaps("NV12", 64, 48);
    const Ref<GstBuffer> in = noise(caps);
};

TEST_F(TensorCaps, AreNnstreamersAndKeepTheTimes)
{
    Harness harness("cltensor backend=cpu", caps, "ANY");
    const Ref<GstCaps> expected(
        gst_caps_from_string("other/tensors,format=static,num_tensors=1,types=(string)float32,"
                             "dimensions=(string)64:48:3:1,framerate=30/1"));
    const Ref<GstCaps> made(gst_caps_from_string(harness.outputCaps().c_str()));
    EXPECT_TRUE(gst_caps_is_strictly_equal(made.get(), expected.get())) << harness.outputCaps();
    GST_BUFFER_PTS(in.get()) = 1234;
    const Ref<GstBuffer> out = harness.process(again(in));
    EXPECT_EQ(GST_BUFFER_PTS(out.get()), 1234U);
    EXPECT_EQ(gst_buffer_get_size(out.get()), 64U * 48 * 3 * 4);
    EXPECT_FALSE(gst_base_transform_is_qos_enabled(GST_BASE_TRANSFORM(harness.element())));
}

TEST_F(TensorCaps, FollowThePropertiesAndThenTheInput)
{
    EXPECT_EQ(negotiated("width=20 height=10 layout=nhwc type=int8", "ANY"), "3:20:10:1 int8");
    EXPECT_EQ(negotiated("width=20 channels=gray", kTensorCaps), "20:48:1:1 float32");
    EXPECT_EQ(negotiated("channels=gray layout=nhwc", "ANY"), "1:64:48:1 float32");
    EXPECT_EQ(negotiated("crop=\"<4,4,30,20>\" video-direction=90r", "ANY"), "20:30:3:1 float32");
}

TEST_F(TensorCaps, FollowDownstreamInItsOwnSpelling)
{
    const std::vector<uint8_t> expected = bytes("width=20 height=10 layout=nhwc type=uint8", "ANY");
    for (const std::string dimensions :
         {"3:20:10:1", "3:20:10", "3:20:10:1:1:1:1:1", "3:20:10:1:0:0:0:0", "3:20:10:0",
          " 3 : 20 : 10 :", "3:20:10:1:1:1:1:1:1:1:1:1:1:1:1:1"}) {
        EXPECT_EQ(negotiated("", tensorCaps(dimensions, "UINT8")), dimensions + " UINT8");
        EXPECT_TRUE(bytes("", tensorCaps(dimensions, " uint8")) == expected) << dimensions;
    }
    for (const char *dimensions : {"20:10", "20:10:1:1", "1:20:10:1"}) {
        EXPECT_TRUE(bytes("", tensorCaps(dimensions)) ==
                    bytes("width=20 height=10 channels=gray", "ANY"))
            << dimensions;
    }
    EXPECT_TRUE(bytes("channels=bgr width=20", tensorCaps("20:10:3")) ==
                bytes("channels=bgr width=20 height=10", "ANY"));
}

TEST_F(TensorCaps, LetThePropertiesDecideBetweenTwoReadings)
{
    EXPECT_TRUE(bytes("", tensorCaps("3:8:3:1")) == bytes("width=3 height=8", "ANY"));
    const std::vector<uint8_t> interleaved = bytes("width=8 height=3 layout=nhwc", "ANY");
    EXPECT_TRUE(bytes("layout=nhwc", tensorCaps("3:8:3:1")) == interleaved);
    EXPECT_TRUE(bytes("width=8", tensorCaps("3:8:3:1")) == interleaved);
    EXPECT_FALSE(bytes("", tensorCaps("3:8:3:1")) == interleaved);
}

TEST_F(TensorCaps, TakeTheFirstChoiceThatCanBeMade)
{
    const std::string lists = "other/tensors,types=(string){int32,int8,float32},"
                              "dimensions=(string){\"8:8:4\",\"3:8:8\",\"9:9:3\"}";
    EXPECT_EQ(negotiated("", lists), "3:8:8 int8");
    EXPECT_EQ(negotiated("layout=nchw type=float32", lists), "9:9:3 float32");
    // This is what tensor_filter offers.
    EXPECT_EQ(negotiated("",
                         "other/tensor,dimension=(string)3:8:8:1,type=uint8,framerate=[0/1,99/1];"
                         "other/tensors,format=static,num_tensors=1,types=uint8,"
                         "dimensions=(string)3:8:8:1,framerate=[0/1,99/1];"
                         "other/tensors,format=flexible,framerate=[0/1,99/1]"),
              "3:8:8:1 uint8");
}

TEST_F(TensorCaps, LinkOnlyToOneStaticTensorAtTheInputsRate)
{
    EXPECT_TRUE(links("cltensor", caps, "other/tensors,num_tensors=[1,16],framerate=30/1"));
    EXPECT_FALSE(links("cltensor", caps, "other/tensors,framerate=25/1"));
    EXPECT_FALSE(links("cltensor", caps, "other/tensors,num_tensors=2"));
    EXPECT_FALSE(links("cltensor", caps, "other/tensors,format=flexible"));
    EXPECT_FALSE(links("cltensor", caps, caps));
}

TEST_F(TensorCaps, AContradictionNamesTheProperty)
{
    for (const char *property : {"width=21", "height=11", "layout=nchw", "channels=gray",
                                 "type=float32", "width=5 type=int8"}) {
        EXPECT_TRUE(oneMessage(errorsFor(property, tensorCaps("3:20:10:1", "uint8")),
                               {"3:20:10:1", std::string("contradicts ") + property}));
    }
    EXPECT_TRUE(oneMessage(errorsFor("channels=rgb", tensorCaps("20:10")), {"channels=rgb"}));
}

TEST_F(TensorCaps, WhatCannotBeMadeNamesTheCause)
{
    for (const auto &[dimensions, cause] : {std::pair{"8:8:3:2", "batch"},
                                            {"8:8:4:1", "1 or 3 channels"},
                                            {"8:8:3:1,4:4", "several tensors"},
                                            {"8:0:3", "a 0 before"},
                                            {"0:0", "empty"},
                                            {"8:-8:3", "whole numbers"},
                                            {"16385:2:3", "16384"},
                                            {"99999999999999999999999:2:3", "16384"},
                                            {"16384:16384:3", "2 GiB"}})
        EXPECT_TRUE(oneMessage(errorsFor("", tensorCaps(dimensions)), {dimensions, cause}));
    EXPECT_TRUE(oneMessage(errorsFor("", tensorCaps("8:8:3", "int32")), {"int32", "float16"}));
    EXPECT_TRUE(oneMessage(errorsFor("", "other/tensors,dimensions=5"), {"dimensions=(string)"}));
    EXPECT_TRUE(oneMessage(errorsFor("width=16384 height=10923", "ANY"), {"2147549184", "2 GiB"}));
}

TEST_F(TensorCaps, ChangeWhilePlaying)
{
    Harness harness("cltensor backend=cpu", caps, "ANY");
    harness.process(again(in));
    std::string properties;
    // A new order of channels, and the last layout, leave the caps as they are.
    for (const auto &[name, value, shape] :
         {std::tuple{"crop", "\"<0,0,40,20>\"", "40:20:3:1 float32"},
          {"width", "3", "3:20:3:1 float32"},
          {"channels", "bgr", "3:20:3:1 float32"},
          {"type", "float16", "3:20:3:1 float16"},
          {"height", "3", "3:3:3:1 float16"},
          {"layout", "nhwc", "3:3:3:1 float16"}}) {
        harness.set(name, Ref<gchar>(g_shell_unquote(value, nullptr)).get());
        properties += std::string(" ") + name + "=" + value;
        EXPECT_TRUE(Mapping(harness.process(again(in)).get()).bytes() == bytes(properties, "ANY"))
            << properties;
        EXPECT_EQ(shapeOf(harness), shape);
    }
}

TEST_F(TensorCaps, AChangeThatDownstreamRefusesNamesTheProperty)
{
    Harness harness("cltensor backend=cpu", caps, tensorCaps("20:10:3:1"));
    harness.process(again(in));
    harness.set("width", "21");
    EXPECT_EQ(harness.push(again(in)), GST_FLOW_NOT_NEGOTIATED);
    EXPECT_TRUE(oneMessage(harness.errors(), {"contradicts width=21"}));
    harness.set("width", "0");
    EXPECT_EQ(gst_buffer_get_size(harness.process(again(in)).get()), 20U * 10 * 3 * 4);
}

TEST_F(TensorCaps, AgreeWithEveryBufferWhileAnotherThreadChangesThem)
{
    Harness harness("cltensor backend=cpu width=3 height=3", caps, "ANY");
    std::atomic<bool> done{false};
    std::thread changer([&] {
        for (int round = 0; !done; round++) {
            g_object_set(harness.element(), "width", 3 + round % 2, "layout", round / 2 % 2, "type",
                         round / 4 % 2, nullptr);
            std::this_thread::yield();
        }
    });
    for (int frame = 0; frame < 300; frame++) {
        EXPECT_EQ(harness.push(again(in)), GST_FLOW_OK);
        if (const Ref<GstBuffer> out = harness.pull()) {
            const gsize width = field(harness, "dimensions").find('4') == std::string::npos ? 3 : 4;
            EXPECT_EQ(gst_buffer_get_size(out.get()),
                      width * 9 * (field(harness, "types") == "float32" ? 4 : 2));
        }
    }
    done = true;
    changer.join();
    EXPECT_EQ(harness.stats()["frames-cpu"], 300U);
}

} // namespace
} // namespace clvideo::test
