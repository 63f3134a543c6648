// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cloverlay/captions.h"

#include <cmath>

namespace clvideo {
namespace {

// A tracker's numbers never end, so the words cannot all be kept.
constexpr size_t kMostKeptBytes = 4 << 20;
constexpr size_t kBytesOfEntry = 256;

// This runs for each box of each frame, where printing a double would take too long.
std::string textOf(double score)
{
    constexpr double kLargest = 1e12;
    const long long hundredths = std::llround(std::min(std::abs(score), kLargest) * 100);
    return (score < 0 && hundredths != 0 ? "-" : "") + std::to_string(hundredths / 100) +
           std::to_string(100 + hundredths % 100).replace(0, 1, ".");
}

} // namespace

std::shared_ptr<const blend::Sprite> Captions::draw(const std::string &text)
{
    if (!typesetter_)
        typesetter_.emplace(font_);
    const Typesetter::Line line = typesetter_->draw(text);
    if (line.ink.empty())
        return nullptr;
    blend::Sprite black(tightGeometry(*findFormat("BGRA"), line.size.width, line.size.height));
    for (size_t pixel = 0; pixel < line.ink.size(); pixel++)
        black.bytes[4 * pixel + PixelFormat::kAlpha] = line.ink[pixel];
    return maker_.make(black.image, black.image.picture, black.image.picture);
}

Captions::Words Captions::wordsFor(const FoundObject &object)
{
    if (keptBytes_ > kMostKeptBytes) {
        kept_.clear();
        keptBytes_ = 0;
    }
    Words words;
    words.reserve(3);
    const auto add = [&](const std::string &text) {
        auto word = kept_.find(text);
        if (word == kept_.end()) {
            word = kept_.emplace(text, draw(text)).first;
            keptBytes_ +=
                kBytesOfEntry + text.size() + (word->second ? word->second->bytes.size() : 0);
        }
        if (word->second)
            words.push_back(word->second);
    };
    if (const gchar *label = g_quark_to_string(object.label); label && *label != '\0')
        add(label);
    if (object.score && std::isfinite(*object.score))
        add(textOf(*object.score));
    if (object.track)
        add("#" + std::to_string(*object.track));
    return words;
}

} // namespace clvideo
