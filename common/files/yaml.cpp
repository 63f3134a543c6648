// SPDX-License-Identifier: LGPL-2.1-or-later
#include "files/document.h"

#include <glib.h>
#include <yaml.h>

#include <new>
#include <stdexcept>

namespace clvideo::files {
namespace {

// Owns a libyaml parser, and the last token or event that it gave.
struct Libyaml {
    explicit Libyaml(std::string_view text)
    {
        if (!yaml_parser_initialize(&parser))
            throw std::bad_alloc();
        yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char *>(text.data()),
                                     text.size());
    }
    Libyaml(const Libyaml &) = delete;
    Libyaml &operator=(const Libyaml &) = delete;
    ~Libyaml()
    {
        yaml_token_delete(&token);
        yaml_event_delete(&event);
        yaml_parser_delete(&parser);
    }

    yaml_parser_t parser = {};
    yaml_token_t token = {};
    yaml_event_t event = {};
};

// libyaml keeps a value's longest run of blanks in a buffer, and clears all of it after each word.
// No blank has a byte that is an ASCII letter, a digit or "#", in UTF-8 or in UTF-16.
void limitGaps(std::string_view text)
{
    size_t gap = 0;
    for (const char byte : text) {
        gap = g_ascii_isalnum(byte) || byte == '#' ? 0 : gap + 1;
        if (gap > kMaxGap)
            throw std::runtime_error("it has more than " + std::to_string(kMaxGap) +
                                     " bytes in a row with no letter or digit");
    }
}

// libyaml compares each directive with all the others before it gives an event, so this reads
// tokens. It leaves any mistake for the parser to report.
void limitDirectives(std::string_view text)
{
    Libyaml yaml(text);
    size_t length = 0;
    for (yaml_token_t &token = yaml.token; yaml_parser_scan(&yaml.parser, &token);
         yaml_token_delete(&token)) {
        if (token.type == YAML_TAG_DIRECTIVE_TOKEN)
            length += token.end_mark.index - token.start_mark.index;
        else if (token.type != YAML_STREAM_START_TOKEN &&
                 token.type != YAML_VERSION_DIRECTIVE_TOKEN)
            return;
        if (length > kMaxTagDirectives)
            throw std::runtime_error("it has more than " + std::to_string(kMaxTagDirectives) +
                                     " bytes of %TAG directives");
    }
}

// Builds nodes from libyaml's events. Its own loader has no limit on depth or size.
class Parser : Libyaml {
public:
    using Libyaml::Libyaml;

    Node firstDocument()
    {
        // The first event starts the stream, and the second one starts a document.
        advance();
        if (advance() == YAML_STREAM_END_EVENT)
            throw std::runtime_error("it is empty");
        advance();
        return node(0);
    }

private:
    yaml_event_type_t advance()
    {
        yaml_event_delete(&event);
        if (!yaml_parser_parse(&parser, &event)) {
            if (parser.error == YAML_MEMORY_ERROR)
                throw std::bad_alloc();
            const std::string place = parser.error == YAML_READER_ERROR
                                          ? "byte " + std::to_string(parser.problem_offset)
                                          : "line " + std::to_string(parser.problem_mark.line + 1);
            throw std::runtime_error(place + " is not valid YAML or JSON: " + parser.problem);
        }
        return event.type;
    }

    // Reads the node that the current event starts.
    Node node(size_t depth)
    {
        Node result;
        result.line = static_cast<int>(event.start_mark.line) + 1;
        if (depth > kMaxDepth)
            result.refuse("is nested more than " + std::to_string(kMaxDepth) + " levels deep");
        if (++count_ > kMaxNodes)
            throw std::runtime_error("it has more than " + std::to_string(kMaxNodes) + " values");

        switch (event.type) {
        case YAML_SCALAR_EVENT:
            result.scalar.assign(reinterpret_cast<const char *>(event.data.scalar.value),
                                 event.data.scalar.length);
            break;
        case YAML_SEQUENCE_START_EVENT:
            result.kind = Node::Kind::Sequence;
            while (advance() != YAML_SEQUENCE_END_EVENT)
                result.children.push_back(node(depth + 1));
            break;
        case YAML_MAPPING_START_EVENT:
            result.kind = Node::Kind::Mapping;
            while (advance() != YAML_MAPPING_END_EVENT) {
                Node key = node(depth + 1);
                advance();
                result.children.push_back(node(depth + 1));
                result.children.back().key = std::move(key.scalar);
            }
            break;
        default:
            result.refuse("is a YAML alias, which is not supported");
        }
        return result;
    }

    size_t count_ = 0;
};

} // namespace

Node parseYaml(std::string_view text)
{
    limitGaps(text);
    limitDirectives(text);
    return Parser(text).firstDocument();
}

} // namespace clvideo::files
