// SPDX-License-Identifier: LGPL-2.1-or-later
// Makes random warps, both for the product and for the reference.
#pragma once

#include "reference/warp.h"
#include "support/random.h"
#include "warp/view.h"

namespace clvideo::test {

struct WarpCase {
    // An affine one has no lens and no perspective.
    static WarpCase random(const PictureShape &in, bool affine, Random &random);

    std::shared_ptr<warp::View> view() const
    {
        return std::make_shared<warp::View>(parameters, in, std::nullopt);
    }

    PictureShape in;
    warp::Parameters parameters;
    reference::Warping expected;
};

std::ostream &operator<<(std::ostream &stream, const WarpCase &work);

} // namespace clvideo::test
