// SPDX-License-Identifier: LGPL-2.1-or-later
// This file defines the properties that cltensor adds to its base class.
#pragma once

#include "convert/framing.h"
#include "elements/cltensor/tensor_shape.h"

#include <gst/gst.h>

namespace clvideo {

struct TensorProperties {
    TensorRequest request;
    convert::Fit fit = convert::Fit::Letterbox;

    static void install(GObjectClass *klass);
    static bool has(guint id);

    // Throws std::invalid_argument, and changes nothing, if the value makes no sense.
    void set(guint id, const GValue *value);
    // `negotiated` is the type in the caps, which counts unless the property is set.
    void get(guint id, GValue *value, pipeline::TensorType negotiated) const;

    pipeline::Normalization normalizationFor(pipeline::TensorType type) const;

private:
    pipeline::Normalization normalization_;
    bool zeroPointIsSet_ = false;
};

} // namespace clvideo
