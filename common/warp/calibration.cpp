// SPDX-License-Identifier: LGPL-2.1-or-later
#include "warp/calibration.h"

#include "files/excerpt.h"
#include "files/opencv_storage.h"
#include "files/text_file.h"

#include <glib.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace clvideo::warp {
namespace {

using files::Node;

// No real camera comes near these limits.
constexpr size_t kMaxNumbers = 64;
constexpr double kMaxMagnitude = 1e9;
constexpr double kMinFocalLength = 1e-3;
constexpr int kMaxSide = 65536;
// Rounding a rotation to three decimals moves the product of two rows by up to 0.0018.
constexpr double kRotationTolerance = 0.002;

bool equalsInAnyCase(const std::string &text, const std::string &other)
{
    return g_ascii_strcasecmp(text.c_str(), other.c_str()) == 0;
}

// Returns the value of the first name that the mapping has in any case, or null.
const Node *findAny(const Node &mapping, std::initializer_list<std::string> names)
{
    for (const std::string &name : names) {
        if (const Node *exact = mapping.find(name))
            return exact;
        for (const Node &child : mapping.children) {
            if (equalsInAnyCase(child.key, name))
                return &child;
        }
    }
    return nullptr;
}

struct Table {
    bool isVector() const { return rows <= 1 || rows == numbers.size(); }

    std::vector<double> numbers;
    size_t rows = 1;
};

void appendRow(const Node &owner, const Node &row, Table &matrix)
{
    if (row.kind != Node::Kind::Sequence)
        owner.refuse("is not a matrix or a list of numbers");
    if (matrix.numbers.size() + row.children.size() > kMaxNumbers)
        owner.refuse("has more than " + std::to_string(kMaxNumbers) + " numbers");
    for (const Node &child : row.children) {
        // With its owner's key, a message names both the matrix and the number's own line.
        const Node item{child.kind, child.line, owner.key, child.scalar, {}};
        matrix.numbers.push_back(item.number());
        if (std::abs(matrix.numbers.back()) > kMaxMagnitude)
            item.refuse("has the number " + item.scalar + ", which is too large");
    }
}

Table tableOf(const Node &node)
{
    Table matrix;
    const Node *data = findAny(node, {"data"});
    const Node &list = data ? *data : node;
    if (list.kind == Node::Kind::Sequence && !list.children.empty() &&
        list.children.front().kind == Node::Kind::Sequence) {
        matrix.rows = list.children.size();
        for (const Node &row : list.children) {
            appendRow(node, row, matrix);
            if (row.children.size() != list.children.front().children.size())
                node.refuse("has rows of different lengths");
        }
    } else {
        appendRow(node, list, matrix);
    }

    const Node *rows = findAny(node, {"rows"});
    const Node *columns = findAny(node, {"cols"});
    if (rows && columns && !matrix.numbers.empty()) {
        const double count = static_cast<double>(matrix.numbers.size());
        if (rows->number() < 1 || rows->number() > count ||
            rows->number() * columns->number() != count) {
            node.refuse("has " + std::to_string(matrix.numbers.size()) + " numbers, but " +
                        rows->scalar + " rows and " + columns->scalar + " columns");
        }
        matrix.rows = static_cast<size_t>(rows->number());
    }
    return matrix;
}

// Where `mayBeWide`, a fourth column is dropped. It holds a stereo pair's baseline, which moves no
// pixel. An empty matrix gives zeros.
Matrix3 squareOf(const Node &node, bool mayBeWide = false)
{
    const Table matrix = tableOf(node);
    Matrix3 square{};
    if (matrix.numbers.empty())
        return square;
    const size_t columns = mayBeWide && matrix.numbers.size() == 12 ? 4 : 3;
    if (matrix.numbers.size() != 3 * columns || (matrix.rows != 3 && !matrix.isVector()))
        node.refuse(mayBeWide ? "is not a 3x4 or 3x3 matrix" : "is not a 3x3 matrix");
    for (size_t index = 0; index < 9; index++)
        square[index / 3][index % 3] = matrix.numbers[index / 3 * columns + index % 3];
    return square;
}

Matrix3 checkedCamera(const Node &node, const Matrix3 &matrix)
{
    if (matrix == Matrix3{})
        node.refuse("is empty or zero, so the camera is not calibrated");
    if (matrix[1][0] != 0 || matrix[2] != kIdentity[2])
        node.refuse("does not have the form [fx, skew, cx; 0, fy, cy; 0, 0, 1]");
    if (std::min(matrix[0][0], matrix[1][1]) < kMinFocalLength)
        node.refuse("has a focal length that is negative, zero or nearly zero");
    return matrix;
}

Matrix3 cameraOf(const Node &node)
{
    if (!equalsInAnyCase(node.key, "intrinsics"))
        return checkedCamera(node, squareOf(node));
    const std::vector<double> list = tableOf(node).numbers;
    if (list.size() != 4)
        node.refuse("is not the four numbers [fx, fy, cx, cy]");
    return checkedCamera(node, cameraMatrixOf(list));
}

std::optional<Matrix3> projectionOf(const Node &node)
{
    const Matrix3 matrix = squareOf(node, true);
    if (matrix == kIdentity || matrix == Matrix3{})
        return std::nullopt;
    return checkedCamera(node, matrix);
}

std::optional<Matrix3> rotationOf(const Node &node)
{
    const Matrix3 m = squareOf(node);
    if (m == kIdentity || m == Matrix3{})
        return std::nullopt;
    for (size_t a = 0; a < 3; a++) {
        for (size_t b = a; b < 3; b++) {
            if (std::abs(dot(m[a], m[b]) - kIdentity[a][b]) > kRotationTolerance)
                node.refuse("is not a rotation");
        }
    }
    if (determinant(m) < 0)
        node.refuse("is a reflection, not a rotation");
    return m;
}

// Coefficients under an unknown name would otherwise leave the lens uncorrected, with no error.
void refuseUnknownDistortion(const Node &camera)
{
    for (const Node &child : camera.children) {
        std::string key = child.key;
        std::transform(key.begin(), key.end(), key.begin(), g_ascii_tolower);
        if (!child.children.empty() && key.find("dist") != key.npos)
            child.refuse("is not a known key. Name the coefficients \"distortion_coefficients\"");
    }
}

std::vector<double> distortionOf(const Node &node)
{
    Table matrix = tableOf(node);
    if (!matrix.isVector())
        node.refuse("is not one row or one column");
    return std::move(matrix.numbers);
}

// OpenCV 5 writes true or false. OpenCV 4 writes a number, or from Python a matrix that starts with
// that number.
bool flagOf(const Node &node)
{
    if (node.kind != Node::Kind::Scalar) {
        const std::vector<double> numbers = tableOf(node).numbers;
        return !numbers.empty() && numbers.front() != 0;
    }
    return equalsInAnyCase(node.scalar, "true") ||
           (!equalsInAnyCase(node.scalar, "false") && node.number() != 0);
}

LensModel modelNamedBy(const Node &node)
{
    for (const char *name : {"plumb_bob", "rational_polynomial", "radtan", "none"}) {
        if (equalsInAnyCase(node.scalar, name))
            return LensModel::Pinhole;
    }
    if (equalsInAnyCase(node.scalar, "equidistant"))
        return LensModel::Fisheye;
    // A ROS driver that knows no model leaves the name empty.
    if (node.scalar.empty() && node.children.empty())
        return LensModel::Unnamed;
    node.refuse("is \"" + files::excerpt(node.scalar) +
                "\". The supported models are plumb_bob, rational_polynomial, radtan, equidistant "
                "and none");
}

LensModel modelOf(const Node &camera, const Node *name)
{
    if (const Node *kind = findAny(camera, {"camera_model"});
        kind && !equalsInAnyCase(kind->scalar, "pinhole"))
        kind->refuse("is \"" + files::excerpt(kind->scalar) + "\". Only pinhole is supported");
    if (const Node *mirror = findAny(camera, {"xi"}))
        mirror->refuse("belongs to the omnidirectional model, which is not supported");

    const LensModel named = name ? modelNamedBy(*name) : LensModel::Unnamed;
    const Node *flag = findAny(camera, {"fisheye_model"});
    if (!flag)
        return named;
    const LensModel flagged = flagOf(*flag) ? LensModel::Fisheye : LensModel::Pinhole;
    if (named != LensModel::Unnamed && named != flagged)
        flag->refuse("disagrees with \"distortion_model\"");
    return flagged;
}

int sideOf(const Node &node, double side)
{
    if (side != std::floor(side) || side < 1 || side > kMaxSide)
        node.refuse("must be in whole pixels from 1 to " + std::to_string(kMaxSide));
    return static_cast<int>(side);
}

std::optional<Size> sizeFromKeys(const Node &camera, const char *widthKey, const char *heightKey)
{
    const Node *width = findAny(camera, {widthKey});
    const Node *height = findAny(camera, {heightKey});
    if (!width && !height)
        return std::nullopt;
    if (!width || !height) {
        (width ? width : height)
            ->refuse(std::string("has no \"") + (width ? heightKey : widthKey) + "\" beside it");
    }
    // ROS's messages have zeros for a size that was never set.
    if (width->number() == 0 && height->number() == 0)
        return std::nullopt;
    return Size{sideOf(*width, width->number()), sideOf(*height, height->number())};
}

std::optional<Size> sizeOf(const Node &camera)
{
    if (const std::optional<Size> size = sizeFromKeys(camera, "image_width", "image_height"))
        return size;
    const Node *pair = findAny(camera, {"resolution", "cameraResolution"});
    if (!pair)
        return sizeFromKeys(camera, "width", "height");
    const std::vector<double> sides = tableOf(*pair).numbers;
    if (sides.size() != 2)
        pair->refuse("is not a width and a height");
    return Size{sideOf(*pair, sides[0]), sideOf(*pair, sides[1])};
}

// A ROS message describes the whole sensor, even if its frames show only the region "roi". Scaling
// the calibration to such a frame would be wrong.
void refuseRegion(const Node &camera, const std::optional<Size> &size)
{
    const Node *region = findAny(camera, {"roi"});
    const std::optional<Size> part = region ? sizeOf(*region) : std::nullopt;
    if (part && size && !(*part == *size))
        region->refuse("is only a part of the calibrated picture, which is not supported");
}

// These are the values that describe one camera. Each may be null.
struct CameraKeys {
    const Node *matrix = nullptr;
    const Node *distortion = nullptr;
    const Node *rotation = nullptr;
    const Node *projection = nullptr;
};

CameraKeys stereoKeys(const Node &root, unsigned index)
{
    const std::string number = std::to_string(uint64_t{index} + 1);
    return {findAny(root, {"M" + number}), findAny(root, {"D" + number}),
            findAny(root, {"R" + number}), findAny(root, {"P" + number})};
}

CameraKeys singleKeys(const Node &camera)
{
    CameraKeys keys;
    keys.matrix = findAny(camera, {"camera_matrix", "cameraMatrix", "K", "mtx", "intrinsics"});
    keys.distortion = findAny(camera, {"distortion_coefficients", "distortion_coeffs",
                                       "dist_coeffs", "distCoeffs", "D", "dist"});
    // Outside ROS, "R" and "P" usually give the camera's place in the world.
    if (findAny(camera, {"distortion_model"})) {
        keys.rotation = findAny(camera, {"rectification_matrix", "R"});
        keys.projection = findAny(camera, {"projection_matrix", "P"});
    }
    return keys;
}

Calibration read(const Node &camera, const CameraKeys &keys)
{
    Calibration result;
    const Node *modelName = findAny(camera, {"distortion_model"});
    result.model = modelOf(camera, modelName);
    result.camera = cameraOf(*keys.matrix);
    if (keys.distortion)
        result.distortion = distortionOf(*keys.distortion);
    else
        refuseUnknownDistortion(camera);
    if (modelName && equalsInAnyCase(modelName->scalar, "none") &&
        result.distortion != std::vector<double>(result.distortion.size()))
        modelName->refuse("is \"none\", but the coefficients are not zero");
    result.size = sizeOf(camera);
    refuseRegion(camera, result.size);
    if (keys.rotation)
        result.rectification = rotationOf(*keys.rotation);
    if (keys.projection)
        result.projection = projectionOf(*keys.projection);
    return result;
}

Calibration readCamera(const Node &root, unsigned index)
{
    const std::string number = std::to_string(index);
    if (const Node *camera = findAny(root, {"cam" + number})) {
        const CameraKeys keys = singleKeys(*camera);
        if (!keys.matrix)
            camera->refuse("has no \"intrinsics\"");
        return read(*camera, keys);
    }
    if (const CameraKeys keys = stereoKeys(root, index); keys.matrix)
        return read(root, keys);

    const CameraKeys keys = singleKeys(root);
    if (keys.matrix && index == 0)
        return read(root, keys);
    if (keys.matrix || findAny(root, {"cam0", "cam1", "M1", "M2"}))
        throw std::runtime_error("it has no camera " + number + ". The first camera is 0");
    if (findAny(root, {"R1"}))
        throw std::runtime_error("it has \"R1\" but no \"M1\". Join it to the file of intrinsics");
    throw std::runtime_error(
        "it has no camera matrix, such as \"camera_matrix\", \"K\", \"M1\" or Kalibr's \"cam0\"");
}

template <typename Step>
auto namingFile(const std::string &path, const Step &step)
try {
    return step();
} catch (const std::runtime_error &cause) {
    throw std::runtime_error("Cannot use the calibration file \"" + path + "\": " + cause.what());
}

} // namespace

CalibrationFile::CalibrationFile(const std::string &path)
    : CalibrationFile(path, namingFile(path, [&] { return files::readText(path); }))
{
}

CalibrationFile::CalibrationFile(std::string path, std::string_view text)
    : path_(std::move(path)),
      root_(namingFile(path_, [&] { return files::parseOpenCvStorage(text); }))
{
}

Calibration CalibrationFile::camera(unsigned index) const
{
    return namingFile(path_, [&] { return readCamera(root_, index); });
}

} // namespace clvideo::warp
