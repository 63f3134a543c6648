// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/process.h"

#include <glib.h>
#include <sys/prctl.h>

#include <array>

namespace clvideo {
namespace {

constexpr const char *kNamePrefix = "clvideo:";
using ThreadName = std::array<char, 16>;

} // namespace

void leak(std::shared_ptr<void> object) noexcept
{
    // Nothing runs the destructor of an object in raw storage.
    using Reference = std::shared_ptr<void>;
    std::aligned_storage_t<sizeof(Reference), alignof(Reference)> slot;
    new (&slot) Reference(std::move(object));
}

void nameThisThread(const char *role)
{
    ThreadName name{};
    g_snprintf(name.data(), name.size(), "%s%s", kNamePrefix, role);
    prctl(PR_SET_NAME, name.data());
}

bool isOurThread()
{
    ThreadName name{};
    prctl(PR_GET_NAME, name.data());
    return g_str_has_prefix(name.data(), kNamePrefix);
}

} // namespace clvideo
