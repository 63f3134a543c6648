// SPDX-License-Identifier: LGPL-2.1-or-later
// cltensor must give a model what the usual code with OpenCV gives it.
#include "support/fixture.h"
#include "support/photo.h"
#include "support/tensors.h"

namespace clvideo::test {
namespace {

class OpenCvTensor : public PathTest {};
ON_EVERY_PATH(OpenCvTensor);

cv::Mat letterbox(const cv::Mat &picture, int side)
{
    const double scale = static_cast<double>(side) / std::max(picture.cols, picture.rows);
    cv::Mat inner;
    cv::resize(picture, inner, {cvRound(picture.cols * scale), cvRound(picture.rows * scale)}, 0, 0,
               cv::INTER_LINEAR);
    const cv::Size border(side - inner.cols, side - inner.rows);
    cv::Mat padded;
    cv::copyMakeBorder(inner, padded, border.height / 2, (border.height + 1) / 2, border.width / 2,
                       (border.width + 1) / 2, cv::BORDER_CONSTANT, cv::Scalar::all(114));
    return padded;
}

TEST_P(OpenCvTensor, IsWithinOneCodeOfResizeBorderAndNormalisation)
{
    const std::array mean{0.485, 0.456, 0.406};
    const std::array deviation{0.229, 0.224, 0.225};
    Harness harness(on("cltensor mean=\"<0.485,0.456,0.406>\" std=\"<0.229,0.224,0.225>\""), "",
                    "ANY");
    double largest = 0;
    guint64 frames = 0;
    for (const char *name : {"/fruits.jpg", "/baboon.jpg", "/building.jpg"}) {
        const cv::Mat photo = loadPhoto(g_getenv("CLVIDEO_TEST_PICTURES") + std::string(name));
        harness.setInput(capsOf(photo));
        for (const int side : {224, 416, 640}) {
            g_object_set(harness.element(), "width", side, "height", side, nullptr);
            std::vector<double> tensor = elementsOf(harness.process(bufferOf(photo)), "float32");
            frames++;
            const cv::Mat planes = cv::Mat(tensor).reshape(1, 3 * side);
            std::vector<cv::Mat> bgr;
            cv::split(letterbox(photo, side), bgr);
            for (int channel = 0; channel < 3; channel++) {
                const double step = 1 / (255 * deviation[channel]);
                cv::Mat expected;
                bgr[2 - channel].convertTo(expected, CV_64F, step,
                                           -mean[channel] / deviation[channel]);
                const cv::Mat plane = planes.rowRange(channel * side, (channel + 1) * side);
                largest = std::max(largest, cv::norm(plane, expected, cv::NORM_INF) / step);
            }
        }
    }
    std::cout << "The largest difference is " << largest << " codes\n";
    EXPECT_LE(largest, 1.001);
    expectFrames(harness, frames);
}

} // namespace
} // namespace clvideo::test
