// SPDX-License-Identifier: LGPL-2.1-or-later
#include "output.h"

#include "base/ref.h"

#include <array>
#include <cmath>
#include <iostream>

namespace clvideo::doctor {
namespace {

std::string formatted(const char *format, double value)
{
    std::array<char, G_ASCII_DTOSTR_BUF_SIZE> text{};
    return g_ascii_formatd(text.data(), text.size(), format, value);
}

} // namespace

Json::Json(double value) : text_(std::isfinite(value) ? formatted("%.12g", value) : "null") {}

Json::Json(const std::string &value) : text_("\"")
{
    const Ref<gchar> valid(g_utf8_make_valid(value.c_str(), -1));
    for (const char c : std::string_view(valid.get())) {
        if (c == '"' || c == '\\' || g_ascii_iscntrl(c))
            text_ += Ref<gchar>(g_strdup_printf("\\u%04x", c)).get();
        else
            text_ += c;
    }
    text_ += '"';
}

Json Json::array(const std::vector<Json> &values)
{
    Json made;
    made.text_ = "[";
    for (const Json &value : values)
        made.text_ += (&value == &values.front() ? "" : ", ") + value.text_;
    made.text_ += "]";
    return made;
}

Json Json::object(const std::vector<Member> &members)
{
    Json made;
    made.text_ = "{";
    for (const auto &[name, value] : members)
        made.text_ += (made.text_ == "{" ? "" : ", ") + Json(name).text_ + ": " + value.text_;
    made.text_ += "}";
    return made;
}

std::string inWords(double milliseconds)
{
    return formatted(milliseconds < 0.1  ? "%.3f"
                     : milliseconds < 10 ? "%.2f"
                                         : "%.0f",
                     milliseconds) +
           " ms";
}

void progress(const std::string &text)
{
    std::cerr << "... " << text << std::endl;
}

} // namespace clvideo::doctor
