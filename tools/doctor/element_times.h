// SPDX-License-Identifier: LGPL-2.1-or-later
// Charges the time of every thread to the element that the thread works for. Any thread may call
// these functions.
#pragma once

#include "base/trace.h"

#include <algorithm>
#include <string>
#include <vector>

namespace clvideo::doctor {

// What one element has used. The times leave out its first frame, which sets it up.
struct ElementTimes {
    // Most elements count the buffers that they take. Sources, decoders, aggregators and the like
    // count those that they give.
    bool countsSent() const
    {
        return received == 0 || (sent > 0 && (makesFrames || (received == 1 && sourcePads == 1)));
    }
    uint64_t frames() const { return countsSent() ? sent : received; }
    // The times start when the second frame is counted. If it was sent, it is already finished.
    uint64_t timedFrames() const { return std::max<int64_t>(frames() - (countsSent() ? 2 : 1), 1); }
    // Returns the time for which the element keeps a stream, or the processor, busy.
    trace::Duration total() const;
    // Queues and muxers block for downstream, or for another stream.
    bool waitsForOthers() const { return hasTask || sinkPads > 1; }

    std::string name;
    std::string factory;
    bool ours = false;
    bool makesFrames = false;
    // It is a sink that takes buffers as fast as it can, and does not wait for their time.
    bool unpacedSink = false;
    int sinkPads = 0;
    int sourcePads = 0;
    bool hasTask = false;
    int ownThreads = 0;

    bool setUp = false;
    uint64_t received = 0;
    uint64_t sent = 0;
    // The CPU time of the streaming threads, and that of the threads that the element has started.
    trace::Duration running{};
    trace::Duration ownThreadsRunning{};
    trace::Duration blocked{};
    // The time in a call that had not returned when the run ended.
    trace::Duration stalled{};
    // Only our elements report their stages.
    trace::Stages stages{};
};

// The result lasts until the process ends. Change it only through these functions.
ElementTimes *addElement(ElementTimes element);
void addPad(ElementTimes *element, bool isSink);
std::vector<ElementTimes> allElementTimes();

// Finds the call that holds up a pipeline that does not end, and charges its time so far. Returns
// the name of its element, or an empty string if there is none.
std::string chargeStalledCall();
// Returns whether a thread of this element has neither called nor waited for this long.
bool isSilent(const std::string &element, trace::Duration time);

// The buffers that a call pushes into an element, and those that it pulls out.
struct Buffers {
    unsigned pushed = 0;
    unsigned pulled = 0;
};

// While this exists, the calling thread works for the element.
class Call {
public:
    Call(ElementTimes *element, Buffers buffers);
    Call(const Call &) = delete;
    Call &operator=(const Call &) = delete;
    ~Call();

private:
    ElementTimes *caller_;
};

// While this exists, the time for which the calling thread is blocked is charged to nobody.
class Wait {
public:
    Wait();
    Wait(const Wait &) = delete;
    Wait &operator=(const Wait &) = delete;
    ~Wait();
};

// From now on, the calling thread runs a task of this element, or of none if that is null.
void runTaskOf(ElementTimes *element);

// Returns the element that a thread will belong to if the calling thread starts it, or null.
ElementTimes *ownerOfNewThreads();
void becomeThreadOf(ElementTimes *element);

// Starts to collect the stages of our elements.
void listenToStages();

} // namespace clvideo::doctor
