// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <glib.h>

#include <optional>
#include <string>

namespace clvideo::test {

// A Variable sets an environment variable until it goes out of scope.
class Variable {
public:
    Variable(const char *name, const std::string &value) : name_(name)
    {
        if (const char *old = g_getenv(name))
            old_ = old;
        g_setenv(name, value.c_str(), TRUE);
    }
    Variable(const Variable &) = delete;
    Variable &operator=(const Variable &) = delete;
    ~Variable()
    {
        if (old_)
            g_setenv(name_, old_->c_str(), TRUE);
        else
            g_unsetenv(name_);
    }

private:
    const char *name_;
    std::optional<std::string> old_;
};

} // namespace clvideo::test
