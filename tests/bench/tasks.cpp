// SPDX-License-Identifier: LGPL-2.1-or-later
#include "bench/tasks.h"

#include "convert/scaler.h"
#include "debayer/demosaicer.h"
#include "hog/extractor.h"
#include "match/matcher.h"
#include "support/types.h"

#include <opencv2/imgproc.hpp>

namespace clvideo::bench {
namespace {

Geometry padded(Geometry geometry, int padding)
{
    for (PlaneShape &plane : geometry.planes)
        plane.stride += padding;
    return geometry;
}

Geometry videoGeometry(const char *format, cv::Size size)
{
    return tightGeometry(*findFormat(format), size.width, size.height);
}

Channels channelsOf(const char *format)
{
    return Channels::of(*findFormat(format));
}

} // namespace

Task::Task(std::shared_ptr<Operation> work, const Geometry &inGeometry, const Geometry &outGeometry)
    : operation(std::move(work)),
      in(std::make_shared<ScratchFrame>(inGeometry, Access::Read, true, counters)),
      out(std::make_shared<ScratchFrame>(outGeometry, Access::Read, true, counters))
{
}

Task &Task::withNoise()
{
    in->paint(6);
    operation->beginFrame({in}, {});
    return *this;
}

Task &Task::with(const cv::Mat &pixels, const Channels &channels)
{
    cv::Mat spread = cv::Mat::zeros(pixels.size(), CV_8UC(channels.pixelBytes));
    for (int channel = 0; channel < channels.count; channel++)
        cv::mixChannels(pixels, spread, {channel, channels.offsets[channel]});
    // The other planes are never read, so they may hold any bytes.
    HostImage image{in->geometry(), {spread.data, spread.data, spread.data}};
    image.planes[1].stride = image.planes[2].stride = 0;
    image.planes[0].stride = static_cast<int>(spread.step);
    in->copy(image);
    operation->beginFrame({in}, {});
    return *this;
}

double Task::bytes() const
{
    double total = 0;
    std::vector<std::shared_ptr<Frame>> frames = inputs;
    frames.push_back(out);
    for (const std::shared_ptr<Frame> &frame : frames) {
        const Geometry &geometry = frame->geometry();
        for (int plane = 0; plane < geometry.planeCount; plane++)
            total += 1.0 * geometry.planes[plane].rowBytes * geometry.planes[plane].rows;
    }
    return total;
}

Task conversion(const char *in, const char *out, cv::Size size, bool linear, int padding)
{
    const chain::Request request = test::yuvToRgb(*findFormat(in), *findFormat(out),
                                                  static_cast<chain::ChromaResampler>(linear));
    return Task(std::make_shared<convert::Scaler>(request),
                padded(videoGeometry(in, size), padding), padded(videoGeometry(out, size), padding))
        .withNoise();
}

Task demosaicing(const char *suffix, const char *out, cv::Size size, int method, int padding)
{
    const debayer::Parameters parameters{debayer::findRawFormat(suffix),
                                         {},
                                         static_cast<debayer::Method>(method),
                                         test::typeOf(out)};
    return Task(std::make_shared<debayer::Demosaicer>(parameters,
                                                      std::make_shared<debayer::Controls>()),
                padded(tightGeometry(parameters.in->rowBytes(size.width), size.width, size.height),
                       padding),
                padded(videoGeometry(out, size), padding))
        .withNoise();
}

Task balancing(const cv::Mat &scene)
{
    const debayer::Parameters parameters{
        debayer::findRawFormat("10m"), {}, {}, test::typeOf("NV12")};
    const auto controls = std::make_shared<debayer::Controls>();
    controls->edit([](debayer::Settings &settings) {
        settings.autoWhiteBalance = true;
        settings.gamma = debayer::Gamma::Srgb;
    });
    // The fifth byte of each group has the lowest bits, which are noise.
    cv::Mat raw(scene.rows, parameters.in->rowBytes(scene.cols), CV_8UC1);
    cv::randu(raw, 0, 256);
    for (int y = 0; y < scene.rows; y++) {
        for (int x = 0; x < scene.cols; x++)
            raw.at<uint8_t>(y, x + x / 4) = scene.at<cv::Vec3b>(y, x)[2 - x % 2 - y % 2];
    }
    Task task(std::make_shared<debayer::Demosaicer>(parameters, controls),
              tightGeometry(raw.cols, scene.cols, scene.rows), videoGeometry("NV12", scene.size()));
    task.in->copy({task.in->geometry(), {raw.data}});
    task.operation->beginFrame({task.in}, {});
    return task;
}

Task hogOf(const char *in, const char *out, cv::Size size, bool gamma, int padding)
{
    hog::Parameters parameters;
    parameters.gamma = gamma;
    parameters.in = channelsOf(in);
    parameters.glyphFormat = findFormat(out);
    Geometry result = hog::gradientGeometry(size.width, size.height);
    if (parameters.glyphFormat) {
        parameters.output = hog::Output::Glyphs;
        result = videoGeometry(out, size);
    } else if (out == std::string("blocks")) {
        parameters.output = hog::Output::Blocks;
        result = hog::blockGeometry(parameters.blocksIn(size.width),
                                    parameters.blocksIn(size.height), parameters.bins);
    }
    return Task(std::make_shared<hog::Extractor>(parameters),
                padded(videoGeometry(in, size), padding), result)
        .withNoise();
}

std::vector<cv::Mat> cutTemplates(const cv::Mat &scene, int count)
{
    std::vector<cv::Mat> templates(count);
    for (int index = 0; index < count; index++)
        scene(cv::Rect(200 * index + 50, 150 * index + 30, kTemplateSide, kTemplateSide))
            .copyTo(templates[index]);
    return templates;
}

Task search(const cv::Mat &scene, const std::vector<cv::Mat> &templates, int method,
            unsigned maxMatches, const char *format, int padding)
{
    const bool grey = scene.channels() == 1;
    if (!format)
        format = grey ? "GRAY8" : "BGR";
    const auto list = std::make_shared<match::Templates>();
    for (const cv::Mat &pixels : templates) {
        cv::Mat rgba;
        cv::cvtColor(pixels, rgba, grey ? cv::COLOR_GRAY2RGBA : cv::COLOR_BGR2RGBA);
        const auto made = std::make_shared<match::Template>();
        made->width = rgba.cols;
        made->height = rgba.rows;
        made->rgba.assign(rgba.datastart, rgba.dataend);
        list->push_back(made);
    }
    const match::Parameters parameters{
        channelsOf(format), {Matrix::Bt601, true}, static_cast<match::Method>(method)};
    const auto controls = std::make_shared<match::Controls>();
    controls->edit([&](match::ControlValues &values) {
        values.templates = list;
        values.settings.tolerance = kMismatchTolerance;
        values.settings.maxMatches = maxMatches;
        if (maxMatches == 0)
            values.settings.maxOverlap = 1;
        if (parameters.method == match::Method::Mismatch)
            values.settings.threshold = kMismatchThreshold;
    });
    return Task(std::make_shared<match::Matcher>(parameters, controls),
                padded(videoGeometry(format, scene.size()), padding), {})
        .with(scene, parameters.in);
}

} // namespace clvideo::bench
