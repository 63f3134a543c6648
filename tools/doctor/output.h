// SPDX-License-Identifier: LGPL-2.1-or-later
// The commands use these helpers to print their results.
#pragma once

#include <string>
#include <vector>

namespace clvideo::doctor {

// Json holds one JSON value as text.
class Json {
public:
    using Member = std::pair<const char *, Json>;

    Json() = default;
    Json(bool value) : text_(value ? "true" : "false") {}
    Json(double value);
    Json(uint64_t value) : text_(std::to_string(value)) {}
    Json(const std::string &value);
    Json(const char *value) : Json(std::string(value)) {}

    static Json array(const std::vector<Json> &values);
    static Json object(const std::vector<Member> &members);

    const std::string &text() const { return text_; }

private:
    std::string text_ = "null";
};

// Formats a time, for example as "0.042 ms", "3.14 ms" or "452 ms".
std::string inWords(double milliseconds);

// Prints a progress line, separately from the results.
void progress(const std::string &text);

} // namespace clvideo::doctor
