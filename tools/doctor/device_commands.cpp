// SPDX-License-Identifier: LGPL-2.1-or-later
// This file implements the commands devices, check and warm.
#include "base/cache.h"
#include "element_harness.h"
#include "hardware.h"

#include <unistd.h>

#include <iomanip>
#include <iostream>

namespace clvideo::doctor {
namespace {

std::vector<Case> casesToCheck(const Case &wanted)
{
    std::vector<Case> cases = casesFor(wanted);
    if (!wanted.format.empty() || !wanted.output.empty() || !wanted.settings.empty() ||
        wanted.outputWidth != 0)
        return cases;
    cases.clear();
    for (const ElementInfo &element : elements()) {
        for (ElementWork work : element.checks) {
            // The size does not matter, because the kernels are checked on their own test frames.
            work.width = work.height = 64;
            if (wanted.element.empty() || wanted.element == element.name)
                cases.push_back({work, element.name});
        }
    }
    return cases;
}

} // namespace

bool devices(const Options &options)
{
    std::vector<Json> all;
    for (const std::vector<Fact> &facts : describeDevices(options.device)) {
        std::vector<Json::Member> members;
        for (const Fact &fact : facts) {
            members.emplace_back(fact.key, fact.value);
            if (!options.json)
                std::cout << std::left << std::setw(20) << fact.label << fact.text
                          << (&fact == &facts.back() ? "\n\n" : "\n");
        }
        all.push_back(Json::object(members));
    }
    if (options.json)
        std::cout << Json::object({{"devices", Json::array(all)}}).text() << "\n";
    return true;
}

bool check(const Options &options)
{
    const std::vector<Case> cases = casesToCheck(options.wanted);
    describeDevices(options.device);
    std::vector<Json> results;
    uint64_t failed = 0;
    for (const Case &work : cases) {
        const ElementHarness harness(work, "cpu", {});
        const std::string title = harness.title();
        if (options.json)
            progress(title);
        checkShapes(options.device, *harness.operation(),
                    [&](const std::string &shape, const std::string &failure) {
                        failed += failure.empty() ? 0 : 1;
                        results.push_back(
                            Json::object({{"work", title},
                                          {"shape", shape},
                                          {"failure", failure.empty() ? Json() : failure}}));
                        if (!options.json)
                            std::cout << (failure.empty() ? "ok      " : "FAILED  ") << title
                                      << " (" << shape << ")" << (failure.empty() ? "" : ": ")
                                      << failure << std::endl;
                    });
    }
    const uint64_t passed = results.size() - failed;
    if (options.json)
        std::cout << Json::object(
                         {{"checks", Json::array(results)}, {"passed", passed}, {"failed", failed}})
                         .text()
                  << "\n";
    else
        std::cout << passed << " passed, " << failed << " failed\n";
    return failed == 0;
}

bool warm(const Options &options)
{
    const std::vector<Case> cases = casesFor(options.wanted);
    describeDevices(options.device);
    // The elements silently skip a folder that they cannot write to, so we check it here. Another
    // user may need to read the folder.
    const std::string folder = Cache("").directory();
    if (g_mkdir_with_parents(folder.c_str(), 0755) != 0 || access(folder.c_str(), W_OK) != 0)
        throw std::runtime_error("Cannot write to " + folder + ": " + g_strerror(errno) +
                                 ". Set GST_CLVIDEO_CACHE_DIR");

    warmProbe({options.device, folder});
    std::vector<Json> warmed;
    for (const Case &work : cases) {
        ElementHarness harness(work, "opencl", {options.device, folder});
        progress(harness.title() + ": compiling, checking and racing its kernels");
        do
            harness.processFrame();
        while (!harness.settled());
        warmed.push_back(
            Json::object({{"work", harness.title()}, {"shape", harness.stat("kernel-shape")}}));
        if (!options.json)
            std::cout << harness.title() << ": " << harness.stat("kernel-shape") << std::endl;
    }
    if (options.json)
        std::cout << Json::object({{"cache-dir", folder}, {"warmed", Json::array(warmed)}}).text()
                  << "\n";
    else
        std::cout << "The kernels are in " << folder << "\n";
    return true;
}

} // namespace clvideo::doctor
