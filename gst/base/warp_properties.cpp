// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/warp_properties.h"

#include "base/messages.h"

namespace clvideo {
namespace {

using warp::LensModel;
using warp::Mount;
using warp::Projection;

GParamSpec *newLensSpec()
{
    const GType type = enumType(
        "GstClVideoLens",
        {{LensModel::Unnamed, "auto", "As the file or the number of coefficients says"},
         {LensModel::Pinhole, "pinhole", "OpenCV's model with 4, 5, 8, 12 or 14 coefficients"},
         {LensModel::Fisheye, "fisheye", "OpenCV's fisheye model, with 4 coefficients"}});
    return enumSpec("lens", "Lens", "The model that the distortion coefficients belong to",
                    LensModel::Unnamed, type);
}

GParamSpec *newMountSpec()
{
    const GType type =
        enumType("GstClVideoMount", {{Mount::Wall, "wall", "The lens looks ahead"},
                                     {Mount::Ceiling, "ceiling", "The lens looks down"}});
    return enumSpec("mount", "Mount", "Where the lens looks, for pan and tilt", Mount::Wall, type);
}

GParamSpec *newProjectionSpec()
{
    const GType type = enumType(
        "GstClVideoProjection",
        {{Projection::Rectilinear, "rectilinear", "Straight lines stay straight"},
         {Projection::Equirectangular, "equirectangular", "A panorama of longitude and latitude"}});
    return enumSpec("projection", "Projection", "How the view is laid flat",
                    Projection::Rectilinear, type);
}

GParamSpec *numberSpec(const char *name, const char *nick, const char *blurb, double least,
                       double most, double initial = 0)
{
    return g_param_spec_double(name, nick, blurb, least, most, initial, kControllable);
}

void refuseIf(const std::string &failure, const GParamSpec *spec)
{
    if (!failure.empty())
        throw BadSetting(failure + ". The property " + spec->name + " keeps its old value");
}

void chooseCamera(WarpSettings &settings)
{
    settings.calibration =
        settings.file ? std::make_shared<warp::Calibration>(settings.file->camera(settings.camera))
                      : nullptr;
}

} // namespace

void WarpProperties::install(GstElementClass *klass, const Find &find)
{
    const auto install = [&](GParamSpec *spec, auto get, auto set) {
        installProperty(
            klass, spec,
            [=](GObject *element, GValue *value) {
                setValue(value, std::invoke(get, find(element).settings_.latest()));
            },
            [=](GObject *element, const GValue *value) {
                refuseIf(find(element).change([&](WarpSettings &settings) {
                    set(settings, value);
                    settings.wanted = true;
                }),
                         spec);
            });
    };
    const auto add = [&](GParamSpec *spec, auto member) {
        install(spec, member, [member](WarpSettings &settings, const GValue *value) {
            settings.*member = valueAs<std::decay_t<decltype(settings.*member)>>(value);
        });
    };

    GParamSpec *file = g_param_spec_string(
        "calibration", "Calibration", "The camera's calibration file, from OpenCV, ROS or Kalibr",
        "", kAnyState);
    installProperty(
        klass, file,
        [find](GObject *element, GValue *value) {
            setValue(value, find(element).calibration_.path());
        },
        [find, file](GObject *element, const GValue *value) {
            refuseIf(find(element).calibration_.set(valueAs<std::string>(value)), file);
        });
    install(g_param_spec_uint("camera", "Camera", "Which camera of a file that has several", 0,
                              G_MAXINT, 0, kAnyState),
            &WarpSettings::camera, [](WarpSettings &settings, const GValue *value) {
                settings.camera = valueAs<guint>(value);
                chooseCamera(settings);
            });
    add(numbersSpec("camera-matrix", "Camera matrix",
                    "<fx,fy,cx,cy> for this frame size (empty = the file's)"),
        &WarpSettings::cameraMatrix);
    add(numbersSpec("distortion", "Distortion",
                    "OpenCV's distortion coefficients (empty = the file's)"),
        &WarpSettings::distortion);
    add(newLensSpec(), &WarpSettings::lens);
    add(numberSpec("lens-fov", "Lens's field of view",
                   "With no calibration, the degrees that a centred fisheye sees across the frame "
                   "(0 = no such lens)",
                   0, 360),
        &WarpSettings::lensFov);
    add(numberSpec("balance", "Balance",
                   "0 leaves no empty pixel, 1 keeps every input pixel, and -1 takes the "
                   "calibration's own matrix",
                   -1, 1, -1),
        &WarpSettings::balance);
    add(numberSpec("fov", "Field of view", "The degrees across the output (0 = as balance says)", 0,
                   360),
        &WarpSettings::fov);
    add(numberSpec("pan", "Pan", "Turns the view to the right, in degrees", -G_MAXINT, G_MAXINT),
        &WarpSettings::pan);
    install(
        numberSpec("tilt", "Tilt",
                   "Turns the view up, in degrees. Until it is set, it is -45 with mount=ceiling",
                   -G_MAXINT, G_MAXINT),
        &WarpSettings::tiltInUse, [](WarpSettings &settings, const GValue *value) {
            settings.tilt = valueAs<double>(value);
        });
    add(newMountSpec(), &WarpSettings::mount);
    add(newProjectionSpec(), &WarpSettings::projection);
    add(numberSpec("angle", "Angle", "Rotates the picture about its centre, in degrees clockwise",
                   -G_MAXINT, G_MAXINT),
        &WarpSettings::angle);
    add(numbersSpec(
            "corners", "Corners",
            "Four points <x,y,...>, clockwise from the top left, that become the output's corners"),
        &WarpSettings::corners);
    add(numbersSpec("matrix", "Matrix",
                    "Nine numbers, row by row, that map the output to the input"),
        &WarpSettings::matrix);
}

std::string WarpProperties::change(const std::function<void(WarpSettings &)> &edit)
try {
    settings_.edit([&](WarpSettings &settings) {
        edit(settings);
        if (const Stream stream = stream_.get(); stream.started)
            settings.check(stream.input);
    });
    return {};
} catch (const std::invalid_argument &cause) {
    return cause.what();
} catch (const std::runtime_error &cause) {
    return cause.what();
}

std::string WarpProperties::load(const std::string &path)
try {
    const auto file = path.empty() ? nullptr : std::make_shared<const warp::CalibrationFile>(path);
    return change([&](WarpSettings &settings) {
        settings.file = file;
        settings.wanted |= !!file;
        chooseCamera(settings);
    });
} catch (const std::runtime_error &cause) {
    return cause.what();
}

bool WarpProperties::start(GstElement *element)
try {
    if (!calibration_.start(element))
        return false;
    // In this order, each value is checked either here or by its setter.
    stream_.edit([](Stream &stream) { stream.started = true; });
    settings_.latest().check({});
    return true;
} catch (const std::invalid_argument &cause) {
    stop();
    postError(element, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, cause.what());
    return false;
}

void WarpProperties::stop()
{
    calibration_.stop();
    latest_ = {};
    stream_.edit([](Stream &stream) { stream = {}; });
    settings_.edit([](WarpSettings &settings) {
        settings.file.reset();
        settings.calibration.reset();
    });
}

std::shared_ptr<const warp::View>
WarpProperties::view(const PictureShape &in, const std::optional<PictureShape> &fixed) const
{
    if (!(latest_.version == settings_.version() && latest_.in == in && latest_.fixed == fixed))
        latest_ = {std::make_shared<warp::View>(*settings_, in, fixed, latest_.view.get()),
                   settings_.version(), in, fixed};
    return latest_.view;
}

void WarpProperties::noteInput(const PictureShape &shape)
{
    if (!(stream_.edit([&](Stream &stream) { return std::exchange(stream.input, shape); }) ==
          shape))
        settings_.latest().check(shape);
}

} // namespace clvideo
