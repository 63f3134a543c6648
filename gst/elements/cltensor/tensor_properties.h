// SPDX-License-Identifier: LGPL-2.1-or-later
// The properties that cltensor adds to those of a ScalingFilter.
#pragma once

#include "base/scaling_filter.h"
#include "elements/cltensor/slots.h"

namespace clvideo {

struct TensorSettings : TensorRequest, chain::Normalization {
    bool zeroPointIsSet = false;
    // This is the type in the caps, which counts unless the property is set.
    chain::TensorType negotiated = TensorShape().type;

    chain::Normalization normalizationFor(chain::TensorType made) const;
};

void addTensorProperties(const Properties<TensorSettings> &properties,
                         const Properties<RegionSettings> &regions,
                         const Properties<ScalingSettings> &scaling);

} // namespace clvideo
