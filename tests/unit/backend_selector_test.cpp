// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests check the choice of backend, with simulated times.
#include "schedule/backend_selector.h"
#include "support/random.h"

#include <deque>

namespace clvideo::test {
namespace {

const int kContext = 0;

// A Player simulates an element whose trials measure its true times.
struct Player {
    Backend frame(double noise = 1)
    {
        const Backend backend = selector.decide(constraints);
        const double time = noise * (backend == Backend::Cpu ? cpu : device.kernel + device.upload);
        now += std::chrono::milliseconds(33);
        selector.record({backend, time, now});
        usage.mappedOutside += mapped;
        if (const std::optional<Backend> trial = selector.dueTrial(now)) {
            trials++;
            if (trial == Backend::Cpu)
                selector.learn(cpu * noise, std::nullopt, now);
            else
                selector.learn({}, {{device.kernel * noise, device.upload, device.download}}, now);
        }
        changes += backend != std::exchange(last, backend);
        return backend;
    }

    Backend play(int frames)
    {
        while (frames-- > 0)
            frame();
        return last;
    }

    double cpu;
    DeviceTimes device;
    bool mapped = true;
    BackendSelector::Constraints constraints{Policy::Auto, 0, &kContext};
    OutputUsage usage{};
    Statistics statistics{};
    BackendSelector selector{usage, statistics};
    Clock::time_point now{};
    Backend last = Backend::Cpu;
    int changes = 0;
    int trials = 0;
};

TEST(BackendSelector, CountsTheTransfersThatReallyHappen)
{
    EXPECT_EQ((Player{10, {2, 3, 3}}.play(100)), Backend::OpenCl);
    EXPECT_EQ((Player{10, {2, 3, 7}}.play(100)), Backend::Cpu);
    EXPECT_EQ((Player{10, {2, 3, 7}, false}.play(100)), Backend::OpenCl);
    EXPECT_EQ((Player{10, {2, 9, 0}, false}.play(100)), Backend::Cpu);
}

TEST(BackendSelector, NoiseBetweenEqualsDoesNotMakeItFlap)
{
    Random random;
    Player player{10, {10}};
    double noise = 1;
    for (int frame = 0; frame < 30 * 3600; frame++) {
        if (frame % 50 == 0)
            noise = random.between(80, 125) / 100.0;
        player.frame(noise);
    }
    // These limits are for one hour of video.
    EXPECT_LE(player.changes, 20);
    EXPECT_LE(player.trials, 12);
}

TEST(BackendSelector, FollowsADeviceThatSlowsDownAndRecovers)
{
    Player player{10, {2}};
    EXPECT_EQ(player.play(100), Backend::OpenCl);
    player.device.kernel = 50;
    EXPECT_EQ(player.play(40), Backend::Cpu);
    player.device.kernel = 2;
    EXPECT_EQ(player.play(1000), Backend::OpenCl);
    EXPECT_EQ(player.changes, 3);
}

TEST(BackendSelector, OffloadTakesASlowerDeviceOnlyIfItKeepsUp)
{
    for (const auto &[cpu, kernel, period, backend] : {std::tuple{4, 12, 33, Backend::OpenCl},
                                                       {17, 452, 33, Backend::Cpu},
                                                       {17, 452, 0, Backend::OpenCl},
                                                       {90, 50, 33, Backend::OpenCl}}) {
        Player player{1.0 * cpu, {1.0 * kernel}, true, {Policy::Offload, 1.0 * period, &kContext}};
        EXPECT_EQ(player.play(100), backend) << kernel;
        EXPECT_EQ(player.changes, backend == Backend::OpenCl);
    }
}

TEST(BackendSelector, ElementsThatShareADeviceMustKeepUpTogether)
{
    Player first{5, {65}, true, {Policy::Offload, 100, &kContext}};
    Player second{5, {65}, true, first.constraints};
    for (int frame = 0; frame < 3000; frame++) {
        const Backend firsts = first.frame();
        ASSERT_TRUE(second.frame() == Backend::Cpu || firsts == Backend::Cpu);
    }
    EXPECT_EQ(first.changes + second.changes, 1);
}

TEST(BackendSelector, NewCapsDoNotCountAsFlapping)
{
    Player player{12, {10}};
    for (int caps = 0; caps < 10; caps++) {
        player.selector.reset();
        EXPECT_EQ(player.play(100), Backend::OpenCl) << caps;
    }
}

// A group of elements, each of which reads up to three others. It may read one of them twice.
struct Group {
    explicit Group(Random &random) : costs(random.between(1, 6)), sources(costs.size())
    {
        const auto time = [&] { return 1.0 * random.between(1, 30); };
        for (int index = 0; index < static_cast<int>(costs.size()); index++) {
            costs[index] = {time(),
                            {time() / 2, time() / 2, time() / 2},
                            1.0 * random.coin(),
                            random.between(0, 9) == 0 ? nullptr : &kContext};
            if (random.between(0, 9) == 0)
                (random.coin() ? costs[index].cpu : costs[index].device.kernel) =
                    PlacementNode::kForbidden;
            const int inputs = random.between(1, 3);
            for (int input = 0; input < inputs; input++) {
                // The first input keeps the group together. Others may come from a camera.
                const int producer =
                    index == 0 ? -1 : random.between(input == 0 ? 0 : -1, index - 1);
                sources[index].push_back({producer < 0 ? nullptr : &costs[producer], 1.0 / inputs});
            }
        }
    }

    // Each bit of `onDevice` is an element.
    double total(unsigned onDevice) const
    {
        const auto on = [&](size_t index) { return (onDevice >> index & 1) != 0; };
        std::vector<double> fetched;
        fetched.reserve(costs.size());
        for (const PlacementNode::Costs &each : costs)
            fetched.push_back(each.mapped);
        double sum = 0;
        for (size_t index = costs.size(); index-- > 0;) {
            const DeviceTimes &device = costs[index].device;
            sum += on(index) ? device.kernel + fetched[index] * device.download : costs[index].cpu;
            for (const Source &source : sources[index]) {
                const auto *producer = static_cast<const PlacementNode::Costs *>(source.producer);
                if (on(index) && producer && on(producer - costs.data()) &&
                    producer->context == costs[index].context)
                    continue;
                sum += on(index) ? source.part * device.upload : 0;
                if (producer)
                    fetched[producer - costs.data()] = 1;
            }
        }
        return sum;
    }

    std::vector<PlacementNode::Costs> costs; // An element's id is the address of its costs.
    std::vector<std::vector<Source>> sources;
};

TEST(PlacementNodes, ChooseAsWellAsTryingEveryMix)
{
    Random random;
    for (int round = 0; round < 300; round++) {
        const Group group(random);
        const size_t count = group.costs.size();
        std::deque<PlacementNode> nodes;
        // The links are known before the times are, as in a pipeline.
        for (size_t index = 0; index < count; index++)
            nodes.emplace_back(&group.costs[index]).update({}, group.sources[index]);
        for (size_t index = 0; index < count; index++)
            nodes[index].update(group.costs[index], group.sources[index]);

        unsigned chosen = 0;
        for (size_t index = 0; index < count; index++)
            chosen |= unsigned{nodes[index].choice() == Backend::OpenCl} << index;
        for (unsigned mix = 0; mix < 1U << count; mix++)
            ASSERT_LE(group.total(chosen), 1.1 * group.total(mix)) << round;
    }
}

TEST(PlacementNodes, AMixerAndItsCamerasMoveTogetherAndPartAgain)
{
    // Alone, each camera's element would lose 2 ms on the device, and the mixer 1 ms.
    const PlacementNode::Costs camera{5, {1, 2, 4}, 0, &kContext};
    const PlacementNode::Costs mixing{10, {1, 8, 2}, 1, &kContext};
    const std::array<int, 3> ids{};
    std::optional<PlacementNode> left(&ids[0]);
    PlacementNode right(&ids[1]);
    PlacementNode mixer(&ids[2]);
    // A tee feeds the left camera to two inputs.
    const std::vector<Source> sources = {{&ids[0], 0.25}, {&ids[1], 0.5}, {&ids[0], 0.25}};
    mixer.update({}, sources);
    left->update(camera, {});
    right.update(camera, {});
    EXPECT_EQ(right.choice(), Backend::Cpu);

    mixer.update(mixing, sources);
    for (const PlacementNode *node : {&*left, &right, &mixer})
        EXPECT_EQ(node->choice(), Backend::OpenCl);
    EXPECT_EQ(mixer.timeOnDevice(mixing.device), 1 + 2);

    left.reset();
    EXPECT_EQ(mixer.timeOnDevice(mixing.device), 1 + 4 + 2);
    mixer.update(mixing, {});
    EXPECT_EQ(mixer.choice(), Backend::Cpu);
}

TEST(PlacementNodes, ALoopOfFeedbackIsNoLoopOfChoices)
{
    const int first = 0;
    const int second = 0;
    PlacementNode a(&first);
    PlacementNode b(&second);
    a.update({9, {1}}, Source{&second});
    b.update({9, {1}}, Source{&first});
    EXPECT_EQ(a.choice(), Backend::OpenCl);
    EXPECT_EQ(b.choice(), Backend::OpenCl);
}

} // namespace
} // namespace clvideo::test
