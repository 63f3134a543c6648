// SPDX-License-Identifier: LGPL-2.1-or-later
// Times contenders side by side, and prints how ours compares.
#pragma once

#include "image/image.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace clvideo::bench {

// A Setting describes how the frames are used. It is the same for both sides.
enum class Setting {
    Warm, // One input and one output are reused for every frame.
    Cold, // The frames form a ring that is far larger than the cache.
    Read, // This is like Warm, but all of the output is then read, as the next element would do.
    // A few inputs in ordinary memory are used in turn, as appsrc gives them. The output is reused.
    App,
};

// The buffers that a contender goes through.
struct Ring {
    int inputs;
    int outputs;
    bool pooled; // If this is false, the inputs are in ordinary memory.
};

constexpr Ring kOneBuffer{1, 1, true};

class Contender {
public:
    using Look = std::function<void(const HostImage &)>;

    virtual ~Contender() = default;

    // Processes one frame, and passes the result in host memory to `look`.
    virtual void run(const Look &look) = 0;
    // Returns true once the contender has finished its background trials.
    virtual bool settled() const { return true; }
    // Throws if the frames so far did not take the path that the row claims.
    virtual void verifyPath() const {}
};

struct Entry {
    std::string name;
    std::function<std::unique_ptr<Contender>(Ring)> make;
    // This function returns what is wrong with a result, or an empty string.
    std::function<std::string(const HostImage &)> check;
    double target = 0; // Ours should be this many times as fast. 0 means no target.
};

struct Options {
    std::string picture;      // The analysis elements use this photograph.
    std::string plainKernels; // This may be empty. See docs/performance.md.
    bool avx2 = false;        // Nobody may use wider vectors.
};

class Benchmarks {
public:
    // Only the benchmarks whose title contains `filter` are run.
    explicit Benchmarks(std::string filter);

    // Returns false if the filter names another element, so the caller can skip its setup.
    bool wantsAny(const std::string &element) const;

    // Throws if a result is wrong, before anything is timed. Of peers with the same name, only the
    // quickest is reported.
    void run(const std::string &title, const Entry &ours, const std::vector<Entry> &peers,
             const std::vector<Setting> &settings = {Setting::Warm, Setting::Cold, Setting::Read,
                                                     Setting::App});
    // Compares several of ours with one peer, in the Warm setting. Each entry of `ours` has its own
    // target, and its name is the row's title.
    void runAgainst(const Entry &peer, const std::vector<Entry> &ours);

private:
    std::string filter_;
};

void benchmarkYuv2Rgb(Benchmarks &benchmarks);
void benchmarkScale(Benchmarks &benchmarks, const Options &options);
void benchmarkHdr(Benchmarks &benchmarks);
void benchmarkTensor(Benchmarks &benchmarks);
void benchmarkBatches(Benchmarks &benchmarks);
void benchmarkWarp(Benchmarks &benchmarks);
void benchmarkWalls(Benchmarks &benchmarks);
void benchmarkDebayer(Benchmarks &benchmarks);
void benchmarkHog(Benchmarks &benchmarks, const Options &options);
void benchmarkHogDetect(Benchmarks &benchmarks, const Options &options);
void benchmarkMatch(Benchmarks &benchmarks, const Options &options);
void benchmarkPose(Benchmarks &benchmarks, const Options &options);
// Prints how well method=pose finds drawn parts, and parts cut from the pictures in a folder.
void scorePoses(const std::string &folder);

// Runs this many small frames through faults, caps changes and seeks. Throws if a frame is lost or
// wrong.
void soak(uint64_t frames);

// Prints the colour PSNR of each demosaicing method on the pictures in a folder.
void scoreQuality(const std::string &folder);

} // namespace clvideo::bench
