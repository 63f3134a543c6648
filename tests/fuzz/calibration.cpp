// SPDX-License-Identifier: LGPL-2.1-or-later
// Reads the cameras of a calibration file. Each one that is accepted must be usable as a lens.
#include "warp/calibration.h"

#include "fuzz/fuzz.h"

#include <cmath>
#include <stdexcept>

namespace {

using namespace clvideo;

template <typename Numbers>
void checkFinite(const Numbers &numbers)
{
    for (const double number : numbers)
        g_assert_true(std::isfinite(number));
}

void checkCamera(const Matrix3 &matrix)
{
    for (const Vector3 &row : matrix)
        checkFinite(row);
    g_assert_true(matrix[0][0] > 0 && matrix[1][1] > 0 && matrix[2][2] == 1);
}

void check(const warp::CalibrationFile &file, unsigned index)
try {
    const warp::Calibration calibration = file.camera(index);
    checkCamera(calibration.camera);
    checkFinite(calibration.distortion);
    if (calibration.projection)
        checkCamera(*calibration.projection);
    if (calibration.rectification)
        g_assert_cmpfloat_with_epsilon(determinant(*calibration.rectification), 1, 0.01);
    if (calibration.size)
        g_assert_true(calibration.size->width > 0 && calibration.size->height > 0);
} catch (const std::runtime_error &error) {
    fuzz::checkRefusal(error);
}

} // namespace

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
try {
    const warp::CalibrationFile file("input", {reinterpret_cast<const char *>(data), size});
    check(file, 0);
    check(file, 1);
    return 0;
} catch (const std::runtime_error &error) {
    fuzz::checkRefusal(error);
    return 0;
}
