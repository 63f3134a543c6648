// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

#include <memory>

namespace clvideo {

struct ReleasePixbuf {
    void operator()(GdkPixbuf *pixbuf) const { g_object_unref(pixbuf); }
};

using Pixbuf = std::unique_ptr<GdkPixbuf, ReleasePixbuf>;

} // namespace clvideo
