// SPDX-License-Identifier: LGPL-2.1-or-later
#include "overlay/sprite_maker.h"

#include "blend/layer_format.h"
#include "formats/frame_source.h"

namespace clvideo::overlay {
namespace {

chain::Request requestFor(VideoType frames)
{
    frames.format = &blend::layerFormatFor(*frames.format);
    chain::Request request{{findFormat("BGRA"), {{}, true}}, frames, chain::ScaleMethod::Auto};
    request.blends = true;
    return request;
}

} // namespace

SpriteMaker::SpriteMaker(const VideoType &frames) : request_(requestFor(frames)), chain_(request_)
{
    bands_.setThreadLimit(1);
}

std::shared_ptr<const blend::Sprite> SpriteMaker::make(const HostImage &picture, const Rect &place,
                                                       const Rect &part)
{
    auto sprite = std::make_shared<blend::Sprite>(
        tightGeometry(*request_.out.format, part.width, part.height));
    chain::Settings settings;
    settings.framing.destination = {place.x - part.x, place.y - part.y, place.width, place.height};
    settings.background = 0;
    chain::FrameSource source(*request_.in.format);
    source.setFrame(picture);
    chain_.run({{&source, &settings, sprite->image}}, bands_);
    return sprite;
}

} // namespace clvideo::overlay
