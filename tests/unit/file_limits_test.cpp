// SPDX-License-Identifier: LGPL-2.1-or-later
// No input may keep a reader busy for long, or fill an error message.
#include "elements/cltensor/tensor_caps.h"
#include "files/document.h"
#include "files/excerpt.h"
#include "files/opencv_storage.h"
#include "support/folder.h"
#include "support/random.h"
#include "support/texts.h"
#include "tuning/tuning_file.h"

#include <glib.h>

#include <fstream>

namespace clvideo::test {
namespace {

template <typename Read>
testing::AssertionResult refuses(const Read &read, const std::string &text,
                                 const std::string &cause)
try {
    read(text);
    return testing::AssertionFailure() << "no error about " << cause;
} catch (const std::exception &error) {
    // There is room for a key, a line's number and a sentence.
    const size_t longest = files::kLongestQuote + 30 + files::kLongestSentence;
    const std::string message = error.what();
    if (message.size() <= longest && message.find(cause) != message.npos)
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << message.size() << " bytes: " << message.substr(0, 500);
}

TEST(FileLimits, YamlThatTakesQuadraticTimeIsRefused)
{
    std::string directives;
    for (int index = 0; index < 1000; index++)
        directives += "%TAG !t" + std::to_string(index) + "! x\n";
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"%YAML 1.1\n" + directives + "---\na: 1", "%TAG"},
        {"%TAG ! " + repeated("x", 9000) + "\n---\n[" + repeated("!a 1,", 1000) + "]", "%TAG"},
        {"a: b" + repeated(" ", 9000) + repeated("c ", 1000), "in a row"},
        {"a: |\n b" + repeated("\n", 9000) + repeated(" c\n", 1000), "in a row"},
        {repeated("[a,", 100'000), "levels deep"},
        {repeated("{a: ", 100'000), "levels deep"},
        {repeated("- ", 100) + "a", "levels deep"},
        {"a: &a [1, 1]\nb: [*a, *a]", "alias"}};
    for (const auto &[text, cause] : cases) {
        EXPECT_TRUE(refuses(files::parseYaml, text, cause));
        EXPECT_TRUE(refuses(files::parseYaml, asUtf16(text), cause));
    }
}

TEST(FileLimits, OrdinaryDirectivesAndCommentsAreRead)
{
    const std::string text = "%YAML 1.1\n%TAG ! tag:example.org,2024:\n---\n" +
                             repeated("# ------\n\n", 10'000) + "a: &unused !number 7\n";
    EXPECT_EQ(files::parseYaml(text).at("a").number(), 7);
}

TEST(FileLimits, ATuningFileMayBeUtf8OrUtf16WithAnyLineEnds)
{
    const Folder folder;
    const auto load = [&](const std::string &bytes) {
        std::ofstream(folder / "file", std::ios::binary) << bytes;
        return tuning::loadTuning(folder / "file");
    };
    for (const char *end : {"\n", "\r\n", "\r"}) {
        std::string text;
        for (const char *line : {"# A comment", "%YAML 1.1", "---",
                                 "algorithms:", "  - BlackLevel:", "      blackLevel: 4096"})
            text += line + std::string(end);
        for (const std::string &saved :
             {text, "\xef\xbb\xbf" + text, asUtf16(text), asUtf16(text, true)})
            EXPECT_EQ(load(saved).blackLevel, 4096);
        EXPECT_TRUE(refuses(load, asUtf16(text + "      - ["), "line 7"));
    }
}

TEST(FileLimits, XmlIsLimitedAndQuotedInPieces)
{
    const std::string name = repeated("a", 100'000);
    EXPECT_TRUE(refuses(files::parseOpenCvStorage, "<" + name + "></b>", "not valid XML"));
    EXPECT_TRUE(refuses(files::parseOpenCvStorage, "<a>&" + name + ";</a>", "not valid XML"));
    EXPECT_TRUE(refuses(files::parseOpenCvStorage, repeated("<" + name + ">", 65), "levels deep"));
    EXPECT_TRUE(refuses(files::parseOpenCvStorage, "<a" + repeated(" b=''", 20'000) + "/>",
                        "10000 attributes"));
}

TEST(FileLimits, AnErrorQuotesOnlyAPieceOfAValue)
{
    const std::string zeros = repeated("0", 100'000);
    EXPECT_TRUE(refuses(tuning::parseTuning,
                        "algorithms: [BlackLevel: {blackLevel: -1." + zeros + "}]",
                        "must be from 0 to 65535"));
    EXPECT_TRUE(refuses(tuning::parseTuning, "algorithms: []\nversion: 9." + zeros, "newer"));
    const auto firstNumber = [](const std::string &text) {
        return files::parseYaml(text).children.at(0).number();
    };
    EXPECT_TRUE(refuses(firstNumber, "? k" + zeros + "\n: x", "on line 2 is not a number"));
    EXPECT_TRUE(refuses(parseTensorType, zeros, "is not float32"));
    EXPECT_TRUE(refuses(parseTensorDimensions, zeros, "are empty"));
    EXPECT_TRUE(refuses(parseTensorDimensions, zeros + "5:5:5", "are neither"));
}

TEST(FileLimits, AnEmptyListInATensorsCapsIsRefusedWithACause)
{
    const auto choose = [](const std::string &text) {
        chooseTensorCaps(Ref<GstCaps>(gst_caps_from_string(text.c_str())).get(), {}, {8, 8});
    };
    EXPECT_TRUE(refuses(choose, "other/tensors,types={}", "is empty"));
    EXPECT_TRUE(refuses(choose, "other/tensors,dimensions={}", "is empty"));
}

TEST(FileLimits, AnExcerptKeepsBothEndsAndWholeCharacters)
{
    Random random;
    const std::array<std::string, 4> letters = {"a", "\u00e9", "\u20ac", "\U0001f600"};
    for (std::string middle; middle.size() < 300; middle += random.pick(letters)) {
        const std::string text = "<" + middle + ">";
        const std::string piece = files::excerpt(text);
        EXPECT_EQ(piece == text, text.size() <= files::kLongestQuote);
        EXPECT_LE(piece.size(), files::kLongestQuote);
        EXPECT_TRUE(piece.front() == '<' && piece.back() == '>') << piece;
        EXPECT_TRUE(g_utf8_validate(piece.c_str(), -1, nullptr)) << piece;
    }
}

} // namespace
} // namespace clvideo::test
