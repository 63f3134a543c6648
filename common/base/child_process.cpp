// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/child_process.h"

#include <glib.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>

namespace clvideo {
namespace {

constexpr size_t kLongestLine = 4096;
// The program's own children can keep the socket open, so its end is also checked this often.
constexpr int kPollMs = 100;
constexpr std::chrono::seconds kLongestRound(1);

// Other errors, such as a missing program or a sandbox's refusal, will not pass.
void throwIfShortage(int error)
{
    if (error == EMFILE || error == ENFILE || error == ENOMEM || error == ENOBUFS ||
        error == EAGAIN)
        throw std::system_error(error, std::generic_category());
}

// GLib's spawn functions would fork, and so run the application's fork handlers.
pid_t spawn(const std::vector<std::string> &arguments, char *const *environment, int stdio)
{
    std::vector<char *> words;
    words.reserve(arguments.size() + 1);
    for (const std::string &argument : arguments)
        words.push_back(const_cast<char *>(argument.c_str()));
    words.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        posix_spawn_file_actions_adddup2(&actions, stdio, stream);

    // The child must not inherit the signals that the application ignores or blocks.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);

    pid_t pid = 0;
    const int failure =
        posix_spawn(&pid, words[0], &actions, &attributes, words.data(), environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    throwIfShortage(failure);
    return failure == 0 ? pid : 0;
}

} // namespace

ChildProcess::ChildProcess(const std::vector<std::string> &arguments, char *const *environment)
{
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throwIfShortage(errno);
        return;
    }
    socket_ = Descriptor(ends[0]);
    pid_ = spawn(arguments, environment, Descriptor(ends[1]).get());
}

ChildProcess::State ChildProcess::state() const
{
    // The call fails if the application has reaped the child, or ignores SIGCHLD.
    siginfo_t info{};
    if (waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) != 0)
        return State::Ended;
    if (info.si_pid == 0)
        return State::Running;
    return info.si_code == CLD_EXITED ? State::Ended : State::Crashed;
}

std::optional<std::string> ChildProcess::readLine(std::chrono::steady_clock::time_point &deadline)
{
    using Clock = std::chrono::steady_clock;
    for (Clock::time_point last = Clock::now(); pid_ != 0;) {
        const Clock::time_point now = Clock::now();
        if (now - last > kLongestRound && deadline != Clock::time_point::max())
            deadline += now - last;
        last = now;
        if (now >= deadline)
            break;
        if (const size_t end = unread_.find('\n');
            std::min(end, unread_.size()) >= kLongestLine || end != std::string::npos) {
            const std::string line = unread_.substr(0, std::min(end, kLongestLine));
            unread_.erase(0, line.size() + (line.size() == end ? 1 : 0));
            return line;
        }

        const bool ended = state() != State::Running;
        pollfd input{socket_.get(), POLLIN, 0};
        poll(&input, 1, ended ? 0 : kPollMs);
        std::array<char, kLongestLine> bytes{};
        const ssize_t count = recv(socket_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT);
        if (count > 0)
            unread_.append(bytes.data(), count);
        else if (ended && !unread_.empty())
            unread_ += '\n';
        else if (ended)
            break;
        else if (count == 0) // A process closes its files a moment before it ends.
            g_usleep(G_TIME_SPAN_MILLISECOND);
    }
    return std::nullopt;
}

void ChildProcess::writeLine(const std::string &line)
{
    const std::string bytes = line + "\n";
    for (std::string_view rest = bytes; !rest.empty();) {
        const ssize_t sent = send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return; // The next readLine() finds that the program has ended.
        rest.remove_prefix(std::max<ssize_t>(sent, 0));
    }
}

std::string ChildProcess::stop()
{
    if (pid_ == 0)
        return "did not start";
    // Until the child is reaped, no other process group can get its id.
    if (state() != State::Ended)
        kill(-pid_, SIGKILL);

    // A process that is stuck in a kernel driver survives SIGKILL, so this wait has a limit.
    for (int step = 0; step < 1000 && state() == State::Running; step++)
        g_usleep(G_TIME_SPAN_MILLISECOND);
    int status = 0;
    if (waitpid(std::exchange(pid_, 0), &status, WNOHANG) <= 0)
        return "ended";
    const int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    endedByItself_ = number != SIGKILL && number != SIGTERM && number != SIGINT && number != SIGHUP;
    if (number != 0)
        return std::string("was ended by a signal (") + g_strsignal(number) + ")";
    return "exited with status " + std::to_string(WEXITSTATUS(status));
}

} // namespace clvideo
