// SPDX-License-Identifier: LGPL-2.1-or-later
#include "launch_line.h"

#include "base/ref.h"

#include <algorithm>

namespace clvideo::doctor {
namespace {

using Kind = LaunchPart::Kind;

// The groups are a link, the caps that follow it, a setting's name and value, an element, a
// reference, and anything else.
constexpr const char *kToken =
    R"re(([!:])(?:\s*([\w-]+/(?:\\.|[^!])*?)\s*(?=!))?)re"
    R"re(|(\w[\w%:-]*)\s*=\s*("(?:\\.|[^"])*"|'(?:\\.|[^'])*'|(?:\\.|\S)+))re"
    R"re(|(\w[\w-]*)(?![\w%:.-]))re"
    R"re(|((?:\w[\w%:-]*)?\.[\w%:,-]*)(?![^\s!)]))re"
    R"re(|([()]|\w[\w-]*\.\s*\(|(?:\\.|\S)+))re";

// As in gst-launch, an argument's spaces belong to it.
std::string joined(const std::vector<std::string> &words)
{
    std::string text;
    for (const std::string &word : words) {
        bool quoted = false;
        for (const char letter : word) {
            quoted ^= letter == '"' && (!quoted || text.back() != '\\');
            text += letter == ' ' && !quoted && words.size() > 1 ? "\\ " : std::string(1, letter);
        }
        text += ' ';
    }
    return text;
}

std::string withPlainSpaces(std::string text)
{
    for (size_t at = 0; (at = text.find("\\ ", at)) != std::string::npos;)
        text.erase(at, 1);
    return text;
}

bool isQuoted(const std::string &value)
{
    return value.size() >= 2 && (value.front() == '"' || value.front() == '\'') &&
           value.back() == value.front();
}

// A value in quotes means the same in one argument of gst-launch and in a whole description.
std::string quotedIfNeeded(const std::string &value)
{
    std::string plain = withPlainSpaces(value);
    if (isQuoted(value) || (plain == value && value.find(' ') == std::string::npos))
        return plain;
    std::string quoted = "\"";
    for (const char letter : plain)
        quoted += letter == '"' && quoted.back() != '\\' ? "\\\"" : std::string(1, letter);
    return quoted + '"';
}

template <typename Quote>
std::string textOf(const LaunchLine &line, const Quote &quote)
{
    std::string text;
    for (const LaunchPart &part : line) {
        text.append(text.empty() ? "" : " ")
            .append(part.kind == Kind::Link ? part.text : quote(part.text));
        for (const auto &[name, value] : part.settings)
            text.append(" ").append(name).append("=").append(quote(value));
    }
    return text;
}

} // namespace

std::string LaunchPart::valueOf(const std::string &name) const
{
    const auto found = std::find_if(settings.rbegin(), settings.rend(),
                                    [&](const Setting &each) { return each.name == name; });
    if (found == settings.rend())
        return "";
    return isQuoted(found->value) ? found->value.substr(1, found->value.size() - 2) : found->value;
}

LaunchLine splitLaunchLine(const std::vector<std::string> &words)
{
    const std::string text = joined(words);
    const std::unique_ptr<GRegex, decltype(&g_regex_unref)> tokens(
        g_regex_new(kToken, static_cast<GRegexCompileFlags>(G_REGEX_RAW | G_REGEX_DOTALL), {},
                    nullptr),
        g_regex_unref);
    GMatchInfo *first = nullptr;
    g_regex_match(tokens.get(), text.c_str(), {}, &first);
    const std::unique_ptr<GMatchInfo, decltype(&g_match_info_free)> match(first, g_match_info_free);

    LaunchLine line;
    for (; g_match_info_matches(first); g_match_info_next(first, nullptr)) {
        const auto group = [&](int index) {
            const Ref<gchar> own(g_match_info_fetch(first, index));
            return std::string(own ? own.get() : "");
        };
        if (!group(1).empty()) {
            line.push_back({Kind::Link, group(1)});
            if (!group(2).empty())
                line.push_back({Kind::Caps, withPlainSpaces(group(2))});
        } else if (!group(3).empty() && !line.empty()) {
            line.back().settings.push_back({group(3), quotedIfNeeded(group(4))});
        } else {
            line.push_back({!group(5).empty()   ? Kind::Element
                            : !group(6).empty() ? Kind::Reference
                                                : Kind::Other,
                            group(0)});
        }
    }
    return line;
}

std::string descriptionOf(const LaunchLine &line)
{
    return textOf(line, [](const std::string &word) { return word; });
}

std::string shellWordsOf(const LaunchLine &line)
{
    return textOf(line, [](const std::string &word) {
        const bool plain = std::all_of(word.begin(), word.end(), [](char letter) {
            return g_ascii_isalnum(letter) ||
                   std::string_view("%+,-./:=@_").find(letter) != std::string_view::npos;
        });
        // The shell may take these quotes, since gst-launch needs none in an argument.
        const bool quoted = word.front() == '"' &&
                            word.find_first_of("\"'$`\\!\n\t", 1) == word.size() - 1 &&
                            word.size() > 2;
        return plain || quoted ? word : Ref<gchar>(g_shell_quote(word.c_str())).get();
    });
}

} // namespace clvideo::doctor
