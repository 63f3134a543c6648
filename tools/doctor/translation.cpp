// SPDX-License-Identifier: LGPL-2.1-or-later
#include "translation.h"

#include "base/ref.h"
#include "elements/elements.h"
#include "warp/lens.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <stdexcept>

namespace clvideo::doctor {
namespace {

using Step = Translation::Step;

std::string textOf(double number)
{
    std::array<char, G_ASCII_DTOSTR_BUF_SIZE> text{};
    return g_ascii_formatd(text.data(), text.size(), "%.10g", number + 0.0);
}

std::string arrayOf(const std::vector<double> &numbers)
{
    std::string text;
    for (const double number : numbers)
        text.append(text.empty() ? "\"<" : ",").append(textOf(number));
    return text + ">\"";
}

// Holds the translation so far. A rule reads the properties that it knows from the element, which
// has parsed them, and the rest is passed on as it was typed.
class Translator {
public:
    explicit Translator(const StockElement &element) : stock(element) {}

    template <typename Value>
    Value take(const char *property)
    {
        Value value{};
        g_object_get(stock.element, property, &value, nullptr);
        taken.insert(property);
        return value;
    }

    void set(const char *name, const std::string &value)
    {
        result.ours.settings.push_back({name, value});
    }

    const StockElement &stock;
    Translation result{};
    std::set<std::string> taken;
};

bool scale(Translator &to)
{
    // Only below half the size does our default differ, and there it takes longer.
    const auto &[typed, element, in, out] = to.stock;
    if (typed.valueOf("method").empty() && in && out &&
        (in->width > 2 * out->width || in->height > 2 * out->height))
        to.set("method", "bilinear");
    return true;
}

bool flip(Translator &to)
{
    const auto *directions =
        static_cast<GEnumClass *>(g_type_class_peek(GST_TYPE_VIDEO_ORIENTATION_METHOD));
    gint direction = to.take<gint>("video-direction");
    // GStreamer 1.22.0 forgets this property. Its values have the numbers of the directions.
    if (const std::string method = to.stock.typed.valueOf("method");
        !method.empty() && to.stock.typed.valueOf("video-direction").empty()) {
        gst_util_set_object_arg(G_OBJECT(to.stock.element), "method", method.c_str());
        direction = to.take<gint>("method");
    }
    to.taken.insert("method");
    to.set("video-direction", directions->values[direction].value_nick);
    return direction != GST_VIDEO_ORIENTATION_CUSTOM;
}

// These are left, top, right and bottom.
std::array<int, 4> takeSides(Translator &to)
{
    return {to.take<gint>("left"), to.take<gint>("top"), to.take<gint>("right"),
            to.take<gint>("bottom")};
}

bool cropBy(Translator &to, const std::array<int, 4> &sides)
{
    const auto [left, top, right, bottom] = sides;
    if (!to.stock.in || *std::min_element(sides.begin(), sides.end()) < 0)
        return false;
    if (left + top + right + bottom > 0) {
        to.set("crop", arrayOf({1.0 * left, 1.0 * top, 1.0 * to.stock.in->width - left - right,
                                1.0 * to.stock.in->height - top - bottom}));
    }
    return true;
}

bool crop(Translator &to)
{
    // After a run, a side that was left to the caps has its real value.
    for (const char *side : {"left", "top", "right", "bottom"}) {
        if (to.stock.typed.valueOf(side) == "-1")
            return false;
    }
    return cropBy(to, takeSides(to));
}

// Our borders lie evenly on two opposite sides.
bool box(Translator &to)
{
    constexpr std::array kFills = {"0xff000000", "0xff00ff00", "0xff0000ff",
                                   "0xffff0000", "0xffffff00", "0xffffffff"};
    std::array<int, 4> sides = takeSides(to);
    const gint fill = to.take<gint>("fill");
    for (const int axis : {0, 1}) {
        if (sides[axis] >= 0 || sides[axis] != sides[axis + 2] || sides[axis] % 2 != 0 ||
            !to.stock.out)
            continue;
        sides[axis] = sides[axis + 2] = 0;
        const GstVideoInfo &out = *to.stock.out;
        to.set("background-color", kFills.at(fill));
        to.result.step = Step::Whole;
        to.result.capsAfter =
            (Ref<gchar>(g_strdup_printf("video/x-raw,width=%d,height=%d,pixel-aspect-ratio=%d/%d",
                                        out.width, out.height, out.par_n, out.par_d)))
                .get();
        break;
    }
    return cropBy(to, sides);
}

// The stock warps fill their corners with zeros, except in YUV.
void clearCorners(Translator &to)
{
    if (to.stock.in && GST_VIDEO_INFO_IS_RGB(&*to.stock.in) &&
        GST_VIDEO_INFO_HAS_ALPHA(&*to.stock.in))
        to.set("background-color", "0");
}

bool rotate(Translator &to)
{
    clearCorners(to);
    to.set("angle", textOf(to.take<gdouble>("angle") * -180 / M_PI));
    return true;
}

bool perspective(Translator &to)
{
    G_GNUC_BEGIN_IGNORE_DEPRECATIONS
    const std::unique_ptr<GValueArray, decltype(&g_value_array_free)> matrix(
        to.take<GValueArray *>("matrix"), g_value_array_free);
    G_GNUC_END_IGNORE_DEPRECATIONS
    std::vector<double> numbers(matrix->n_values);
    for (size_t index = 0; index < numbers.size(); index++)
        numbers[index] = g_value_get_double(&matrix->values[index]);
    to.set("matrix", arrayOf(numbers));
    clearCorners(to);
    return true;
}

// Returns the matrix for OpenCV's `alpha`. That stretches each axis on its own, where our `balance`
// keeps the pixels square. At 0 the frame lies within the corrected edges, and at 1 around them.
std::vector<double> zoomOf(const warp::Calibration &calibration, const GstVideoInfo &frame,
                           double alpha)
{
    constexpr int kSteps = 8;
    const warp::Lens lens(warp::LensModel::Pinhole, calibration.camera, calibration.distortion);
    const std::array last = {frame.width - 1.0, frame.height - 1.0};
    std::vector<double> matrix = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    for (const size_t axis : {0, 1}) {
        // These are the corrected places of the points on two opposite edges.
        std::array<std::set<double>, 2> edges;
        for (int step = 0; step <= kSteps; step++) {
            for (const int side : {0, 1}) {
                std::array<double, 2> point{};
                point[axis] = side * last[axis];
                point[1 - axis] = step * last[1 - axis] / kSteps;
                const Vector3 ray = lens.rayOf({point[0], point[1]});
                edges[side].insert(calibration.camera[axis][axis] * ray[axis] / ray[2] +
                                   calibration.camera[axis][2]);
            }
        }
        const double inner = (1 - alpha) * last[axis] / (*edges[1].begin() - *edges[0].rbegin());
        const double outer = alpha * last[axis] / (*edges[1].rbegin() - *edges[0].begin());
        matrix[4 * axis] = 1 / (inner + outer);
        matrix[3 * axis + 2] =
            (inner * *edges[0].rbegin() + outer * *edges[0].begin()) / (inner + outer);
    }
    return matrix;
}

// Without settings, the element waits for those of a cameracalibrate.
bool undistort(Translator &to)
try {
    const Ref<gchar> settings(to.take<gchar *>("settings"));
    if (!settings || !to.stock.in || !to.take<gboolean>("undistort"))
        return false;
    const warp::Calibration lens = warp::CalibrationFile("settings", settings.get()).camera(0);
    to.set("camera-matrix",
           arrayOf({lens.camera[0][0], lens.camera[1][1], lens.camera[0][2], lens.camera[1][2]}));
    to.set("distortion", arrayOf(lens.distortion));
    to.set("lens", "pinhole");
    to.set("matrix", arrayOf(zoomOf(lens, *to.stock.in, to.take<gfloat>("alpha"))));
    return true;
} catch (const std::exception &) {
    return false;
}

// Scores depend on the format, and the stock element takes only this one.
bool match(Translator &to)
{
    to.result.capsBefore = "video/x-raw,format=BGR";
    return true;
}

bool keep(Translator & /*to*/)
{
    return true;
}

struct Rule {
    Step step;
    bool (*apply)(Translator &);
};

// A tensor has more to agree on than a line can show, so tensor_converter has no rule.
const std::map<std::string, Rule> &rules()
{
    static const std::map<std::string, Rule> all = {
        {"bayer2rgb", {Step::Demosaic, keep}},
        {"cameraundistort", {Step::Warp, undistort}},
        {"compositor", {Step::Whole, keep}},
        {"perspective", {Step::Warp, perspective}},
        {"rotate", {Step::Warp, rotate}},
        {"templatematch", {Step::Whole, match}},
        {"videobox", {Step::Crop, box}},
        {"videoconvert", {Step::Convert, keep}},
        {"videoconvertscale", {Step::Scale, scale}},
        {"videocrop", {Step::Crop, crop}},
        {"videoflip", {Step::Turn, flip}},
        {"videoscale", {Step::Scale, scale}},
    };
    return all;
}

} // namespace

const char *replacementFor(const std::string &factory)
{
    for (const ElementInfo &element : elements()) {
        if (std::find(element.replaces.begin(), element.replaces.end(), factory) !=
            element.replaces.end())
            return element.name;
    }
    return nullptr;
}

bool takesSetting(const std::string &factory, const Setting &setting)
{
    // Our classes are static, so their references need not be given back.
    gpointer owner = g_type_class_ref(findElement(factory)->type());
    std::string name = setting.name;
    if (const size_t end = name.find("::"); end != std::string::npos) {
        const GstPadTemplate *pads =
            gst_element_class_get_pad_template(GST_ELEMENT_CLASS(owner), "sink_%u");
        if (!pads)
            return false;
        owner = g_type_class_ref(GST_PAD_TEMPLATE_GTYPE(pads));
        name.erase(0, end + 2);
    }
    GParamSpec *spec = g_object_class_find_property(G_OBJECT_CLASS(owner), name.c_str());
    if (!spec || G_IS_PARAM_SPEC_STRING(spec))
        return spec != nullptr;
    GValue value = G_VALUE_INIT;
    g_value_init(&value, spec->value_type);
    const LaunchPart part{LaunchPart::Kind::Element, factory, {setting}};
    const bool valid = gst_value_deserialize(&value, part.valueOf(setting.name).c_str()) &&
                       !g_param_value_validate(spec, &value);
    g_value_unset(&value);
    return valid;
}

std::optional<Translation> translate(const StockElement &stock)
{
    const auto rule = rules().find(stock.typed.text);
    const char *ours = replacementFor(stock.typed.text);
    if (rule == rules().end() || !ours)
        return std::nullopt;
    Translator to(stock);
    to.result = {rule->second.step, {LaunchPart::Kind::Element, ours}};
    if (!rule->second.apply(to))
        return std::nullopt;
    for (const Setting &setting : stock.typed.settings) {
        if (to.taken.count(setting.name) != 0)
            continue;
        if (!takesSetting(ours, setting))
            return std::nullopt;
        to.result.ours.settings.push_back(setting);
    }
    return to.result;
}

} // namespace clvideo::doctor
