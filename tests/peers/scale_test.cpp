// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests compare the scaler's reference with OpenCV and zimg.
#include "image/pixel_format.h"
#include "reference/scale.h"
#include "support/aligned_image.h"
#include "support/random.h"
#include "support/zimg.h"

#include <opencv2/imgproc.hpp>

namespace clvideo::test {
namespace {

using chain::ScaleMethod;

// The codes keep away from both ends of the range, so that no filter overshoots.
void paint(const HostImage &image, Random &random)
{
    for (int plane = 0; plane < image.planeCount; plane++) {
        for (int y = 0; y < image.planes[plane].rows; y++) {
            for (int x = 0; x < image.planes[plane].rowBytes; x++)
                image.row(plane, y)[x] = static_cast<uint8_t>(random.between(80, 176));
        }
    }
}

cv::Mat planeOf(const HostImage &image, int plane, int type)
{
    const PlaneShape &shape = image.planes[plane];
    return {shape.rows, shape.rowBytes / CV_ELEM_SIZE(type), type, image.data[plane],
            static_cast<size_t>(shape.stride)};
}

// Returns the largest difference between the reference and the peer's floats. It leaves out
// `margin` samples at each edge. NaN stays NaN.
double largestError(const reference::ScaledFrame &ours, int component, const cv::Mat &theirs,
                    int margin = 0)
{
    double largest = 0;
    for (int y = margin; y < theirs.rows - margin; y++) {
        for (int x = margin; x < theirs.cols - margin; x++) {
            const double error = std::abs(ours.at(component, x, y) - theirs.at<float>(y, x));
            largest = std::isnan(error) ? error : std::max(largest, error);
        }
    }
    return largest;
}

TEST(ScaleReference, BilinearIsOpenCvsWithAnyCropAndTurn)
{
    Random random;
    for (int round = 0; round < 200; round++) {
        const AlignedImage in(tightGeometry(*findFormat("GRAY8"), 120, 90));
        paint(in, random);
        const Rect crop{random.between(0, 20), random.between(0, 20), random.between(1, 100),
                        random.between(1, 70)};
        const Rect out{0, 0, random.between(1, 150), random.between(1, 150)};
        const Orientation turn{random.coin(), random.coin(), random.coin()};

        cv::Mat theirs;
        planeOf(in, 0, CV_8U)({crop.x, crop.y, crop.width, crop.height}).convertTo(theirs, CV_32F);
        if (turn.transposed)
            theirs = theirs.t();
        if (turn.flipX)
            cv::flip(theirs, theirs, 1);
        if (turn.flipY)
            cv::flip(theirs, theirs, 0);
        cv::resize(theirs, theirs, {out.width, out.height}, 0, 0, cv::INTER_LINEAR);

        const reference::ScaledFrame ours(
            in, {{"GRAY8"}, {"GRAY8"}, out.width, out.height, {crop, out, turn}});
        // OpenCV's positions are floats, good to 2^-17 pixel here. That is 0.002 codes on each
        // axis.
        ASSERT_LT(largestError(ours, 0, theirs), 0.01) << "in round " << round;
    }
}

// zimg mirrors the picture at its edges, so only the samples further inside can agree.
TEST(ScaleReference, WidenedFiltersAndChromaSitesAreZimgs)
{
    constexpr int kMargin = 10;
    Random random;
    const AlignedImage in(tightGeometry(*findFormat("I420"), 192, 160));
    paint(in, random);
    for (const ScaleMethod method :
         {ScaleMethod::Bilinear2, ScaleMethod::Lanczos, ScaleMethod::Hermite, ScaleMethod::Spline,
          ScaleMethod::CatmullRom, ScaleMethod::Mitchell}) {
        for (int round = 0; round < 8; round++) {
            // zimg treats ratios of 1 and 2 in its own way, and these sizes avoid them.
            const Rect size{0, 0, 4 * random.between(12, 70) + 2, 4 * random.between(12, 70) + 2};
            const bool subsampled = round & 1;
            const bool cosited = round & 2;
            Zimg::Format from = Zimg::i420(in.width, in.height);
            from.chroma_location = cosited ? ZIMG_CHROMA_TOP_LEFT : ZIMG_CHROMA_CENTER;
            Zimg::Format to = from;
            to.width = size.width;
            to.height = size.height;
            to.subsample_w = to.subsample_h = subsampled;
            to.pixel_type = ZIMG_PIXEL_FLOAT;

            const char *format = subsampled ? "I420" : "Y444";
            Geometry floats = tightGeometry(*findFormat(format), size.width, size.height);
            for (PlaneShape &plane : floats.planes)
                plane.rowBytes *= sizeof(float);
            const AlignedImage out(floats);
            Zimg(from, to, method).run(in, out);

            const ChromaSite site{cosited, cosited};
            const reference::ScaledFrame ours(in, {{"I420", {}, site},
                                                   {format, {}, site},
                                                   size.width,
                                                   size.height,
                                                   {in.picture, size},
                                                   method});
            for (int c = 0; c < 3; c++) {
                const cv::Mat codes = planeOf(out, c, CV_32F) * (c ? 224 : 219) + (c ? 128 : 16);
                EXPECT_LT(largestError(ours, c, codes, kMargin), 0.05)
                    << "component " << c << ", method " << static_cast<int>(method) << ", round "
                    << round;
            }
        }
    }
}

} // namespace
} // namespace clvideo::test
