// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "core/ref.h"

#include <glib/gstdio.h>

#include <string>
#include <vector>

namespace clvideo::test {

// A temporary folder of plain files, for a scope.
class Folder {
public:
    Folder() : path_(Ref<gchar>(g_dir_make_tmp("clvideo-XXXXXX", nullptr)).get()) {}
    Folder(const Folder &) = delete;
    Folder &operator=(const Folder &) = delete;
    ~Folder()
    {
        for (const std::string &file : files())
            g_remove(file.c_str());
        g_rmdir(path_.c_str());
    }

    const std::string &path() const { return path_; }
    std::string operator/(const std::string &name) const { return path_ + "/" + name; }

    std::vector<std::string> files() const
    {
        std::vector<std::string> paths;
        const std::unique_ptr<GDir, void (*)(GDir *)> listing(g_dir_open(path_.c_str(), 0, nullptr),
                                                              g_dir_close);
        while (const gchar *name = listing ? g_dir_read_name(listing.get()) : nullptr)
            paths.push_back(*this / name);
        return paths;
    }

private:
    std::string path_;
};

} // namespace clvideo::test
