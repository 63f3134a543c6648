// SPDX-License-Identifier: LGPL-2.1-or-later
#include "hog/detector.h"

#include "hog/device_search.h"

#include <cfloat>
#include <cmath>
#include <map>
#include <random>
#include <utility>

namespace clvideo::hog {
namespace {

// Returns the lowest float that reaches the threshold.
float floatThreshold(double threshold)
{
    const auto nearest = static_cast<float>(std::clamp<double>(threshold, -FLT_MAX, FLT_MAX));
    return nearest < threshold ? std::nextafter(nearest, HUGE_VALF) : nearest;
}

// Returns an empty string if the search can cover what the user has asked for.
std::string searchWarning(const DetectorSettings &settings, const Pyramid &pyramid, Rect picture)
{
    const int lowest = lowestHeight(*settings.model, settings);
    const std::string smallest =
        "the smallest window is " + std::to_string(lowest) + " pixels tall";
    if (settings.maxHeight != 0 && settings.maxHeight < lowest) {
        return "Nothing can be detected, because max-height is " +
               std::to_string(settings.maxHeight) + " and " + smallest + ". See min-height";
    }
    if (pyramid.levels().empty() &&
        (settings.region || !Pyramid(settings.model, {}, picture).levels().empty())) {
        return "Nothing can be detected, because no window fits. The frame is " +
               std::to_string(picture.width) + "x" + std::to_string(picture.height) + ", and " +
               smallest + ". See region, padding and min-height";
    }
    if (settings.minHeight != 0 && settings.minHeight < lowest)
        return "min-height is below half of the model's height, so " + smallest;
    return "";
}

// Returns whether `others` has each of the candidates that is clearly above the threshold.
bool allAreIn(const std::vector<Candidate> &candidates, const std::vector<Candidate> &others,
              float threshold)
{
    std::map<std::array<int, 3>, float> scores;
    for (const Candidate &other : others)
        scores[{other.level, other.x, other.y}] = other.score;
    return std::all_of(candidates.begin(), candidates.end(), [&](const Candidate &candidate) {
        const auto other = scores.find({candidate.level, candidate.x, candidate.y});
        return std::abs(candidate.score - (other == scores.end() ? threshold : other->second)) <=
               kScoreTolerance;
    });
}

// The weights add up to 0 in each block, so about half of the windows of noise score above 0.
std::shared_ptr<const Model> noiseModel()
{
    auto model = std::make_shared<Model>();
    model->width = 24;
    model->height = 32;
    std::minstd_rand random;
    while (model->weights.size() < model->weightCount()) {
        const float weight = static_cast<float>(random() % 256) / 512;
        model->weights.insert(model->weights.end(), {weight, -weight});
    }
    return model;
}

} // namespace

bool Detector::beginFrame(FrameList inputs, const Warn &warn)
{
    const DetectorSettings settings = controls_->get();
    const Rect &picture = inputs[0]->geometry().picture;
    if (!query_.pyramid || !query_.pyramid->isFor(*settings.model, settings, picture)) {
        query_.pyramid = std::make_shared<Pyramid>(settings.model, settings, picture);
        const std::string warning = searchWarning(settings, *query_.pyramid, picture);
        if (std::exchange(lastWarning_, warning) != warning && !warning.empty())
            warn(warning);
    }
    query_.threshold = floatThreshold(settings.threshold);
    suppression_ = settings;
    candidates_.clear();
    return true;
}

void Detector::runOnCpu(HostImages inputs, const HostImage & /*out*/, cpu::RowBands &bands)
{
    if (!cpu_ || &cpu_->pyramid() != query_.pyramid.get())
        cpu_.emplace(format_, query_.pyramid);
    candidates_.clear();
    cpu_->run(inputs[0], query_.threshold, bands, candidates_);
}

std::unique_ptr<Launcher> Detector::compile(opencl::Builder &builder) const
{
    if constexpr (kHasOpenCl)
        return makeSearchLauncher(Channels::of(format_), builder);
    return nullptr;
}

std::vector<SelfCheck> Detector::selfChecks() const
{
    constexpr int kHeight = 45;
    DetectorSettings settings;
    settings.model = noiseModel();
    settings.minHeight = 24;
    settings.scaleStep = 1.5;
    settings.padding = 8;
    const auto check = [&](int width, double threshold) -> SelfCheck {
        settings.threshold = threshold;
        return {std::make_shared<Detector>(format_, std::make_shared<DetectorControls>(settings)),
                {tightGeometry(format_, width, kHeight)},
                {}};
    };
    // The second check compares every window. It runs in buffers that the first one has filled, so
    // a kernel that skips some work cannot find the right values there by chance.
    return {check(kSelfCheckWidths.back(), 0), check(kSelfCheckWidths.back() / 2, -HUGE_VAL)};
}

std::string Detector::kind() const
{
    const Channels channels = Channels::of(format_);
    return "hog detector " + std::to_string(channels.count) + " " +
           std::to_string(channels.pixelBytes);
}

std::unique_ptr<Operation> Detector::snapshot() const
{
    auto copy = std::make_unique<Detector>(format_, controls_);
    copy->query_ = query_;
    copy->suppression_ = suppression_;
    return copy;
}

bool Detector::agrees(const HostImage & /*out*/, const Operation &reference,
                      const HostImage & /*expected*/) const
{
    const std::vector<Candidate> &others = dynamic_cast<const Detector &>(reference).candidates_;
    return allAreIn(candidates_, others, query_.threshold) &&
           allAreIn(others, candidates_, query_.threshold);
}

double Detector::load() const
{
    if (!query_.pyramid) // No frame has begun yet.
        return 1;
    // The blocks take about as long for each pixel as this many weights take.
    constexpr double kWeightsPerPixel = 128;
    const Model &model = query_.pyramid->model();
    return 1 + query_.pyramid->cellCount() * (kWeightsPerPixel * model.cellSize * model.cellSize +
                                              static_cast<double>(model.weightCount()));
}

} // namespace clvideo::hog
