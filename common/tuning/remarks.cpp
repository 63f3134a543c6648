// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tuning/remarks.h"

#include <cmath>

namespace clvideo::tuning {
namespace {

// The names come from the file, so their number and length are limited.
std::string listOf(const std::vector<std::string> &names)
{
    constexpr size_t kMaxNames = 16;
    constexpr size_t kMaxLength = 40;
    std::string list;
    for (size_t index = 0; index < std::min(names.size(), kMaxNames); index++)
        list += (index > 0 ? ", " : "") + names[index].substr(0, kMaxLength);
    return names.size() > kMaxNames ? list + " and more" : list;
}

void add(std::string &text, const std::string &sentence)
{
    text += (text.empty() ? "" : ". ") + sentence;
}

bool exceedsGainLimit(const Shading &shading)
{
    const auto tooLarge = [](const std::vector<double> &gains) {
        return *std::max_element(gains.begin(), gains.end()) > kMaxShadingGain;
    };
    return !shading.radial &&
           std::any_of(shading.sets.begin(), shading.sets.end(), [&](const auto &set) {
               return std::any_of(set.second.begin(), set.second.end(), tooLarge);
           });
}

} // namespace

Remarks remarksOn(const Tuning &tuning, bool userHasBlackLevel)
{
    Remarks remarks;
    const bool hasShading = !tuning.shading.sets.empty();
    const bool isEmpty = !tuning.blackLevel && !tuning.whiteLevel && !hasShading &&
                         tuning.whitePoints.empty() && tuning.corrections.empty() &&
                         tuning.gamma.empty();
    if (isEmpty) {
        add(remarks.risks, "It has no black level, lens shading, white balance, colour matrix or "
                           "gamma curve that can be used");
    } else if (!userHasBlackLevel && !tuning.blackLevel) {
        add(hasShading ? remarks.risks : remarks.details,
            std::string("It has no black level, so 0 is used") +
                (hasShading ? ", and its lens shading may tint black" : "") +
                ". Set black-level to the sensor's");
    } else if (!userHasBlackLevel && !tuning.blackLevelSource.empty()) {
        add(remarks.risks, "It has no black level, so " + tuning.blackLevelSource +
                               " is used, which is " +
                               std::to_string(std::lround(*tuning.blackLevel / 64)) +
                               " at 10 bits. Set black-level to confirm or change that");
    }
    if (!tuning.unusable.empty())
        add(remarks.risks, "It has parts that cannot be used: " + listOf(tuning.unusable));
    if (exceedsGainLimit(tuning.shading))
        add(remarks.risks, "It has lens shading gains above 8, which are limited to 8");

    if (tuning.whitePoints.empty())
        add(remarks.details,
            "It has no white balance, so awb is on by default for a colour sensor");
    if (tuning.gamma.empty())
        add(remarks.details, "It has no gamma curve, so gamma is srgb by default");
    if (!tuning.unneeded.empty())
        add(remarks.details, "It has parts that are not used: " + listOf(tuning.unneeded));
    return remarks;
}

} // namespace clvideo::tuning
