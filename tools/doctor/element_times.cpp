// SPDX-License-Identifier: LGPL-2.1-or-later
#include "element_times.h"

#include "base/process.h"

#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <ctime>
#include <list>
#include <mutex>
#include <set>
#include <utility>

namespace clvideo::doctor {
namespace {

using trace::Duration;

Duration readClock(clockid_t clock)
{
    timespec time{};
    clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec);
}

struct Thread;

struct Ledger {
    std::mutex mutex;
    std::list<ElementTimes> elements;
    std::set<Thread *> ownThreads;
    std::set<const Thread *> callers;
};

Ledger &ledger()
{
    return processWide<Ledger>();
}

// Its functions need the ledger's lock.
struct Thread {
    Thread() { pthread_getcpuclockid(pthread_self(), &cpuClock); }
    Thread(const Thread &) = delete;
    Thread &operator=(const Thread &) = delete;
    ~Thread()
    {
        const std::lock_guard lock(ledger().mutex);
        chargeCpuTime();
        ledger().ownThreads.erase(this);
        ledger().callers.erase(this);
    }

    // Any thread may call this.
    Duration chargeCpuTime(Duration limit = Duration::max())
    {
        const Duration before = std::exchange(cpuTime, readClock(cpuClock));
        const Duration used = std::min(cpuTime - before, limit);
        if (element)
            (element == owner ? element->ownThreadsRunning : element->running) += used;
        return used;
    }

    // Charges the time since the last call, except for the part that is not the element's own.
    void charge(Duration foreign = {})
    {
        const Duration before = std::exchange(wallTime, readClock(CLOCK_MONOTONIC));
        const Duration elapsed = std::max(wallTime - before - foreign, Duration{});
        const Duration used = chargeCpuTime(elapsed);
        rusage usage{};
        getrusage(RUSAGE_THREAD, &usage);
        // A thread that has not slept has lost the rest of its time to other threads.
        const bool slept = std::exchange(sleeps, usage.ru_nvcsw) != usage.ru_nvcsw;
        if (slept && calls > 0 && waits == 0)
            element->blocked += elapsed - used;
    }

    ElementTimes *element = nullptr;
    // The element that started this thread, unless the thread runs a task.
    ElementTimes *owner = nullptr;
    int calls = 0;
    int waits = 0;
    clockid_t cpuClock{};
    Duration cpuTime{};
    Duration wallTime{};
    long sleeps = 0;
};

thread_local Thread thisThread;

// Locks the ledger, and brings it up to date with the calling thread.
std::unique_lock<std::mutex> settle(Duration foreign = {})
{
    std::unique_lock lock(ledger().mutex);
    thisThread.charge(foreign);
    return lock;
}

void chargeOwnThreads()
{
    for (Thread *thread : ledger().ownThreads)
        thread->chargeCpuTime();
}

void count(ElementTimes &element, uint64_t &counter, unsigned buffers)
{
    counter += buffers;
    if (element.setUp || element.frames() < 2 || (element.makesFrames && element.sent == 0))
        return;
    element.setUp = true;
    chargeOwnThreads();
    element.running = element.ownThreadsRunning = element.blocked = {};
    element.stages = {};
}

class StageListener final : public trace::Listener {
public:
    void frame(const trace::Label & /*label*/, bool /*onDevice*/, const trace::Stages &stages,
               Duration /*total*/) override
    {
        const auto lock = settle();
        if (ElementTimes *element = thisThread.element) {
            element->stages.upload += stages.upload;
            element->stages.kernel += stages.kernel;
        }
    }

    // The element that maps a frame waits for its download, but the frame's maker is charged.
    void fetch(const trace::Label &label, bool /*moved*/, Duration time) override
    {
        const auto lock = settle(time);
        for (ElementTimes &element : ledger().elements) {
            if (element.ours && element.name == label.element) {
                element.stages.download += time;
                break;
            }
        }
    }
};

} // namespace

Duration ElementTimes::total() const
{
    // Sources and paced sinks block for a device's rhythm. With its first frame, any sink blocks
    // until the pipeline plays.
    const bool blocksForItsWork =
        sinkPads > 0 && (sourcePads > 0 || (unpacedSink && setUp)) && !waitsForOthers();
    const Duration streaming = running + (blocksForItsWork ? blocked : Duration{});
    const int cores = std::clamp<int>(std::thread::hardware_concurrency(), 1, ownThreads + 1);
    // The stages of our elements include the time of their helper threads.
    return std::max(
               {streaming, (running + ownThreadsRunning) / cores, stages.upload + stages.kernel}) +
           stages.download + stalled;
}

ElementTimes *addElement(ElementTimes element)
{
    const auto lock = settle();
    return &ledger().elements.emplace_back(std::move(element));
}

void addPad(ElementTimes *element, bool isSink)
{
    const auto lock = settle();
    (isSink ? element->sinkPads : element->sourcePads)++;
}

std::vector<ElementTimes> allElementTimes()
{
    const auto lock = settle();
    chargeOwnThreads();
    return {ledger().elements.begin(), ledger().elements.end()};
}

std::string chargeStalledCall()
{
    const auto lock = settle();
    const auto &callers = ledger().callers;
    // A wait for the clock explains why the queues before it are full.
    const bool waiting = std::any_of(callers.begin(), callers.end(), [](const Thread *thread) {
        return thread->calls > 0 && thread->waits > 0;
    });
    // The call that holds up the others has blocked before them.
    const auto rank = [](const Thread *thread) {
        return std::pair(thread->element->waitsForOthers(), thread->wallTime);
    };
    const Thread *stalled = nullptr;
    for (const Thread *thread : callers) {
        if (thread->calls == 0 || thread->waits > 0 ||
            (waiting && thread->element->waitsForOthers()))
            continue;
        if (!stalled || rank(thread) < rank(stalled))
            stalled = thread;
    }
    if (!stalled)
        return "";
    stalled->element->stalled = readClock(CLOCK_MONOTONIC) - stalled->wallTime;
    return stalled->element->name;
}

bool isSilent(const std::string &element, Duration time)
{
    const auto lock = settle();
    return std::any_of(ledger().callers.begin(), ledger().callers.end(), [&](const Thread *thread) {
        return thread->element && thread->element->name == element &&
               thread->calls + thread->waits == 0 &&
               readClock(CLOCK_MONOTONIC) - thread->wallTime > time;
    });
}

Call::Call(ElementTimes *element, Buffers buffers)
{
    const auto lock = settle();
    caller_ = std::exchange(thisThread.element, element);
    thisThread.calls++;
    ledger().callers.insert(&thisThread);
    // A pad may pass the buffers of a list to its own chain function.
    if (caller_ == element)
        return;
    count(*element, element->received, buffers.pushed);
    count(*element, element->sent, buffers.pulled);
    if (caller_)
        count(*caller_, caller_->sent, buffers.pushed);
}

Call::~Call()
{
    const auto lock = settle();
    thisThread.element = caller_;
    thisThread.calls--;
}

Wait::Wait()
{
    const auto lock = settle();
    thisThread.waits++;
}

Wait::~Wait()
{
    const auto lock = settle();
    thisThread.waits--;
}

void runTaskOf(ElementTimes *element)
{
    const auto lock = settle();
    if (ElementTimes *owner = std::exchange(thisThread.owner, nullptr))
        owner->ownThreads--;
    ledger().ownThreads.erase(&thisThread);
    thisThread.element = element;
    if (element)
        element->hasTask = true;
}

ElementTimes *ownerOfNewThreads()
{
    // Our elements wait for their helpers, and the compiler's time is no part of a frame.
    ElementTimes *element = thisThread.element;
    return element && !element->ours ? element : nullptr;
}

void becomeThreadOf(ElementTimes *element)
{
    const auto lock = settle();
    thisThread.element = thisThread.owner = element;
    element->ownThreads++;
    ledger().ownThreads.insert(&thisThread);
}

void listenToStages()
{
    trace::listen(std::make_shared<StageListener>());
}

} // namespace clvideo::doctor
