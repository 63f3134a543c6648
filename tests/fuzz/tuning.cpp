// SPDX-License-Identifier: LGPL-2.1-or-later
// Loads a tuning file. One that loads must give finite numbers under any light.
#include "fuzz/fuzz.h"
#include "tuning/remarks.h"
#include "tuning/tuning_file.h"

#include <cmath>
#include <stdexcept>

namespace {

using namespace clvideo::tuning;

void checkUnder(WhitePoint light, const Tuning &tuning)
{
    const double temperature = tuning.temperatureOf(tuning.nearestPlausible(light));
    g_assert_true(std::isfinite(temperature));
    if (!tuning.whitePoints.empty()) {
        const WhitePoint white = tuning.whitePointAt(temperature);
        g_assert_true(std::isnormal(white.red) && std::isnormal(white.blue));
    }
    if (!tuning.corrections.empty()) {
        for (const double entry : tuning.correctionAt(temperature).matrix)
            g_assert_true(std::isfinite(entry));
    }
    const Shading &shading = tuning.shading;
    if (shading.sets.empty())
        return;
    for (const std::vector<double> &gains :
         shading.gainsAt(temperature, 4.0 / 3, {0.2, 0.3, 0.6, 0.4})) {
        g_assert_true(gains.size() == shading.columns.size() * shading.rows.size());
        for (const double gain : gains)
            g_assert_true(std::isfinite(gain));
    }
}

} // namespace

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
try {
    const Tuning tuning = loadTuning(clvideo::fuzz::InputFile(data, size).path());
    remarksOn(tuning, false);
    for (const WhitePoint light : {WhitePoint{1, 0.3}, {0.6, 0.6}, {0.3, 1}})
        checkUnder(light, tuning);
    return 0;
} catch (const std::runtime_error &error) {
    clvideo::fuzz::checkRefusal(error);
    return 0;
}
