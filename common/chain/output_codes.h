// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "chain/request.h"
#include "color/conversion.h"

namespace clvideo::chain {

// What the settings say about the output's values. Each part is worked out again only when its
// setting changes.
class OutputCodes {
public:
    // The first two arguments must be the same in every call. Returns whether the tensor is new.
    bool update(const Request &request, const ColorConversion &color, const Settings &settings)
    {
        if (argb_ != settings.background) {
            background_ = color.colorOf(settings.background);
            argb_ = settings.background;
        }
        if (!request.tensor || (tensor_ && normalization_ == settings.normalization))
            return false;
        normalization_ = settings.normalization;
        tensor_.emplace(*request.tensor, normalization_);
        return true;
    }

    const std::array<Sample, 4> &background() const { return background_; }
    // Returns null unless the output is a tensor.
    const TensorEncoder *tensor() const { return tensor_ ? &*tensor_ : nullptr; }

private:
    std::optional<uint32_t> argb_;
    std::array<Sample, 4> background_{};
    Normalization normalization_;
    std::optional<TensorEncoder> tensor_;
};

} // namespace clvideo::chain
