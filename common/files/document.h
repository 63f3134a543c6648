// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clvideo::files {

// One value of a structured text file: a scalar, a sequence or a mapping.
struct Node {
    enum class Kind { Scalar, Sequence, Mapping };

    // Returns a mapping's value for `name`, or null.
    const Node *find(std::string_view name) const;

    // These throw std::runtime_error with a cause that names the key and the line. Numbers are
    // finite, and are read the same way in every locale.
    const Node &at(std::string_view name) const;
    double number() const;
    std::vector<double> numbers() const;
    // `problem` continues the sentence, as in "is not a number". It may quote a value of any
    // length, and is then shortened.
    [[noreturn]] void refuse(const std::string &problem) const;

    Kind kind = Kind::Scalar;
    // The first line is 1.
    int line = 0;
    // The key of a mapping's value. Other nodes have none.
    std::string key;
    std::string scalar;
    // The items of a sequence, or the values of a mapping, in the file's order.
    std::vector<Node> children;
};

// These limit the stack and the memory that a file can take.
inline constexpr size_t kMaxDepth = 64;
inline constexpr size_t kMaxNodes = size_t{1} << 20;
// libyaml's time grows with the square of these two lengths, which count bytes: that of all %TAG
// directives, and that of one run of spaces and line ends.
inline constexpr size_t kMaxTagDirectives = 1024;
inline constexpr size_t kMaxGap = 4096;

// Parses the first document of a YAML or JSON text, in UTF-8 or in UTF-16 with a byte order mark.
// Tags are ignored, and aliases are refused. Throws std::runtime_error with the cause, also in a
// build without libyaml.
Node parseYaml(std::string_view text);

} // namespace clvideo::files
