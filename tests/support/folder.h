// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/ref.h"

#include <glib/gstdio.h>

#include <filesystem>
#include <string>
#include <vector>

namespace clvideo::test {

// A Folder is a temporary directory that is removed when it goes out of scope.
class Folder {
public:
    Folder() : path_(Ref<gchar>(g_dir_make_tmp("clvideo-XXXXXX", nullptr)).get()) {}
    Folder(const Folder &) = delete;
    Folder &operator=(const Folder &) = delete;
    ~Folder()
    {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    const std::string &path() const { return path_; }
    std::string operator/(const std::string &name) const { return path_ + "/" + name; }

    std::vector<std::string> files() const
    {
        std::vector<std::string> paths;
        for (const auto &entry : std::filesystem::directory_iterator(path_))
            paths.push_back(entry.path());
        return paths;
    }

private:
    std::string path_;
};

} // namespace clvideo::test
