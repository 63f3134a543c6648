// SPDX-License-Identifier: LGPL-2.1-or-later
#include "pose/model.h"

#include "image/pixel_format.h"
#include "pose/cpu_backend.h"
#include "pose/stencils.h"

#include <numeric>

namespace clvideo::pose {
namespace {

// With fewer pixels, almost any patch of clutter resembles the template at some angle.
constexpr int kFewestPixels = 64;
// A step between stencils moves a typical pixel this far. It is fine enough if an exact copy never
// scores less than this. The shortest is far quicker than the next level, which has four times
// the positions and twice the angles.
struct StepChoice {
    double pixels;
    double leastScore;
    double leastRadius; // With a smaller radius, the next level is quick enough, and safer.
};
constexpr std::array<StepChoice, 3> kSteps = {{{1.5, 0.8, 0}, {1.0, 0.65, 0}, {0.7, 0.42, 10}}};
constexpr double kLookalikeScore = 0.75;
constexpr double kSymmetryScore = 0.97;

// A Canvas is a frame that shows the template, so that the template can be tried on itself.
class Canvas {
public:
    // `background` shows around the template, and through its masked pixels.
    Canvas(const TemplateLevel &source, const Pose &pose, uint8_t background, int width, int height,
           int lastLevel)
    {
        std::vector<uint8_t> pixels(size_t{1} * width * height);
        const Placement toTemplate(pose.inverse());
        for (int y = 0, index = 0; y < height; y++) {
            for (int x = 0; x < width; x++, index++) {
                const TemplateLevel::Pixel pixel =
                    source.interpolate(toTemplate({x + 0.5, y + 0.5}));
                pixels[index] = static_cast<uint8_t>(
                    std::rint(background + pixel.coverage * (pixel.value - background)));
            }
        }
        HostImage image;
        static_cast<Geometry &>(image) = tightGeometry(width, width, height);
        image.data[0] = pixels.data();
        bands_.setThreadLimit(1);
        backend_.load(image, {}, {}, image.picture, lastLevel, bands_);
    }

    Backend &backend() { return backend_; }

    // Returns the best place for the template at this angle and scale, and its coarse score.
    Candidate find(const StencilMaker &maker, double angle, double scale = 1)
    {
        Stencils stencils;
        stencils.level = maker.level();
        maker.add(angle, scale, stencils);
        if (stencils.count() == 0)
            return {};
        const KeyMap map = backend_.rank(stencils);
        const double pixel = 1 << stencils.level;
        Point place;
        int32_t highest = 0;
        for (int y = 0; y < map.height; y++) {
            for (int x = 0; x < map.width; x++) {
                if (map.at(x, y) > highest) {
                    highest = map.at(x, y);
                    place = {(x + 0.5) * pixel, (y + 0.5) * pixel};
                }
            }
        }
        return {{place, angle, scale}, key::scoreOf(highest)};
    }

private:
    cpu::RowBands bands_;
    CpuBackend backend_;
};

// This is where the coarse search starts.
struct Start {
    int level = 0;
    double step = 0; // Neighbouring stencils differ by this angle, or this logarithm of the scale.
    double worstScore = 0;
};

// Fine textures fade from the coarse levels, and thin parts merge with their background. So this
// tries the levels from coarse to fine: on black and on white, with the template's centre on the
// corner of a pixel, and its angle halfway between two stencils.
Start chooseStart(const std::vector<TemplateLevel> &levels)
{
    const TemplateLevel &full = levels.front();
    const int last = levels.back().level();
    const int side =
        roundUp(static_cast<int>(std::hypot(full.width(), full.height())) + 1, 2 << last);
    const Point middle{side / 2.0, side / 2.0};
    const std::array<Pose, 2> poses = {Pose{middle, 0.5}, Pose{middle, -0.9}};
    std::array<Canvas, 2> canvases = {Canvas(full, poses[0], 0, side, side, last),
                                      Canvas(full, poses[1], 255, side, side, last)};
    Start best{0, 1 / full.radius(), 0};
    for (int level = last; level >= 0; level--) {
        // Level 0 is the slowest by far, and blurs nothing, so it is the last resort.
        if (level == 0 && best.worstScore >= 0.3)
            break;
        const StencilMaker maker(levels[level]);
        for (const auto &[pixels, least, leastRadius] : kSteps) {
            if (levels[level].radius() < leastRadius)
                continue;
            Start start{level, pixels / levels[level].radius(), 1};
            for (size_t index = 0; index < poses.size(); index++) {
                for (const double error : {-start.step / 2, start.step / 2}) {
                    const Candidate found = canvases[index].find(maker, poses[index].angle + error);
                    start.worstScore = std::min(start.worstScore, found.score);
                }
            }
            if (start.worstScore >= least)
                return start;
            if (start.worstScore > best.worstScore)
                best = start;
        }
    }
    return best;
}

// A correlation coefficient hardly notices a small notch, so this compares single pixels.
bool sameEverywhere(const TemplateLevel &level, Pose pose)
{
    pose.center = {std::ldexp(pose.center.x, -level.level()),
                   std::ldexp(pose.center.y, -level.level())};
    const Placement place(pose);
    float low = 255;
    float high = 0;
    float largest = 0;
    level.forEachPixel([&](int x, int y) {
        const float value = level.value(x, y);
        const std::optional<float> other = level.sample(place(level.offsetOf(x, y)));
        low = std::min(low, value);
        high = std::max(high, value);
        largest = std::max(largest, std::abs(value - other.value_or(value)));
    });
    return largest < 0.2F * (high - low);
}

// An edge or a stripe also looks the same when it slides along itself, but that is another place.
bool turnsAboutTheMiddle(const Pose &pose, const Model &model)
{
    const double farthestPivot = std::min(model.width, model.height) / 4.0;
    return std::hypot(pose.center.x, pose.center.y) <=
           2 * std::abs(std::sin(pose.angle / 2)) * farthestPivot;
}

uint8_t meanOf(const Picture &picture)
{
    const int64_t sum = std::inner_product(picture.luma.begin(), picture.luma.end(),
                                           picture.mask.begin(), int64_t{0});
    return static_cast<uint8_t>(sum / std::accumulate(picture.mask.begin(), picture.mask.end(), 0));
}

// Searches for the template in itself, at angles all around.
void findTurnedLookalikes(Canvas &canvas, const std::vector<TemplateLevel> &levels, Model &model)
{
    constexpr int kAngles = 72;
    const int coarsest = model.coarsest();
    const Point center{model.width / 2.0, model.height / 2.0};
    const StencilMaker maker(levels[coarsest]);
    Candidates candidates;
    for (int index = 1; index < kAngles; index++) {
        const Candidate best = canvas.find(maker, wrapped(2 * kPi * index / kAngles));
        if (best.score >= kLookalikeScore * model.worstCoarseScore)
            candidates.push_back(best);
    }

    const int fine = model.detailLevel();
    const auto symmetric = [&](Candidates tried, bool keepsAngles) {
        const auto poor = [](const Candidate &each) { return each.score < kSymmetryScore - 0.1; };
        for (int level = coarsest; level >= fine; level--) {
            model.aligners[level].refine(canvas.backend(), {{}, 3, 0.02, -1, false, keepsAngles},
                                         tried);
            tried.erase(std::remove_if(tried.begin(), tried.end(), poor), tried.end());
        }
        std::vector<Pose> poses;
        for (const Candidate &each : tried) {
            const Pose pose = Pose{{-center.x, -center.y}}.after(each.pose);
            if (sameEverywhere(levels[fine], pose))
                poses.push_back(pose);
        }
        return poses;
    };

    // A few angles that no regular polygon has show whether the template is round.
    if (candidates.size() == kAngles - 1) {
        const Candidates odd = {candidates[0], candidates[6], candidates[16], candidates[34]};
        model.round = symmetric(odd, true).size() == odd.size();
        if (model.round)
            return;
    }

    const Aligner &aligner = model.aligners.back();
    aligner.refine(canvas.backend(), {{}, 4, 0.05}, candidates);
    std::stable_sort(candidates.begin(), candidates.end(),
                     [](const Candidate &a, const Candidate &b) { return a.score > b.score; });
    Candidates distinct = {{Pose{center}}};
    for (const Candidate &candidate : candidates) {
        const auto same = [&](const Candidate &other) {
            return aligner.distance(candidate.pose, other.pose) < 0.3;
        };
        if (candidate.score >= kLookalikeScore &&
            std::none_of(distinct.begin(), distinct.end(), same))
            distinct.push_back(candidate);
    }
    distinct.erase(distinct.begin());
    for (const Candidate &candidate : distinct)
        model.lookalikes.push_back(Pose{{-center.x, -center.y}}.after(candidate.pose));
    for (const Pose &pose : symmetric(distinct, false)) {
        if (aligner.distance(pose, {}) >= 0.3 && turnsAboutTheMiddle(pose, model))
            model.symmetries.push_back(pose);
    }
}

// A corner, for one, looks the same at every scale, and only its far ends tell the scales apart.
void findScaledLookalikes(Canvas &canvas, const TemplateLevel &coarsest, Model &model)
{
    const StencilMaker maker(coarsest);
    Candidates candidates;
    for (const double scale : {0.84, 0.88, 0.92, 0.96, 1.04, 1.09, 1.14, 1.19}) {
        if (std::abs(scale - 1) <= 2 * model.ranges.scale)
            candidates.push_back(canvas.find(maker, 0, scale));
    }
    model.aligners.back().refine(canvas.backend(), {{0, 0.2}, 4, 0.05, -1, false, true, true},
                                 candidates);
    for (const Candidate &candidate : candidates) {
        if (candidate.score >= kLookalikeScore * model.worstCoarseScore)
            model.lookalikes.push_back(
                Pose{{-model.width / 2.0, -model.height / 2.0}}.after(candidate.pose));
    }
}

} // namespace

Model::Model(const Picture &picture, Ranges searched)
    : width(picture.width), height(picture.height), ranges(searched)
{
    std::vector<TemplateLevel> levels = {TemplateLevel(picture)};
    for (TemplateLevel next = levels.back().halved(); next.count() >= kFewestPixels;
         next = next.halved())
        levels.push_back(next);

    const Start start = chooseStart(levels);
    worstCoarseScore = start.worstScore;
    for (int level = 0; level <= start.level; level++)
        aligners.emplace_back(levels[level]);
    Canvas canvas(levels.front(), {{width / 2.0, height / 2.0}}, meanOf(picture), width, height,
                  start.level);
    if (ranges.angle > 0)
        findTurnedLookalikes(canvas, levels, *this);
    if (ranges.scale > 0)
        findScaledLookalikes(canvas, levels[start.level], *this);
    stencils = StencilMaker(levels[start.level])
                   .cover({round ? 0 : ranges.angle, ranges.scale}, start.step);
    upright.level = std::max(start.level - 1, 0);
    StencilMaker(levels[upright.level]).add(0, 1, upright);
}

} // namespace clvideo::pose
