// SPDX-License-Identifier: LGPL-2.1-or-later
#include "bench/race.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <stdexcept>

namespace clvideo::bench {
namespace {

constexpr int kColdRing = 32;
// Contenders take turns, so that a change in the machine's speed hits them all.
constexpr int kTurns = 9;
constexpr int kSettlingFrames = 4;
constexpr int kFramesPerTurn = 24;
// A slow contender has fewer frames in its turn, and none to settle.
constexpr double kMillisecondsPerTurn = 250;

// One load from each cache line is what it takes to bring a frame to the core.
void readAll(const HostImage &image)
{
    constexpr int kCacheLine = 64;
    for (int plane = 0; plane < image.planeCount; plane++) {
        for (int y = 0; y < image.planes[plane].rows; y++) {
            const volatile uint8_t *row = image.row(plane, y);
            for (int x = 0; x < image.planes[plane].rowBytes; x += kCacheLine)
                static_cast<void>(row[x]);
        }
    }
}

std::unique_ptr<Contender> checked(const Entry &entry, int ring)
{
    std::unique_ptr<Contender> contender = entry.make(ring);
    // Twice round the ring, so that every buffer has been set up.
    for (int frame = 0; frame < 2 * ring + 2; frame++)
        contender->run([](const HostImage &) {});
    contender->run([&](const HostImage &image) {
        const std::string error = entry.check(image);
        if (!error.empty())
            throw std::runtime_error(entry.name + " is wrong: " + error);
    });
    return contender;
}

std::vector<double> medianMilliseconds(const std::vector<Entry> &entries, Setting setting)
{
    std::vector<std::unique_ptr<Contender>> contenders;
    contenders.reserve(entries.size());
    for (const Entry &entry : entries)
        contenders.push_back(checked(entry, setting == Setting::Cold ? kColdRing : 1));
    const Contender::Look look = setting == Setting::Read ? readAll : [](const HostImage &) {};

    std::vector<std::vector<double>> times(entries.size());
    for (int turn = 0; turn < kTurns; turn++) {
        for (size_t index = 0; index < entries.size(); index++) {
            double spent = 0;
            for (int frame = -kSettlingFrames;
                 frame < kFramesPerTurn && spent < kMillisecondsPerTurn; frame++) {
                const auto start = std::chrono::steady_clock::now();
                contenders[index]->run(look);
                const std::chrono::duration<double, std::milli> took =
                    std::chrono::steady_clock::now() - start;
                spent += took.count();
                if (frame >= 0 || spent >= kMillisecondsPerTurn)
                    times[index].push_back(took.count());
            }
        }
    }

    std::vector<double> medians;
    for (size_t index = 0; index < entries.size(); index++) {
        contenders[index]->verifyPath();
        std::sort(times[index].begin(), times[index].end());
        medians.push_back(times[index][times[index].size() / 2]);
    }
    return medians;
}

} // namespace

Races::Races(std::string filter) : filter_(std::move(filter))
{
    std::printf("%-46s %-5s %8s  %-24s %8s %7s  %s\n", "work", "data", "ours ms", "peer", "peer ms",
                "ratio", "target");
}

bool Races::wantsAny(const std::string &element) const
{
    const std::string named = filter_.substr(0, filter_.find(' '));
    return named.rfind("cl", 0) != 0 || element.rfind(named, 0) == 0;
}

void Races::run(const std::string &title, const Entry &ours, const std::vector<Entry> &peers,
                const std::vector<Setting> &settings)
{
    if (title.find(filter_) == std::string::npos)
        return;
    std::vector<Entry> entries = peers;
    entries.push_back(ours);

    for (const Setting setting : settings) {
        const std::vector<double> times = medianMilliseconds(entries, setting);
        for (size_t index = 0; index < peers.size(); index++) {
            const Entry &peer = peers[index];
            const double ratio = times[index] / times.back();
            std::printf("%-46s %-5s %8.3f  %-24s %8.3f %6.2fx", title.c_str(),
                        std::array{"warm", "cold", "read"}.at(static_cast<size_t>(setting)),
                        times.back(), peer.name.c_str(), times[index], ratio);
            if (peer.target != 0)
                std::printf("  %.3gx %s", peer.target, ratio >= peer.target ? "met" : "MISSED");
            std::printf("\n");
        }
        static_cast<void>(std::fflush(stdout));
    }
}

} // namespace clvideo::bench
