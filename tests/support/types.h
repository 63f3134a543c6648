// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "chain/request.h"

namespace clvideo::test {

// Returns a format's usual type: limited range for YUV, and otherwise full range.
inline VideoType typeOf(const PixelFormat &format)
{
    return {&format, {Matrix::Bt601, !format.hasChroma()}};
}

inline VideoType typeOf(const char *name)
{
    return typeOf(*findFormat(name));
}

// Returns the request that clyuv2rgb makes.
inline chain::Request yuvToRgb(const PixelFormat &in, const PixelFormat &out,
                               chain::ChromaResampler resampler = chain::ChromaResampler::Nearest)
{
    return chain::Request::unscaled({&in}, typeOf(out), resampler);
}

} // namespace clvideo::test
