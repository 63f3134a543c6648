// SPDX-License-Identifier: LGPL-2.1-or-later
// Loads a model of clhogdetect. One that loads must be within the detector's limits.
#include "hog/model.h"

#include "fuzz/fuzz.h"

#include <cmath>
#include <stdexcept>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
try {
    using namespace clvideo;
    const auto model = hog::loadModel(fuzz::InputFile(data, size).path());
    g_assert_true(model->blocksX() > 0 && model->width <= hog::kMaxWindowSide);
    g_assert_true(model->blocksY() > 0 && model->height <= hog::kMaxWindowSide);
    g_assert_true(model->weights.size() == model->weightCount());
    g_assert_true(model->clip > 0 && std::isfinite(model->sigma) && std::isfinite(model->bias));
    for (const float weight : model->weights)
        g_assert_true(std::isfinite(weight));
    return 0;
} catch (const std::runtime_error &error) {
    clvideo::fuzz::checkRefusal(error);
    return 0;
}
