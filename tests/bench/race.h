// SPDX-License-Identifier: LGPL-2.1-or-later
// Times contenders side by side, and prints how ours compares.
#pragma once

#include "image/image.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace clvideo::bench {

// What surrounds the work. It is the same for both sides.
enum class Setting {
    Warm, // One input and one output, again and again.
    Cold, // A ring of frames, together far larger than the cache.
    Read, // Warm, and then all of the output is read, as a next element would.
};

class Contender {
public:
    using Look = std::function<void(const HostImage &)>;

    virtual ~Contender() = default;

    // Processes one frame, and shows the result in host memory.
    virtual void run(const Look &look) = 0;
    // Whether it has finished trying things in the background.
    virtual bool settled() const { return true; }
    // Throws if the frames so far did not take the path that the row claims.
    virtual void verifyPath() const {}
};

struct Entry {
    std::string name;
    // Takes the number of frames in the ring.
    std::function<std::unique_ptr<Contender>(int)> make;
    // Says what is wrong with a result, or nothing.
    std::function<std::string(const HostImage &)> check;
    double target = 0; // How many times as fast ours should be, if it matters.
};

struct Options {
    std::string picture;      // The photograph that analysis works on.
    std::string plainKernels; // See docs/performance.md. May be empty.
};

class Races {
public:
    // Only races whose title holds `filter` are run.
    explicit Races(std::string filter);

    // False if the filter names another element, so that this one's rows need no setting up.
    bool wantsAny(const std::string &element) const;

    // Throws if a result is wrong, before anything is timed.
    void run(const std::string &title, const Entry &ours, const std::vector<Entry> &peers,
             const std::vector<Setting> &settings = {Setting::Warm, Setting::Cold, Setting::Read});
    // Several of ours against one peer, warm. Each has its own title as its name, and its target.
    void runAgainst(const Entry &peer, const std::vector<Entry> &ours);

private:
    std::string filter_;
};

void raceYuv2Rgb(Races &races);
void raceDebayer(Races &races);
void raceHog(Races &races, const Options &options);
void raceMatch(Races &races, const Options &options);

// Runs so many small frames through faults, caps changes and seeks. Throws if one goes astray.
void soak(uint64_t frames);

// Prints the colour PSNR of each demosaicing method on the pictures in a folder.
void scoreQuality(const std::string &folder);

} // namespace clvideo::bench
