// SPDX-License-Identifier: LGPL-2.1-or-later
// This file wraps GstHarness with scoped ownership, and adds helpers for the tests and benchmarks.
#pragma once

#include "base/ref.h"
#include "image/image.h"

#include <gst/base/gstaggregator.h>
#include <gst/check/gstharness.h>
#include <gst/video/video.h>

#include <functional>
#include <string>
#include <vector>

namespace clvideo::test {

std::string videoCaps(const std::string &format, int width, int height,
                      const std::string &more = "");
std::string bayerCaps(const std::string &format, int width, int height);
GstVideoInfo videoInfo(const std::string &caps);
HostImage rawImage(uint8_t *bytes, int width, int height, int stride);

// This holds the value of an element's stats property.
class Stats {
public:
    explicit Stats(GstElement *element);

    // These throw if the field is missing or of another type.
    guint64 operator[](const char *name) const;
    double number(const char *name) const; // The field may be a uint or a double.
    std::vector<double> numbers(const char *name) const;
    std::string text(const char *name) const;
    bool settled() const;

private:
    Ref<GstStructure> structure_;
};

// Pops a bus's messages of one type, and keeps the others for later.
class Messages {
public:
    explicit Messages(Ref<GstBus> bus) : bus_(std::move(bus)) {}

    std::vector<Ref<GstMessage>> pop(GstMessageType type);
    // Pops the warnings or errors, and returns their texts.
    std::vector<std::string> take(GstMessageType type);

private:
    Ref<GstBus> bus_;
    std::vector<Ref<GstMessage>> kept_;
};

class Harness {
public:
    using AnswerAllocation = std::function<void(GstQuery *)>;

    // If the description has several elements, the one under test must be named "it".
    Harness(const std::string &description, const std::string &inCaps, const std::string &outCaps,
            AnswerAllocation answer = {});
    // Holds only one pad of an element. The sink pad may be a request pad, which lasts as long.
    Harness(GstElement *element, GstPadDirection direction, const char *pad,
            AnswerAllocation answer = {});
    Harness(const Harness &) = delete;
    Harness &operator=(const Harness &) = delete;
    ~Harness();

    GstHarness *get() const { return harness_; }
    GstElement *element() const { return element_.get(); }
    Stats stats() const { return Stats(element()); }
    Messages &messages() { return messages_; }
    std::vector<std::string> warnings() { return messages_.take(GST_MESSAGE_WARNING); }
    std::vector<std::string> errors() { return messages_.take(GST_MESSAGE_ERROR); }

    // Sets a property from text, as gst-launch does.
    void set(const char *property, std::string text) const;
    // Sets whether the input appears live, like a camera. The element queries this after new caps.
    void setLive(bool live) { live_ = live; }
    void setInput(const std::string &caps);
    std::string outputCaps() const;

    // Moves the pointer to this place in the output, and returns where upstream sees it.
    std::pair<double, double> pointUpstream(double x, double y) const;

    bool offersPool();
    // Returns a buffer from the pool that the element offers.
    Ref<GstBuffer> pooledBuffer();

    // An aggregator needs timestamps, and works on its own thread. So a buffer for one gets the
    // next timestamp, and this waits until the aggregator has dealt with it.
    GstFlowReturn push(Ref<GstBuffer> buffer);
    // Gives the buffer the time of `nextFrame`, at 30 frames a second, and does not wait.
    GstFlowReturn pushNext(Ref<GstBuffer> buffer);
    bool aggregates() const { return GST_IS_AGGREGATOR(element()); }
    // Returns null if the element has produced no buffer.
    Ref<GstBuffer> pull() { return Ref<GstBuffer>(gst_harness_try_pull(harness_)); }
    // Throws unless the element produces a buffer.
    Ref<GstBuffer> process(Ref<GstBuffer> buffer);

    guint64 nextFrame = 0;

private:
    Harness(GstHarness *harness, AnswerAllocation answer);

    void dropPool();

    AnswerAllocation answer_;
    bool live_ = false;
    GstHarness *harness_;
    Ref<GstElement> element_;
    Messages messages_;
    Ref<GstBufferPool> pool_;
};

// A Mapping maps a buffer until it goes out of scope. It throws if the buffer cannot be mapped.
class Mapping {
public:
    explicit Mapping(GstBuffer *buffer, GstMapFlags flags = GST_MAP_READ);
    Mapping(const Mapping &) = delete;
    Mapping &operator=(const Mapping &) = delete;
    ~Mapping() { gst_buffer_unmap(buffer_, &info_); }

    uint8_t *data() const { return info_.data; }
    size_t size() const { return info_.size; }
    std::vector<uint8_t> bytes() const { return {data(), data() + size()}; }

    // Returns the mapped frame. The layout comes from the video meta, or else from the caps.
    HostImage image(const std::string &caps) const;

private:
    GstBuffer *buffer_;
    GstMapInfo info_{};
};

} // namespace clvideo::test
