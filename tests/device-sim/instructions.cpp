// SPDX-License-Identifier: LGPL-2.1-or-later
#include "device-sim/instructions.h"

#include <glib.h>
#include <glib/gstdio.h>

#include <map>
#include <memory>
#include <mutex>
#include <sstream>

namespace clvideo::test {
namespace {

constexpr double kMargin = 1.2;

using Text = std::unique_ptr<gchar, void (*)(gpointer)>;

std::string compile(const std::string &source, const std::string &options)
{
    gchar *name = nullptr;
    g_close(g_file_open_tmp("clvideo-XXXXXX.cl", &name, nullptr), nullptr);
    const Text path(name, g_free);
    g_file_set_contents(name, source.c_str(), -1, nullptr);

    const char *folder = g_getenv("CLVIDEO_TEST_LIBCLC");
    const std::string library =
        std::string(folder ? folder : "/usr/lib/clc") + "/nvptx--nvidiacl.bc";
    // Loops are not unrolled, because such a device has too little instruction memory for that.
    const std::string command =
        "clang -target nvptx--nvidiacl -cl-std=CL1.1 -O2 -fno-unroll-loops -S -o - -w -Xclang "
        "-mlink-builtin-bitcode -Xclang " +
        std::string(Text(g_shell_quote(library.c_str()), g_free).get()) + " " + options + " " +
        Text(g_shell_quote(name), g_free).get();
    gchar *output = nullptr;
    gint status = -1;
    g_spawn_command_line_sync(command.c_str(), &output, nullptr, &status, nullptr);
    const Text assembly(output, g_free);
    g_remove(name);
    if (status != 0)
        g_error("this failed; tools/test profiles installs what it needs: %s", command.c_str());
    return output;
}

// The count includes the functions that `function` calls.
int count(const std::string &assembly, const std::string &function)
{
    std::istringstream lines(assembly.substr(assembly.rfind(" " + function + "(")));
    int total = 0;
    bool calling = false;
    for (std::string line; std::getline(lines, line) && line != "}";) {
        std::string word;
        std::istringstream(line) >> word;
        if (calling)
            total += count(assembly, word.substr(0, word.find(',')));
        calling = word.rfind("call", 0) == 0;
        total += !word.empty() && word[0] != '.' && word[0] != '/' && line.back() == ';';
    }
    return total;
}

} // namespace

int estimateInstructions(const std::string &source, const std::string &options,
                         const std::string &kernel)
{
    static std::mutex mutex;
    static auto &compiled = *new std::map<std::string, std::string>();
    const std::lock_guard lock(mutex);
    std::string &assembly = compiled[options + source];
    if (assembly.empty())
        assembly = compile(source, options);
    return static_cast<int>(count(assembly, kernel) * kMargin);
}

} // namespace clvideo::test
