// SPDX-License-Identifier: LGPL-2.1-or-later
// Templates load in the same way on every backend, so these tests use only the CPU.
#include "support/fixture.h"
#include "support/folder.h"
#include "support/matches.h"

#include <fstream>
#include <sys/stat.h>
#include <unistd.h>

namespace clvideo::test {
namespace {

using reference::Matches;

// The files in tests/data/templates show this 12x8 picture. See the README there.
constexpr int kWidth = 12;
constexpr int kHeight = 8;
uint8_t greyAt(int x, int y)
{
    return x < 4 ? 34 : y < 3 ? 221 : 119;
}

std::string dataFile(const std::string &name)
{
    return std::string(g_getenv("CLVIDEO_TEST_DATA")) + "/templates/" + name;
}

class TemplateFiles : public ElementTest {
protected:
    TemplateFiles()
    {
        const Mapping bytes(frame.get(), GST_MAP_WRITE);
        for (int at = 0; at < 3 * kWidth * kHeight; at++)
            bytes.image(caps).row(0, 9 + at / 3 / kWidth)[3 * 20 + at % (3 * kWidth)] =
                greyAt(at / 3 % kWidth, at / 3 / kWidth);
    }

    void set(const char *property, const std::string &text) const { harness.set(property, text); }

    std::string copy(const std::string &from, const std::string &name, gsize most = G_MAXSIZE) const
    {
        gchar *bytes = nullptr;
        gsize size = 0;
        EXPECT_TRUE(g_file_get_contents(dataFile(from).c_str(), &bytes, &size, nullptr));
        std::ofstream(folder / name, std::ios::binary)
            .write(Ref<gchar>(bytes).get(), static_cast<gssize>(std::min(size, most)));
        return folder / name;
    }

    const std::string caps = videoCaps("RGB", 48, 32);
    const Ref<GstBuffer> frame = noise(caps);
    const Folder folder;
    Harness harness{"cltemplatematch backend=cpu method=mismatch tolerance=6 threshold=0", caps,
                    caps};
    const Matches found = {{0, 20, 9, 0}};
};

TEST_F(TemplateFiles, FilesAsPeopleSaveThemWork)
{
    for (const char *name : {"palette.png", "grey.png", "deep.png", "interlaced.png", "holes.png",
                             "progressive.jpg", "turned.jpg", "plain.bmp"}) {
        set("template", dataFile(name));
        EXPECT_EQ(search(harness, frame), found) << name;
    }
    EXPECT_TRUE(harness.warnings().empty());
}

// A cut that loses no pixel, such as one in a footer, need not be refused.
TEST_F(TemplateFiles, NoFileThatIsCutShortGivesAWrongPicture)
{
    const auto load = [&](const std::string &path) {
        set("template", path);
        GstSample *sample = nullptr;
        g_signal_emit_by_name(harness.element(), "get-template", path.c_str(), &sample);
        const Ref<GstSample> owned(sample);
        EXPECT_EQ(harness.warnings().size(), sample ? 0U : 1U);
        return sample ? Mapping(gst_sample_get_buffer(sample)).bytes() : std::vector<uint8_t>();
    };
    for (const char *name : {"interlaced.png", "progressive.jpg", "turned.jpg", "thumbnail.jpg",
                             "plain.bmp", "runs.bmp", "os2.bmp", "downwards.bmp", "plain.gif",
                             "plain.tif", "plain.tga", "plain.pgm", "plain.ico", "plain.ani"}) {
        const std::vector<uint8_t> whole = load(dataFile(name));
        // Not every build of gdk-pixbuf reads the rarer formats.
        if (whole.empty() && !g_str_has_suffix(name, "g") && !g_str_has_suffix(name, "bmp"))
            continue;
        ASSERT_EQ(search(harness, frame), found) << name;
        struct stat file {};
        ASSERT_EQ(stat(dataFile(name).c_str(), &file), 0);
        for (off_t size = file.st_size - 1; size > 0; size -= random.between(1, 9)) {
            const std::vector<uint8_t> part = load(copy(name, name, size));
            if (!part.empty() && part != whole) {
                ADD_FAILURE() << name << " is accepted with " << size << " bytes";
                break;
            }
        }
    }
    // gdk-pixbuf makes a picture of a GIF that has at least one whole block of data.
    EXPECT_TRUE(load(copy("noise.gif", "cut.gif", 600)).empty());
    EXPECT_EQ(load(dataFile("noise.gif")).empty(), load(dataFile("plain.gif")).empty());
    set("template", copy("plain.bmp", "cut.bmp", 100));
    EXPECT_TRUE(oneMessage(harness.warnings(), {"cut.bmp", "cut short"}));
}

TEST_F(TemplateFiles, NamesDoNotMatter)
{
    for (const char *name : {"SHOUT.PNG", "my café (1).png", "png.jpg", "none"}) {
        set("template", copy("grey.png", name));
        harness.process(again(frame));
        EXPECT_EQ(takeReport(harness).entries().at(0).name(), folder / name);
    }
    set("template", copy("grey.png", "caf\xe9.png"));
    EXPECT_EQ(search(harness, frame), found);

    set("templates", "<\"" + folder / "my café (1).png" + "\"," + folder / "none" + ">");
    EXPECT_EQ(search(harness, frame), (Matches{found[0], {1, 20, 9, 0}}));
    EXPECT_TRUE(harness.warnings().empty());
}

TEST_F(TemplateFiles, OneThatFailsIsNamedAndTheOthersKeepTheirIndex)
{
    ASSERT_EQ(mkfifo((folder / "fifo.png").c_str(), 0600), 0);
    ASSERT_EQ(symlink("fifo.png", (folder / "link.png").c_str()), 0);
    const std::vector<std::pair<std::string, std::string>> failures = {
        {folder / "missing.png", "No such file"},
        {folder.path(), "directory"},
        {folder / "fifo.png", "not a regular file"},
        {folder / "link.png", "not a regular file"},
        {"/dev/null", "not a regular file"},
        {copy("grey.png", "empty.png", 0), ""},
        {copy("deep.png", "cut.png", 60), ""},
        {dataFile("README.md"), "format"},
        {dataFile("clear.png"), "transparent"},
        {dataFile("wide.png"), "1025x1"},
        // This file has a header and no pixels.
        {dataFile("huge.png"), "30000x30000"},
    };
    for (const auto &[file, why] : failures) {
        set("templates", "<\"" + file + "\",\"" + dataFile("grey.png") + "\">");
        EXPECT_TRUE(oneMessage(harness.warnings(), {file, why}));
        EXPECT_EQ(search(harness, frame), (Matches{{1, 20, 9, 0}}));
    }
    EXPECT_EQ(harness.stats()["frames-cpu"], failures.size());
}

TEST_F(TemplateFiles, AWarningFromBeforeThereWasABusIsPostedAtTheStart)
{
    const Pipeline pipeline("videotestsrc num-buffers=2 ! cltemplatematch backend=cpu "
                            "template=missing.png ! fakesink");
    Messages messages{Ref<GstBus>(gst_element_get_bus(pipeline.get()))};
    gst_element_set_state(pipeline.get(), GST_STATE_PAUSED);
    EXPECT_EQ(gst_element_get_state(pipeline.get(), nullptr, nullptr, GST_CLOCK_TIME_NONE),
              GST_STATE_CHANGE_SUCCESS);
    EXPECT_TRUE(oneMessage(messages.take(GST_MESSAGE_WARNING), {"missing.png"}));
}

TEST_F(TemplateFiles, TheSixtyFifthIsRefused)
{
    std::string list = "<\"" + dataFile("grey.png") + "\"";
    for (int count = 1; count < 64; count++)
        list += ",\"" + dataFile("grey.png") + "\"";
    set("templates", list + ">");
    EXPECT_FALSE(addTemplate(harness.element(), "more", frame.get(), caps));
    EXPECT_TRUE(oneMessage(harness.warnings(), {"more", "64"}));
    set("templates", list + ",more.png>");
    EXPECT_TRUE(oneMessage(harness.warnings(), {"65", "64"}));
    EXPECT_EQ(search(harness, frame).size(), 64U);
}

TEST_F(TemplateFiles, BadSamplesAreRefused)
{
    const auto refused = [&](const std::string &sampleCaps, const std::string &why) {
        EXPECT_FALSE(addTemplate(harness.element(), "bad", frame.get(), sampleCaps));
        EXPECT_TRUE(oneMessage(harness.warnings(), {"bad", why}));
    };
    refused(videoCaps("RGB", 480, 320), "4608 bytes");
    refused(videoCaps("GRAY8", 1025, 1), "1024");
    refused(videoCaps("RGB16", 4, 4), "RGB16");
    for (const char *format : {"GBR", "A420", "AYUV", "NV12_64Z32"})
        refused(videoCaps(format, 4, 4), format);
    refused("image/png", "format");
    refused("video/x-raw,width=[1,9]", "fixed");
}

} // namespace
} // namespace clvideo::test
