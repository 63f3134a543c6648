// SPDX-License-Identifier: LGPL-2.1-or-later
#include "files/opencv_storage.h"

#include "files/excerpt.h"

#include <glib.h>

#include <algorithm>
#include <iterator>
#include <memory>
#include <stdexcept>

namespace clvideo::files {
namespace {

constexpr const char *kSpaces = " \t\r\n";
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
// OpenCV gives this name to the items of a sequence.
constexpr std::string_view kItem = "_";
// Older versions of GLib put all of an element's attributes on the stack.
constexpr int kMaxAttributes = 10000;

// An element with elements in it becomes a mapping. One with items or several words becomes a
// sequence, and any other a scalar.
class XmlParser {
public:
    Node parse(std::string_view text)
    {
        if (std::count(text.begin(), text.end(), '=') > kMaxAttributes)
            throw std::runtime_error("it has more than " + std::to_string(kMaxAttributes) +
                                     " attributes");
        static constexpr GMarkupParser kCallbacks = {onStart, onEnd, onText, nullptr, nullptr};
        const std::unique_ptr<GMarkupParseContext, decltype(&g_markup_parse_context_free)> context(
            g_markup_parse_context_new(&kCallbacks, GMarkupParseFlags{}, this, nullptr),
            g_markup_parse_context_free);
        GError *error = nullptr;
        if (!g_markup_parse_context_parse(context.get(), text.data(),
                                          static_cast<gssize>(text.size()), &error) ||
            !g_markup_parse_context_end_parse(context.get(), &error)) {
            const std::unique_ptr<GError, decltype(&g_error_free)> owned(error, g_error_free);
            if (failure_)
                std::rethrow_exception(failure_);
            throw std::runtime_error("it is not valid XML: " +
                                     excerpt(owned->message, kLongestSentence));
        }
        Node storage;
        storage.kind = Node::Kind::Mapping;
        for (Node &root : open_.front().children)
            std::move(root.children.begin(), root.children.end(),
                      std::back_inserter(storage.children));
        return storage;
    }

private:
    static void onStart(GMarkupParseContext *context, const gchar *name,
                        const gchar ** /*attributes*/, const gchar ** /*values*/, gpointer parser,
                        GError **error)
    {
        guard(parser, error, [&](XmlParser &self) { self.start(name, lineOf(context)); });
    }

    static void onEnd(GMarkupParseContext * /*context*/, const gchar * /*name*/, gpointer parser,
                      GError **error)
    {
        guard(parser, error, [](XmlParser &self) { self.end(); });
    }

    static void onText(GMarkupParseContext *context, const gchar *text, gsize length,
                       gpointer parser, GError **error)
    {
        guard(parser, error, [&](XmlParser &self) {
            self.addWords({text, length}, lineOf(context));
        });
    }

    // No exception may pass through GLib, so it is kept until the parser has stopped.
    template <typename Step>
    static void guard(gpointer parser, GError **error, const Step &step)
    {
        XmlParser &self = *static_cast<XmlParser *>(parser);
        try {
            step(self);
        } catch (...) {
            self.failure_ = std::current_exception();
            g_set_error_literal(error, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT, "");
        }
    }

    static int lineOf(GMarkupParseContext *context)
    {
        gint line = 0;
        g_markup_parse_context_get_position(context, &line, nullptr);
        return line;
    }

    Node &add(std::vector<Node> &nodes, int line)
    {
        if (++count_ > kMaxNodes)
            throw std::runtime_error("it has more than " + std::to_string(kMaxNodes) + " values");
        nodes.emplace_back().line = line;
        return nodes.back();
    }

    void start(const char *name, int line)
    {
        open_.back().kind = name == kItem ? Node::Kind::Sequence : Node::Kind::Mapping;
        Node &node = add(open_, line);
        node.key = name;
        if (open_.size() > kMaxDepth)
            node.refuse("is nested more than " + std::to_string(kMaxDepth) + " levels deep");
    }

    void end()
    {
        Node node = std::move(open_.back());
        open_.pop_back();
        if (node.kind == Node::Kind::Scalar && node.children.size() == 1) {
            node.scalar = std::move(node.children.front().scalar);
            node.children.clear();
        } else if (node.kind == Node::Kind::Scalar) {
            node.kind = Node::Kind::Sequence;
        }
        open_.back().children.push_back(std::move(node));
    }

    // The parser has already read the text, so it knows only the line on which the text ends.
    void addWords(std::string_view text, int lastLine)
    {
        auto line = lastLine - std::count(text.begin(), text.end(), '\n');
        for (size_t start = 0; (start = text.find_first_not_of(kSpaces)) != text.npos;) {
            line += std::count(text.begin(), text.begin() + start, '\n');
            const std::string_view word =
                text.substr(start, text.find_first_of(kSpaces, start) - start);
            add(open_.back().children, static_cast<int>(line)).scalar = word;
            text.remove_prefix(start + word.size());
        }
    }

    // These are the document and the elements that have not ended yet.
    std::vector<Node> open_ = std::vector<Node>(1);
    size_t count_ = 0;
    std::exception_ptr failure_;
};

std::string inUtf8(std::string_view text)
{
    std::string result(text);
    if (text.substr(0, 2) == "\xff\xfe" || text.substr(0, 2) == "\xfe\xff") {
        gsize size = 0;
        const std::unique_ptr<gchar, decltype(&g_free)> converted(
            g_convert(text.data(), static_cast<gssize>(text.size()), "UTF-8", "UTF-16", nullptr,
                      &size, nullptr),
            g_free);
        if (converted)
            result.assign(converted.get(), size);
    }
    if (!g_utf8_validate(result.data(), static_cast<gssize>(result.size()), nullptr))
        throw std::runtime_error("it is not plain text in UTF-8 or UTF-16");
    if (result.compare(0, kByteOrderMark.size(), kByteOrderMark) == 0)
        result.erase(0, kByteOrderMark.size());
    return result;
}

// The next three functions turn OpenCV's dialects into valid YAML. They overwrite characters in
// place, so each line keeps its number.

// OpenCV puts a backslash before an apostrophe.
void mendEscapes(std::string &text)
{
    for (size_t at = 0; (at = text.find('\\', at)) != text.npos; at += 2) {
        if (text[at + 1] == '\'')
            text[at] = ' ';
    }
}

// OpenCV writes comments after "//". Objects that follow each other become one.
void mendJson(std::string &text)
{
    size_t previous = 0;
    for (size_t at = 0; (at = text.find_first_not_of(kSpaces, at)) != text.npos; at++) {
        if (text.compare(at, 2, "//") == 0) {
            text.replace(at, 2, " #");
            at = std::min(text.find_first_of("\r\n", at), text.size());
            continue;
        }
        if (text[at] == '"') {
            for (at++; at < text.size() && text[at] != '"'; at++)
                at += text[at] == '\\';
        } else if (text[at] == '{' && text[previous] == '}') {
            text[previous] = ',';
            text[at] = ' ';
        }
        previous = at;
    }
}

// "%YAML:1.0" becomes a comment. OpenCV starts a new document when it appends to a file, so the
// markers between documents become comments too.
void mendYaml(std::string &text)
{
    for (size_t at = 0; (at = text.find("%YAML", at)) != text.npos;)
        text.replace(at, 2, " #");
    bool begun = false;
    for (size_t at = 0; (at = text.find_first_not_of(kSpaces, at)) != text.npos;
         at = text.find_first_of("\r\n", at)) {
        const bool marker = text.compare(at, 3, "---") == 0 || text.compare(at, 3, "...") == 0;
        if (marker && begun && (text[at - 1] == '\n' || text[at - 1] == '\r'))
            text[at] = '#';
        begun = begun || (text[at] != '#' && text[at] != '%');
    }
}

} // namespace

Node parseOpenCvStorage(std::string_view text)
{
    std::string plain = inUtf8(text);
    const char first = plain[std::min(plain.find_first_not_of(kSpaces), plain.size())];
    if (first == '<')
        return XmlParser().parse(plain);

    mendEscapes(plain);
    if (first == '{' || first == '/')
        mendJson(plain);
    else
        mendYaml(plain);
    return parseYaml(plain);
}

} // namespace clvideo::files
