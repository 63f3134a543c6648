// SPDX-License-Identifier: LGPL-2.1-or-later
#include "hog/opencv_storage.h"

#include "files/excerpt.h"

#include <glib.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

namespace clvideo::hog {
namespace {

using files::Node;

constexpr const char *kSpaces = " \t\r\n";
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
// Older versions of GLib put all of an element's attributes on the stack.
constexpr int kMaxAttributes = 10000;

// An element with elements in it becomes a mapping. One with several words becomes a sequence, and
// any other a scalar.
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
                                     files::excerpt(owned->message, files::kLongestSentence));
        }
        std::vector<Node> &roots = open_.front().children;
        return roots.empty() ? Node() : std::move(roots.front());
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
        if (++count_ > files::kMaxNodes)
            throw std::runtime_error("it has more than " + std::to_string(files::kMaxNodes) +
                                     " values");
        nodes.emplace_back().line = line;
        return nodes.back();
    }

    void start(const char *name, int line)
    {
        open_.back().kind = Node::Kind::Mapping;
        Node &node = add(open_, line);
        node.key = name;
        if (open_.size() > files::kMaxDepth)
            node.refuse("is nested more than " + std::to_string(files::kMaxDepth) + " levels deep");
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

} // namespace

Node parseOpenCvStorage(std::string_view text)
{
    if (!g_utf8_validate(text.data(), static_cast<gssize>(text.size()), nullptr))
        throw std::runtime_error("it is not plain text in UTF-8, as OpenCV saves it");
    if (text.substr(0, kByteOrderMark.size()) == kByteOrderMark)
        text.remove_prefix(kByteOrderMark.size());
    const size_t start = std::min(text.find_first_not_of(kSpaces), text.size());
    if (text.substr(start, 1) == "<")
        return XmlParser().parse(text);

    // OpenCV's "%YAML:1.0" is not valid YAML. As a comment, it keeps the numbers of the lines.
    std::string yaml(text);
    if (const size_t directive = yaml.find("%YAML"); directive != yaml.npos)
        yaml[directive] = '#';
    return files::parseYaml(yaml);
}

} // namespace clvideo::hog
