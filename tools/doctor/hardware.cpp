// SPDX-License-Identifier: LGPL-2.1-or-later
#include "hardware.h"

#include "opencl/error.h"

#if CLVIDEO_OPENCL
#include "opencl/driver_probe.h"
#include "opencl/imports.h"
#include "opencl/speed.h"
#include "opencl/test_kernel.h"
#include "schedule/kernel_tuner.h"
#include "schedule/lazy_context.h"

#include <glib.h>

namespace clvideo::doctor {
namespace {

using opencl::Device;

// The ICD loader does not report why it found no device, so we look for the reason.
std::string whatIsMissing()
{
    if (std::string advice = opencl::adviceOnHiddenGpus(); !advice.empty())
        return advice;
    const char *named = g_getenv("OCL_ICD_VENDORS");
    const std::string place = named ? named : "/etc/OpenCL/vendors";
    cl_uint platforms = 0;
    if (clGetPlatformIDs(0, nullptr, &platforms) == CL_SUCCESS && platforms > 0) {
        return "A driver is installed, but finds no hardware. Check that its kernel module is "
               "loaded, "
               "and that this user may open its device, such as /dev/dri/renderD128, /dev/galcore "
               "or /dev/mali0";
    }
    const std::unique_ptr<GDir, decltype(&g_dir_close)> folder(
        g_dir_open(place.c_str(), 0, nullptr), g_dir_close);
    if (const gchar *file = folder ? g_dir_read_name(folder.get()) : nullptr) {
        return place + " has " + file +
               ", but no driver from there starts. Check that the library "
               "that it names is installed, and that its hardware is there";
    }
    return "No driver is listed in " + place +
           ". Install the OpenCL driver of your GPU or DSP, or pocl-opencl-icd";
}

// A stale GST_CLVIDEO_DEVICE must not hide the device list, which the user needs to correct it.
std::string usualAmong(const std::vector<Device> &devices)
try {
    return opencl::selectDevice(devices, opencl::DeviceSelector("").selector).index;
} catch (const std::runtime_error &error) {
    g_printerr("GST_CLVIDEO_DEVICE: %s\n", error.what());
    return "";
}

Fact text(const char *key, const char *label, const std::string &value)
{
    return {key, label, value, value};
}

Fact amount(const char *key, const char *label, uint64_t value, uint64_t unit = 1,
            const char *unitName = "")
{
    return {key, label, value, std::to_string(value / unit) + unitName};
}

Fact list(const char *key, const char *label, const std::vector<Json> &values,
          const char *separator)
{
    Fact fact{key, label, Json::array(values), values.empty() ? "none" : ""};
    for (const Json &value : values)
        fact.text += (fact.text.empty() ? "" : separator) + value.text();
    fact.text.erase(std::remove(fact.text.begin(), fact.text.end(), '"'), fact.text.end());
    return fact;
}

std::vector<Fact> factsOf(const Device &device, bool chosen)
{
    const cl::Device &handle = device.handle;
    const cl::Platform platform(handle.getInfo<CL_DEVICE_PLATFORM>());
    std::vector<Json> sides;
    for (const uint64_t side : handle.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>())
        sides.emplace_back(side);
    std::vector<Json> routes;
    for (const Route route : opencl::importRoutes(device))
        routes.emplace_back(nameOf(route));
    std::vector<Json> shapes;
    for (const opencl::DeviceClass deviceClass : device.profile->classes)
        shapes.emplace_back(opencl::Shape{deviceClass}.name());
    constexpr std::array kStrategies = {"shared", "driver's", "discrete"};

    return {
        text("index", "Device", device.index),
        text("name", "Name", device.name),
        {"default", "Default", chosen, chosen ? "yes" : "no"},
        text("platform", "Platform", platform.getInfo<CL_PLATFORM_NAME>()),
        text("opencl-profile", "OpenCL profile", handle.getInfo<CL_DEVICE_PROFILE>()),
        text("version", "Version", handle.getInfo<CL_DEVICE_VERSION>()),
        text("driver", "Driver", handle.getInfo<CL_DRIVER_VERSION>()),
        text("type", "Type",
             device.type & CL_DEVICE_TYPE_GPU   ? "gpu"
             : device.type & CL_DEVICE_TYPE_CPU ? "cpu"
                                                : "accelerator"),
        amount("compute-units", "Compute units", device.computeUnits),
        amount("clock-mhz", "Clock", handle.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>(), 1, " MHz"),
        amount("memory-bytes", "Memory", handle.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(), 1 << 20,
               " MiB"),
        amount("max-allocation-bytes", "Largest allocation", device.maxAllocation, 1 << 20, " MiB"),
        amount("local-memory-bytes", "Local memory", handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
               1 << 10, " KiB"),
        amount("max-work-group", "Largest work-group",
               handle.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()),
        list("max-work-items", "Its largest sides", sides, " x "),
        list("import-routes", "Import routes", routes, ", "),
        text("profile", "Our profile", device.profile->name),
        text("memory-strategy", "Memory strategy",
             kStrategies.at(static_cast<size_t>(device.memory))),
        list("kernel-shapes", "Kernel shapes", shapes, ", "),
    };
}

} // namespace

std::vector<std::vector<Fact>> describeDevices(const std::string &selector)
try {
    // This throws if the driver would end this process. If it finds no device, we look for why.
    opencl::probeDriver(
        {"", kNoCache, opencl::ProbeRequest::Purpose::Listing, opencl::kDefaultTimeout},
        neverCancelled);
    const std::vector<Device> devices = opencl::listDevices();
    if (devices.empty())
        throw opencl::NoDevice("No OpenCL device was found. " + whatIsMissing());
    const std::string usual = usualAmong(devices);
    const std::string advice = opencl::adviceOnHiddenGpus();
    if (!advice.empty() &&
        std::all_of(devices.begin(), devices.end(), std::mem_fn(&Device::isHostCpu)))
        g_printerr("%s\n", advice.c_str());
    if (!selector.empty()) {
        const Device &device = opencl::selectDevice(devices, selector);
        return {factsOf(device, device.index == usual)};
    }
    std::vector<std::vector<Fact>> all;
    all.reserve(devices.size());
    for (const Device &device : devices)
        all.push_back(factsOf(device, device.index == usual));
    return all;
} catch (const cl::Error &error) {
    throw opencl::DeviceError(opencl::describeFailure(error.what(), error.err()));
}

Hardware measureHardware(const std::string &selector)
{
    // The context stays open, so that no element's time includes the start of the driver.
    static const auto &context = *new std::shared_ptr(LazyContext({selector, kNoCache}).open());
    const opencl::Speed speed = opencl::measureSpeed(*context);
    return {context->device().name, speed.launchMs, speed.bytesPerSecond};
}

void checkShapes(const std::string &selector, const Operation &operation,
                 const std::function<void(const std::string &, const std::string &)> &result)
{
    static LazyContext &lazy = *new LazyContext({selector, kNoCache});
    NoFrame none;
    const Workload work({}, none);
    const std::shared_ptr<opencl::Context> context = lazy.open();
    KernelTuner tuner(context, lazy.cache(), operation, work, std::chrono::seconds(10));
    for (const opencl::DeviceClass deviceClass : context->device().profile->classes) {
        const opencl::Shape shape{deviceClass};
        try {
            tuner.make(shape);
            result(shape.name(), "");
        } catch (const opencl::DeviceError &error) {
            result(shape.name(), error.what());
        }
    }
}

void warmProbe(const DeviceConfig &config)
{
    LazyContext lazy(config);
    const std::shared_ptr<opencl::Context> context = lazy.open();
    opencl::TestKernel(*context, lazy.cache()).run();
}

} // namespace clvideo::doctor

#else

namespace clvideo::doctor {

std::vector<std::vector<Fact>> describeDevices(const std::string & /*selector*/)
{
    throw opencl::NoDevice(opencl::kNotBuiltText);
}

Hardware measureHardware(const std::string & /*selector*/)
{
    throw opencl::NoDevice(opencl::kNotBuiltText);
}

void checkShapes(const std::string & /*selector*/, const Operation & /*operation*/,
                 const std::function<void(const std::string &, const std::string &)> & /*result*/)
{
    throw opencl::NoDevice(opencl::kNotBuiltText);
}

void warmProbe(const DeviceConfig & /*config*/)
{
    throw opencl::NoDevice(opencl::kNotBuiltText);
}

} // namespace clvideo::doctor

#endif
