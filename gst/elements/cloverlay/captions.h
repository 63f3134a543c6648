// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "elements/cloverlay/typesetter.h"
#include "metas/found_objects.h"
#include "overlay/sprite_maker.h"

#include <unordered_map>

namespace clvideo {

// Makes the captions of boxes, in one font and for one type of frame. Labels, scores and tracks are
// separate words, so that a few strings make up all captions.
class Captions {
public:
    using Words = std::vector<std::shared_ptr<const blend::Sprite>>;

    Captions(std::string font, const VideoType &frames) : font_(std::move(font)), maker_(frames) {}

    const std::string &font() const { return font_; }
    // The words are black, on no background.
    Words wordsFor(const FoundObject &object);

private:
    std::shared_ptr<const blend::Sprite> draw(const std::string &text);

    const std::string font_;
    // Loading the fonts takes time, so it waits for the first caption.
    std::optional<Typesetter> typesetter_;
    overlay::SpriteMaker maker_;
    std::unordered_map<std::string, std::shared_ptr<const blend::Sprite>> kept_;
    size_t keptBytes_ = 0;
};

} // namespace clvideo
