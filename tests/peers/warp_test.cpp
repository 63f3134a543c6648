// SPDX-License-Identifier: LGPL-2.1-or-later
// The reference and clwarp must follow OpenCV's conventions for lenses and perspective.
#include "base/values.h"
#include "reference/warp.h"
#include "support/fixture.h"
#include "support/photo.h"

#include <opencv2/calib3d.hpp>

namespace clvideo::test {
namespace {

std::string pictureNamed(const std::string &name)
{
    return g_getenv("CLVIDEO_TEST_PICTURES") + ("/" + name);
}

cv::Matx33d matrixOf(const reference::Intrinsics &camera)
{
    return {camera.fx, camera.skew, camera.cx, 0, camera.fy, camera.cy, 0, 0, 1};
}

// OpenCV's maps are floats.
void expectSameMap(const reference::Warping &warping, const cv::Mat &xs, const cv::Mat &ys)
{
    for (int y = 0; y < xs.rows; y += 13) {
        for (int x = 0; x < xs.cols; x += 13) {
            const Point found = reference::inputOf(warping, {1.0 * x, 1.0 * y}).value();
            ASSERT_NEAR(found.x, xs.at<float>(y, x), 1e-3) << x << "," << y;
            ASSERT_NEAR(found.y, ys.at<float>(y, x), 1e-3) << x << "," << y;
        }
    }
}

TEST(OpenCvWarp, TheReferenceHasItsLensModels)
{
    const std::vector<double> all = {-0.2,  0.05,  0.003,  -0.002, 0.01,   0.1,  0.02,
                                     0.004, 0.002, -0.001, 0.003,  0.0005, 0.02, -0.03};
    reference::Warping warping;
    warping.camera = {520, 540, 310, 250};
    warping.view = {480, 470, 330, 230};
    cv::Matx33d rotation;
    cv::Rodrigues(cv::Vec3d(0.05, -0.1, 0.2), rotation);
    std::copy_n(rotation.val, 9, warping.rectification.begin());
    cv::Mat xs;
    cv::Mat ys;
    for (const int count : {4, 5, 8, 12, 14}) {
        SCOPED_TRACE(count);
        warping.distortion.assign(all.begin(), all.begin() + count);
        cv::initUndistortRectifyMap(matrixOf(*warping.camera), warping.distortion, rotation,
                                    matrixOf(warping.view), {640, 480}, CV_32F, xs, ys);
        expectSameMap(warping, xs, ys);
    }
    warping.fisheye = true;
    warping.distortion.resize(4);
    cv::fisheye::initUndistortRectifyMap(matrixOf(*warping.camera), warping.distortion, rotation,
                                         matrixOf(warping.view), {640, 480}, CV_32F, xs, ys);
    expectSameMap(warping, xs, ys);
}

TEST(OpenCvWarp, TheReferenceHasItsPerspectiveAndItsRotation)
{
    // Warping a picture of its own coordinates gives the map, to OpenCV's 1/32 pixel.
    cv::Mat places(200, 200, CV_32FC2);
    places.forEach<cv::Vec2f>(
        [](cv::Vec2f &place, const int *at) { place = cv::Vec2i(at[1], at[0]); });
    reference::Warping warping;
    warping.homography = {0.9, 0.1, 40, -0.05, 1.1, 50, 0.001, 0.002, 1};
    warping.angle = 20;
    warping.centre = {39.5, 29.5};
    // OpenCV's angles run anticlockwise, so this takes our output to its input.
    cv::Matx33d turn = cv::Matx33d::eye();
    cv::getRotationMatrix2D({39.5, 29.5}, 20, 1).copyTo(cv::Mat(2, 3, CV_64F, turn.val));
    cv::Mat map;
    cv::warpPerspective(places, map, cv::Matx33d(warping.homography.data()) * turn, {80, 60},
                        cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
    for (int y = 0; y < map.rows; y++) {
        for (int x = 0; x < map.cols; x++) {
            const Point found = reference::inputOf(warping, {1.0 * x, 1.0 * y}).value();
            ASSERT_NEAR(found.x, map.at<cv::Vec2f>(y, x)[0], 1.0 / 60);
            ASSERT_NEAR(found.y, map.at<cv::Vec2f>(y, x)[1], 1.0 / 60);
        }
    }
}

// Returns the root mean square distance of a chessboard's corners from the lines through them.
double crookedness(const cv::Mat &picture)
{
    const cv::Size board(9, 6);
    std::vector<cv::Point2f> corners;
    if (!cv::findChessboardCorners(picture, board, corners))
        throw std::runtime_error("There is no chessboard");
    cv::cornerSubPix(picture, corners, {5, 5}, {-1, -1}, {cv::TermCriteria::COUNT, 30, 0});
    const cv::Mat grid = cv::Mat(corners).reshape(2, board.height);
    double squares = 0;
    for (const cv::Mat &lines : {grid, cv::Mat(grid.t())}) {
        for (int row = 0; row < lines.rows; row++) {
            cv::Vec4f line;
            cv::fitLine(lines.row(row), line, cv::DIST_L2, 0, 0.01, 0.01);
            for (const cv::Point2f &corner : cv::Mat_<cv::Point2f>(lines.row(row)))
                squares +=
                    std::pow((corner.x - line[2]) * line[1] - (corner.y - line[3]) * line[0], 2);
        }
    }
    return std::sqrt(squares / (2 * board.area()));
}

using OpenCvLens = PathTest;
ON_EVERY_PATH(OpenCvLens);

TEST_P(OpenCvLens, ChessboardsComeOutAsStraight)
{
    const cv::FileStorage file(pictureNamed("left_intrinsics.yml"), cv::FileStorage::READ);
    Harness harness(on("clwarp calibration=" + pictureNamed("left_intrinsics.yml")),
                    videoCaps("GRAY8", 640, 480), "video/x-raw");
    std::array<double, 3> totals{};
    // There is no tenth picture.
    for (const char *number :
         {"01", "02", "03", "04", "05", "06", "07", "08", "09", "11", "12", "13", "14"}) {
        cv::Mat raw;
        cv::cvtColor(loadPhoto(pictureNamed(std::string("left") + number + ".jpg")), raw,
                     cv::COLOR_BGR2GRAY);
        cv::Mat theirs;
        cv::undistort(raw, theirs, file["camera_matrix"].mat(),
                      file["distortion_coefficients"].mat());
        const Ref<GstBuffer> out = harness.process(bufferOf(raw));
        const Mapping bytes(out.get());
        const cv::Mat ours(raw.size(), CV_8U, bytes.data());
        EXPECT_GT(cv::PSNR(ours, theirs), 50) << number;
        totals = {totals[0] + crookedness(raw), totals[1] + crookedness(ours),
                  totals[2] + crookedness(theirs)};
    }
    std::cout << "Corners lie " << totals[0] / 13 << " pixels off their lines. With clwarp "
              << totals[1] / 13 << ", with OpenCV " << totals[2] / 13 << "\n";
    EXPECT_LT(totals[1], 1.02 * totals[2]);
    EXPECT_LT(totals[1], totals[0] / 3);
    expectFrames(harness, 13);
}

using StockPerspective = ElementTest;

TEST_F(StockPerspective, HasTheSameMatrix)
{
    const std::string caps = videoCaps("GRAY8", 64, 48);
    // The stock element rounds down, so this matrix gives whole numbers.
    constexpr std::array kMatrix = {1.0, 1.0, -20.0, 0.0, 2.0, 3.0, 0.0, 0.0, 1.0};
    Harness ours("clwarp backend=cpu method=nearest-neighbour", caps, caps);
    Harness stock("perspective", caps, caps);
    GValue numbers = G_VALUE_INIT;
    setValue(g_value_init(&numbers, GST_TYPE_ARRAY), kMatrix);
    g_object_set_property(G_OBJECT(ours.element()), "matrix", &numbers);
    g_object_set_property(G_OBJECT(stock.element()), "matrix", &numbers);
    g_value_unset(&numbers);
    const Ref<GstBuffer> in = noise(caps);
    EXPECT_EQ(Mapping(ours.process(again(in)).get()).bytes(),
              Mapping(stock.process(again(in)).get()).bytes());
}

} // namespace
} // namespace clvideo::test
