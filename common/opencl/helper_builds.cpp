// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/helper_builds.h"

#include "base/cache.h"
#include "base/log.h"
#include "base/process.h"

#include <algorithm>
#include <condition_variable>
#include <list>
#include <map>

namespace clvideo::opencl {
namespace {

// An element's programs follow each other within this time, and so share one start of the driver.
constexpr std::chrono::seconds kIdleLimit(2);

// A program that has hung is tried again if the user gives it more time.
std::string failureKey(const HelperBuild &build)
{
    const Timeout limit = build.timeout == Timeout::zero()
                              ? Timeout::max()
                              : std::max<Timeout>(build.timeout, build.limit);
    return digest({"ended the helper", build.recipe.key, std::to_string(limit.count())});
}

std::string withRemedy(const std::string &failure, const HelperBuild &build)
{
    return failure +
           ". This version of the driver does not get that kernel again, unless you delete the "
           "file " +
           build.cacheDirectory + "/" + failureKey(build) + " and restart";
}

struct Outcome {
    enum class Kept { No, InProcess, InCache };

    std::string binary{};
    std::string failure{};
    Kept failureKept = Kept::No;
};

// The helper process, which is started when it is needed.
class Helper {
public:
    Outcome build(const HelperBuild &build)
    {
        bool building = false;
        try {
            building = resume(build) || start(build);
            return {building ? run_->awaitBinary(build.deviceName, build.limit) : ""};
        } catch (const HelperLost &lost) {
            run_.reset();
            const auto kept = lost.ownFault ? Outcome::Kept::InCache : Outcome::Kept::InProcess;
            return {"", lost.what(), building ? kept : Outcome::Kept::No};
        } catch (const DeviceError &error) {
            run_.reset();
            CLVIDEO_LOG(Kernels, "the helper has not built it: %s", error.what());
            // A helper that cannot open the device leaves the build to the caller.
            return {"", building ? error.what() : ""};
        } catch (const std::system_error &error) {
            return {"", ProbeRun::describeFailedStart(error.code().value())};
        }
    }

private:
    // Returns false if there is no helper.
    bool start(const HelperBuild &build)
    {
        run_.emplace(build.cacheDirectory);
        run_->setTimeout(build.timeout);
        if (!run_->start()) {
            run_.reset();
            return false;
        }
        std::string advice;
        run_->listDevices(advice);
        run_->beginBuild(build.deviceIdentity, build.recipe.source, build.recipe.options);
        return true;
    }

    // A helper that has been idle may have been killed meanwhile.
    bool resume(const HelperBuild &build)
    try {
        if (!run_)
            return false;
        run_->setTimeout(build.timeout);
        run_->beginBuild(build.deviceIdentity, build.recipe.source, build.recipe.options);
        return true;
    } catch (const DeviceError &) {
        return false;
    }

    std::optional<ProbeRun> run_;
};

// One thread runs the builds of the whole process in turn.
class BuildQueue {
public:
    std::string await(const HelperBuild &build, const CancelCheck &cancelled)
    {
        std::unique_lock lock(mutex_);
        if (const auto known = failures_.find(failureKey(build)); known != failures_.end())
            throw DeviceError(known->second);
        const std::shared_ptr<Entry> entry = join(build);
        while (!entry->outcome) {
            if (cancelled())
                return "";
            finished_.wait_for(lock, kPollInterval);
        }
        const Outcome &outcome = *entry->outcome;
        if (outcome.failureKept == Outcome::Kept::InCache)
            throw DeviceError(withRemedy(outcome.failure, build));
        if (!outcome.failure.empty())
            throw DeviceError(outcome.failure);
        return outcome.binary;
    }

private:
    struct Entry {
        HelperBuild build;
        std::set<std::string> cacheDirectories{};
        std::optional<Outcome> outcome{};
    };

    // Callers that want the same program share its build.
    std::shared_ptr<Entry> join(const HelperBuild &build)
    {
        if (!running_)
            startThread("helper", [this] { serve(); }).detach();
        running_ = true;
        auto entry = std::find_if(entries_.begin(), entries_.end(), [&](const auto &each) {
            return each->build.recipe.key == build.recipe.key;
        });
        if (entry == entries_.end())
            entry = entries_.insert(entry, std::make_shared<Entry>(Entry{build}));
        (*entry)->cacheDirectories.insert(build.cacheDirectory);
        added_.notify_one();
        return *entry;
    }

    // A build that has begun runs to its end, so that even short-lived pipelines fill the cache.
    void serve() noexcept
    {
        Helper helper;
        std::unique_lock lock(mutex_);
        while (added_.wait_for(lock, kIdleLimit, [&] { return !entries_.empty(); })) {
            if (entries_.front().use_count() == 1) {
                entries_.pop_front(); // Nobody waits for it any more.
                continue;
            }
            const std::shared_ptr<Entry> entry = entries_.front();
            try {
                runFirst(helper, *entry, lock);
            } catch (const std::bad_alloc &) {
                if (!lock)
                    lock.lock();
                entry->outcome = Outcome{"", "Out of memory"};
            }
            entries_.remove(entry);
            finished_.notify_all();
        }
        running_ = false;
    }

    void runFirst(Helper &helper, Entry &entry, std::unique_lock<std::mutex> &lock)
    {
        const Recipe &recipe = entry.build.recipe;
        lock.unlock();
        CLVIDEO_LOG(Kernels, "compiling in the helper: %s", recipe.options.c_str());
        Outcome outcome = helper.build(entry.build);

        // More callers may join while the files are written.
        for (lock.lock(); !entry.cacheDirectories.empty(); lock.lock()) {
            Cache cache(entry.cacheDirectories.extract(entry.cacheDirectories.begin()).value());
            lock.unlock();
            if (!outcome.binary.empty())
                cache.store(recipe.key, outcome.binary);
            else if (outcome.failureKept == Outcome::Kept::InCache)
                cache.store(failureKey(entry.build), outcome.failure);
        }
        if (outcome.failureKept != Outcome::Kept::No)
            failures_[failureKey(entry.build)] = outcome.failure;
        entry.outcome = std::move(outcome);
    }

    std::mutex mutex_;
    std::condition_variable added_;
    std::condition_variable finished_;
    std::list<std::shared_ptr<Entry>> entries_;
    bool running_ = false;
    // The cache may be read-only, so the programs that have ended the helper are here too.
    std::map<std::string, std::string> failures_;
};

} // namespace

std::string buildInHelper(const HelperBuild &build, const CancelCheck &cancelled)
{
    if (const auto failure = Cache(build.cacheDirectory).load(failureKey(build)))
        throw DeviceError(withRemedy(*failure, build));
    return processWide<BuildQueue>().await(build, cancelled);
}

} // namespace clvideo::opencl
