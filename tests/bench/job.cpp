// SPDX-License-Identifier: LGPL-2.1-or-later
#include "bench/job.h"

#include "schedule/times.h"
#include "support/photo.h"

#include <deque>
#include <map>

namespace clvideo::bench {
namespace {

// Peers round and filter differently, so this only checks that they do the same job.
void checkResult(const Job &job, const cv::Mat &ours, const cv::Mat &theirs)
{
    const auto values = [&](const cv::Mat &bytes) {
        return cv::Mat(1,
                       static_cast<int>(bytes.total() * bytes.elemSize() / CV_ELEM_SIZE(job.depth)),
                       job.depth, bytes.data);
    };
    const double white = job.depth == CV_8U ? 255 : 1;
    if (values(ours).size() != values(theirs).size() ||
        cv::norm(values(ours), values(theirs), cv::NORM_L1) > 0.04 * white * values(ours).cols)
        throw std::runtime_error("a peer has another result for " + job.title);

    // Masks are too small for that mean. In their blocks, most pixels equal the next one.
    for (const cv::Rect &mask : job.masks) {
        for (const cv::Mat &result : {ours, theirs}) {
            const cv::Mat luma(kFullHd, CV_8U, result.data);
            if (cv::countNonZero(luma(mask) != luma(mask + cv::Point(1, 0))) > mask.area() / 5)
                throw std::runtime_error("a mask is missing in " + job.title);
        }
    }
}

} // namespace

void race(Scoreboard &board, const Job &job)
{
    // Both sides have their default settings, which include the number of threads.
    cv::setNumThreads(-1);
    std::deque<JobRunner> runners;
    runners.emplace_back(job.feed, Way{kSink});
    const auto [expected, boxes] = runners.emplace_back(job.feed, job.ours).result();
    if (boxes < job.boxes)
        throw std::runtime_error("only " + std::to_string(boxes) + " boxes for " + job.title);
    for (const Peer &peer : job.peers)
        checkResult(job, expected, runners.emplace_back(job.feed, peer.way).result().first);

    std::vector<std::vector<double>> codecs(runners.size());
    std::vector<std::function<double()>> contenders;
    contenders.reserve(runners.size());
    for (size_t index = 0; index < runners.size(); index++) {
        contenders.emplace_back([&, index] {
            const JobTimes own = runners[index].cpuTimes();
            codecs[index].push_back(own.codecs);
            return own.pixels;
        });
    }
    const std::vector<double> times = takeTurns(contenders, job.target < 50 ? 7 : 3);
    // The source alone shows what feeding the pipeline costs, which is no pixel work.
    const auto timesOf = [&](size_t index) {
        return Scoreboard::Times{times[index] - times[0],
                                 times[0] + medianOf(codecs[index].begin(), codecs[index].end())};
    };

    // Each peer counts with its quickest way, and the target is for the quickest peer.
    std::map<std::string, size_t> peers;
    for (size_t index = 2; index < runners.size(); index++) {
        size_t &quickest = peers.emplace(job.peers[index - 2].name, index).first->second;
        quickest = times[index] < times[quickest] ? index : quickest;
    }
    const double best = *std::min_element(times.begin() + 2, times.end());
    for (const auto &[name, index] : peers)
        board.add(job.title, timesOf(1), name, timesOf(index),
                  times[index] == best ? job.target : 0);
}

std::string raw(const char *format, cv::Size size)
{
    return test::videoCaps(format, size.width, size.height);
}

std::string chain(std::initializer_list<std::string> parts)
{
    std::string text;
    for (const std::string &part : parts)
        text += (text.empty() ? "" : " ! ") + part;
    return text;
}

cv::Mat frameOf(const cv::Mat &photo, const char *format, cv::Size size)
{
    cv::Mat bgr;
    cv::resize(photo, bgr, size, 0, 0, cv::INTER_CUBIC);
    if (g_str_equal(format, "BGR"))
        return bgr;
    test::Harness converter("clconvertscale backend=cpu", test::capsOf(bgr), raw(format, size));
    const cv::Mat bytes(test::Mapping(converter.process(test::bufferOf(bgr)).get()).bytes(), true);
    return bytes.reshape(1, g_str_equal(format, "GRAY8") ? size.height : 1);
}

cv::Mat mosaicOf(const cv::Mat &bgr)
{
    cv::Mat mosaic(bgr.size(), CV_8U);
    for (int y = 0; y < bgr.rows; y++) {
        for (int x = 0; x < bgr.cols; x++)
            mosaic.at<uint8_t>(y, x) = bgr.at<cv::Vec3b>(y, x)[y % 2 + x % 2];
    }
    return mosaic;
}

void reduceNv12(const cv::Mat &bytes, cv::Size from, cv::Size to, cv::Mat &out)
{
    out.create(to.height * 3 / 2, to.width, CV_8U);
    cv::resize(cv::Mat(from, CV_8U, bytes.data), cv::Mat(to, CV_8U, out.data), to);
    cv::resize(cv::Mat(from / 2, CV_8UC2, bytes.data + from.area()),
               cv::Mat(to / 2, CV_8UC2, out.data + to.area()), to / 2);
}

void toLetterbox(const cv::Mat &rgb, cv::Mat &planes, cv::Mat &tensor)
{
    const int side = rgb.cols;
    planes.create(3 * rgb.rows, side, CV_8U);
    // The borders stay from frame to frame, as ours do.
    if (tensor.empty())
        tensor = cv::Mat(3 * side, side, CV_32F, 114 / 255.0);
    std::array<cv::Mat, 3> each;
    for (int channel = 0; channel < 3; channel++)
        each[channel] = planes.rowRange(channel * rgb.rows, (channel + 1) * rgb.rows);
    cv::split(rgb, each.data());
    for (int channel = 0; channel < 3; channel++) {
        const int top = channel * side + (side - rgb.rows) / 2;
        each[channel].convertTo(tensor.rowRange(top, top + rgb.rows), CV_32F, 1 / 255.0);
    }
}

} // namespace clvideo::bench
