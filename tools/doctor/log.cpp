// SPDX-License-Identifier: LGPL-2.1-or-later
#include "log.h"

#include <glib.h>

#include <algorithm>
#include <map>
#include <memory>
#include <vector>

namespace clvideo::doctor {
namespace {

using Regex = std::unique_ptr<GRegex, decltype(&g_regex_unref)>;
using Match = std::unique_ptr<GMatchInfo, decltype(&g_match_info_free)>;

// The tracer does not escape element names, so GstStructure could not parse every record. Colour
// codes appear only between the thread and the record. That gap has a limit, or each pointer in a
// long line would start a search to its end.
constexpr const char *kRecord =
    R"((?:(?<thread>0x[0-9a-f]+) [^;]{0,200}?)?clvideo-(?:frame|download|map), )"
    R"(element=\(string\)(?<element>(?:(?!element=\(string\))[^\r])*?), (?:backend=\(string\)(?<backend>\w+), )?)"
    R"(pts=\(guint64\)(?<pts>\d+), ts=\(guint64\)(?<ts>\d+), )"
    R"((?:upload=\(guint64\)(?<upload>\d+), kernel=\(guint64\)(?<kernel>\d+), )?)"
    R"((?:total|time)=\(guint64\)(?<total>\d+)[;,])";

std::string field(const Match &match, const char *name)
{
    gint start = -1;
    gint end = -1;
    g_match_info_fetch_named_pos(match.get(), name, &start, &end);
    return start < 0 ? "" : std::string(g_match_info_get_string(match.get()) + start, end - start);
}

Record recordOf(const Match &match)
{
    const auto number = [&](const char *name) {
        return g_ascii_strtoull(field(match, name).c_str(), nullptr, 10);
    };
    const std::string backend = field(match, "backend");
    return {!backend.empty(), field(match, "element"), backend,          number("pts"),
            number("ts"),     number("upload"),        number("kernel"), number("total")};
}

} // namespace

void readLog(std::istream &log, const std::function<void(const Record &)> &found)
{
    const Regex pattern(g_regex_new(kRecord,
                                    static_cast<GRegexCompileFlags>(G_REGEX_RAW | G_REGEX_OPTIMIZE),
                                    {}, nullptr),
                        g_regex_unref);
    // This holds each thread's downloads since its last frame.
    std::map<std::string, std::vector<Record>> downloads;

    for (std::string line; std::getline(log, line);) {
        // Zero bytes come from a noisy serial console, or from ASCII text saved as UTF-16.
        line.erase(std::remove(line.begin(), line.end(), '\0'), line.end());
        if (line.find("clvideo-") == std::string::npos)
            continue;
        GMatchInfo *first = nullptr;
        g_regex_match(pattern.get(), line.c_str(), {}, &first);
        for (const Match match(first, g_match_info_free); g_match_info_matches(first);
             g_match_info_next(first, nullptr)) {
            Record record = recordOf(match);
            std::vector<Record> &earlier = downloads[field(match, "thread")];
            if (record.isFrame) {
                for (const Record &download : earlier)
                    record.waited += download.start >= record.start ? download.total : 0;
                earlier.clear();
            } else {
                earlier.push_back(record);
            }
            found(record);
        }
    }
}

} // namespace clvideo::doctor
