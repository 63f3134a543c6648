// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "match/parameters.h"

#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace clvideo::match {

// A template is a picture to look for. Its rows are tightly packed.
struct Template {
    std::string name;
    int width = 0;
    int height = 0;
    std::vector<uint8_t> rgba;
    // A template that came as YUV keeps its luma, which a round trip through RGB would change.
    std::vector<uint8_t> luma;
    Colorimetry colorimetry;

    bool shows(size_t pixel) const { return rgba[4 * pixel + 3] >= 128; }
};

// A null entry stands for a file that did not load, so that later templates keep their index.
using Templates = std::vector<std::shared_ptr<const Template>>;

// This class holds the values that any thread may change while a Matcher runs.
class Controls {
public:
    struct Values {
        Settings settings;
        std::shared_ptr<const Templates> templates = std::make_shared<Templates>();
        std::vector<std::string> files; // The first templates came from these files.
    };

    // Calls change(Values &) under the lock, and returns its result.
    template <typename Change>
    auto edit(const Change &change)
    {
        const std::lock_guard lock(mutex_);
        return change(values_);
    }

private:
    std::mutex mutex_;
    Values values_;
};

} // namespace clvideo::match
