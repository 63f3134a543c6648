// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/descriptor.h"

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace clvideo {

// A program whose standard input, output and error are one socket to us. It has its own process
// group, so the terminal's signals do not reach it.
class ChildProcess {
public:
    // The first argument is the program's path. No shell reads them. Throws std::system_error if
    // this process is short of descriptors, memory or processes.
    explicit ChildProcess(const std::vector<std::string> &arguments,
                          char *const *environment = environ);
    ChildProcess(const ChildProcess &) = delete;
    ChildProcess &operator=(const ChildProcess &) = delete;
    ~ChildProcess() { stop(); }

    // Returns the next line of output, without its newline. Returns nothing if the program never
    // started, has ended, or has not written a whole line by the deadline. If this process is
    // stopped meanwhile, as by Ctrl-Z or a debugger, the deadline moves by that time.
    std::optional<std::string> readLine(std::chrono::steady_clock::time_point &deadline);
    void writeLine(const std::string &line);

    // Kills the program and its own children if it still runs or has crashed, and reaps it. Returns
    // how it ended, such as "exited with status 1".
    std::string stop();
    // Returns whether stop() has found that the program exited or crashed. That is false if another
    // process killed it, or if the application has taken its status.
    bool endedByItself() const { return endedByItself_; }

private:
    enum class State { Running, Crashed, Ended };

    State state() const;

    Descriptor socket_;
    pid_t pid_ = 0;
    bool endedByItself_ = false;
    std::string unread_;
};

} // namespace clvideo
