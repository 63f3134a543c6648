// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command_line.h"

#include "base/ref.h"
#include "image/image.h"

#include <map>

namespace clvideo::doctor {
namespace {

constexpr const char *kSummary =
    "Commands:\n"
    "  profile 'PIPELINE'\n"
    "               Run a gst-launch pipeline, and time every element in it\n"
    "  devices      List the OpenCL devices\n"
    "  check        Compare every kernel with the CPU\n"
    "  bench        Time each element on the CPU and on OpenCL, and say which to use\n"
    "  warm         Fill the cache of compiled kernels\n"
    "  calibrate    Write a tuning file for cldebayer, from raw frames. See --help-calibrate\n"
    "  report LOG   Sum up a log of GST_TRACERS=clvideo GST_DEBUG=GST_TRACER:7";

// These types own a string, or a list of strings, that GOption has allocated.
struct Text {
    ~Text() { g_free(value); }
    std::string get() const { return value ? value : ""; }
    gchar *value = nullptr;
};

struct Texts {
    ~Texts() { g_strfreev(values); }
    std::vector<std::string> get() const
    {
        return {values, values + (values ? g_strv_length(values) : 0)};
    }
    gchar **values = nullptr;
};

double parseSeconds(const char *text)
{
    gchar *end = nullptr;
    const double seconds = g_ascii_strtod(text, &end);
    if (*end != 0 || !(seconds > 0 && seconds <= 1e6))
        throw Misuse(std::string("--seconds takes a number over 0, up to 1000000, and not \"") +
                     text + "\"");
    return seconds;
}

void parseSize(const std::string &option, const std::string &text, int &width, int &height)
{
    const auto side = [&](const std::string &digits) {
        guint64 number = 0;
        if (!g_ascii_string_to_unsigned(digits.c_str(), 10, 1, kMaxDimension, &number, nullptr))
            throw Misuse(option + " takes WIDTHxHEIGHT, each from 1 to 16384, and not \"" + text +
                         "\"");
        return static_cast<int>(number);
    };
    const size_t cross = text.find_first_of("xX");
    width = side(text.substr(0, cross));
    height = side(cross == std::string::npos ? "" : text.substr(cross + 1));
}

// Adds the options of calibrate to a context, which must have parsed before read() is called.
class CalibrationGroup {
public:
    explicit CalibrationGroup(GOptionContext *context)
    {
        GOptionGroup *group = g_option_group_new(
            "calibrate", "Options of calibrate, beside --format, --size and --output:",
            "Show the options of calibrate", nullptr, nullptr);
        std::vector<GOptionEntry> entries;
        for (size_t index = 0; index < kFields.size(); index++) {
            const Field &field = kFields[index];
            entries.push_back({field.name, 0, 0, G_OPTION_ARG_FILENAME, &texts_[index].value,
                               field.description, field.argument});
        }
        entries.emplace_back();
        g_option_group_add_entries(group, entries.data());
        g_option_context_add_group(context, group);
    }

    Calibration read(bool calibrates) const
    {
        Calibration calibration;
        for (size_t index = 0; index < kFields.size(); index++) {
            if (texts_[index].value && !calibrates)
                throw Misuse(std::string("--") + kFields[index].name + " is for calibrate");
            calibration.*kFields[index].member = texts_[index].get();
        }
        return calibration;
    }

private:
    struct Field {
        const char *name;
        std::string Calibration::*member;
        const char *description;
        const char *argument;
    };
    static constexpr std::array<Field, 8> kFields = {{
        {"dark", &Calibration::dark, "A frame without light, for the black level", "FILE"},
        {"flat", &Calibration::flat, "A frame of an evenly lit wall, for lens shading", "FILE"},
        {"chart", &Calibration::chart, "A frame of a 24-patch ColorChecker, for colour", "FILE"},
        {"patches", &Calibration::patches,
         "The centres of its corner patches, clockwise from dark skin", "X,Y,X,Y,X,Y,X,Y"},
        {"temperature", &Calibration::temperature, "The light's temperature (5000)", "KELVIN"},
        {"black-level", &Calibration::blackLevel, "The black level, in place of --dark", "VALUE"},
        {"white-level", &Calibration::whiteLevel, "The value at which samples clip", "VALUE"},
        {"stride", &Calibration::stride, "The bytes in a row, with its padding", "BYTES"},
    }};
    std::array<Text, kFields.size()> texts_;
};

// Returns the arguments that are not options.
std::vector<std::string> parse(int argc, char **argv, Options &options)
{
    Text device, element, format, output, size, outputSize, trace;
    Texts settings, words;
    gboolean json = FALSE;
    gboolean tries = FALSE;
    Text seconds;
    // We parse text as file names, because GOption does not convert their encoding.
    constexpr GOptionArg kText = G_OPTION_ARG_FILENAME;
    const std::vector<GOptionEntry> entries = {
        {"device", 'd', 0, kText, &device.value,
         "gpu, accelerator, cpu, PLATFORM:DEVICE or part of a name", "DEVICE"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the results as JSON", nullptr},
        {"element", 'e', 0, kText, &element.value, "Only this element", "NAME"},
        {"size", 's', 0, kText, &size.value, "The frames' size (1920x1080)", "WxH"},
        {"format", 'f', 0, kText, &format.value, "The input's format, such as NV12 or rggb10le",
         "FORMAT"},
        {"output", 'o', 0, kText, &output.value,
         "The output's format, a tensor's type, or gradient or blocks. With calibrate: the file",
         "FORMAT"},
        {"output-size", 0, 0, kText, &outputSize.value,
         "The output's size, for an element that scales", "WxH"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings.values,
         "Set a property of that element; may be repeated", "NAME=VALUE"},
        {"seconds", 0, 0, kText, &seconds.value, "With profile: stop after this time", "SECONDS"},
        {"try", 0, 0, G_OPTION_ARG_NONE, &tries,
         "With profile: also time the suggested pipeline. This runs the sinks a second time",
         nullptr},
        {"trace", 0, 0, kText, &trace.value, "With report: write a timeline for Perfetto", "FILE"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &words.values, nullptr, "COMMAND"},
        {}};
    const std::unique_ptr<GOptionContext, decltype(&g_option_context_free)> context(
        g_option_context_new(nullptr), g_option_context_free);
    g_option_context_set_summary(context.get(), kSummary);
    g_option_context_add_main_entries(context.get(), entries.data(), nullptr);
    const CalibrationGroup calibration(context.get());
    GError *error = nullptr;
    if (!g_option_context_parse(context.get(), &argc, &argv, &error))
        throw Misuse(Ref<GError>(error)->message);

    options.json = json;
    options.tries = tries;
    options.device = device.get();
    options.trace = trace.get();
    if (seconds.value)
        options.seconds = parseSeconds(seconds.value);
    options.wanted = {{format.get(), output.get(), settings.get()}, element.get()};
    if (size.value)
        parseSize("--size", size.get(), options.wanted.width, options.wanted.height);
    if (outputSize.value) {
        parseSize("--output-size", outputSize.get(), options.wanted.outputWidth,
                  options.wanted.outputHeight);
    }
    const bool calibrates = words.values && g_strcmp0(words.values[0], "calibrate") == 0;
    options.calibration = calibration.read(calibrates);
    if (calibrates && (!format.value || !size.value || !output.value))
        throw Misuse("calibrate needs --format, --size and --output");
    if (calibrates && (element.value || settings.values || outputSize.value))
        throw Misuse("calibrate does not take --element, --set or --output-size");
    if (!calibrates && !element.value && (settings.values || output.value || outputSize.value))
        throw Misuse("--set, --output and --output-size need --element");
    return words.get();
}

} // namespace

Command parseCommandLine(int argc, char **argv, Options &options)
{
    const std::map<std::string, Command> commands = {
        {"profile", profile}, {"devices", devices},     {"check", check},  {"bench", bench},
        {"warm", warm},       {"calibrate", calibrate}, {"report", report}};
    const std::vector<std::string> words = parse(argc, argv, options);
    if (words.empty() || commands.count(words[0]) == 0)
        throw Misuse("Name a command: profile, devices, check, bench, warm, calibrate or report");
    const Command command = commands.at(words[0]);

    if (command == profile) {
        if (words.size() == 1)
            throw Misuse("profile takes a pipeline, written as for gst-launch-1.0");
        if (!options.device.empty() || !options.wanted.element.empty() ||
            !options.wanted.format.empty())
            throw Misuse(
                "profile takes only --seconds, --try and --json. Set properties in the pipeline");
        options.pipeline.assign(words.begin() + 1, words.end());
    } else if (command == report) {
        if (words.size() != 2)
            throw Misuse("report takes one log, or - for standard input");
        options.log = words[1];
    } else if (words.size() != 1) {
        throw Misuse(words[0] + " takes only options");
    }
    if (command != profile && (options.seconds != 0 || options.tries))
        throw Misuse(options.tries ? "--try is for profile" : "--seconds is for profile");
    if (command != report && !options.trace.empty())
        throw Misuse("--trace is for report");
    return command;
}

} // namespace clvideo::doctor
