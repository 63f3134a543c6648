// SPDX-License-Identifier: LGPL-2.1-or-later
// These tests check the choice of backend, with simulated times.
#include "schedule/backend_selector.h"
#include "support/random.h"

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

TEST(PlacementNodes, ChooseAsWellAsTryingEveryMix)
{
    Random random;
    for (int round = 0; round < 300; round++) {
        const int count = random.between(1, 6);
        std::vector<PlacementNode::Costs> costs(count);
        std::vector<int> producers(count, -1);
        std::vector<std::unique_ptr<PlacementNode>> all;
        const auto time = [&] { return 1.0 * random.between(1, 30); };
        for (int index = 0; index < count; index++) {
            costs[index] = {time(), {time() / 2, time() / 2, time() / 2}, 1.0 * random.coin()};
            if (random.between(0, 9) == 0)
                (random.coin() ? costs[index].cpu : costs[index].device.kernel) =
                    PlacementNode::kForbidden;
            producers[index] = index == 0 ? -1 : random.between(0, index - 1);
            all.push_back(std::make_unique<PlacementNode>(&costs[index]));
        }
        // The tree is known before the times are, as in a pipeline.
        const auto offer = [&](int index, const PlacementNode::Costs &what) {
            all[index]->update(what, index == 0 ? nullptr : &costs[producers[index]]);
        };
        for (int index = 0; index < count; index++)
            offer(index, {});
        for (int index = 0; index < count; index++)
            offer(index, costs[index]);

        const auto total = [&](unsigned onDevice) {
            const auto on = [&](int index) { return index >= 0 && (onDevice >> index & 1) != 0; };
            double sum = 0;
            for (int index = 0; index < count; index++) {
                double fetched = costs[index].mapped;
                for (int consumer = 0; consumer < count; consumer++)
                    fetched = producers[consumer] == index && !on(consumer) ? 1 : fetched;
                const DeviceTimes &device = costs[index].device;
                sum += !on(index) ? costs[index].cpu
                                  : device.kernel + (on(producers[index]) ? 0 : device.upload) +
                                        fetched * device.download;
            }
            return sum;
        };
        unsigned chosen = 0;
        for (int index = 0; index < count; index++)
            chosen |= unsigned{all[index]->choice() == Backend::OpenCl} << index;
        for (unsigned mix = 0; mix < 1U << count; mix++)
            ASSERT_LE(total(chosen), 1.1 * total(mix)) << round;
    }
}

TEST(PlacementNodes, ALoopOfFeedbackIsNoLoopOfChoices)
{
    const int first = 0;
    const int second = 0;
    PlacementNode a(&first);
    PlacementNode b(&second);
    a.update({9, {1}}, &second);
    b.update({9, {1}}, &first);
    EXPECT_EQ(a.choice(), Backend::OpenCl);
    EXPECT_EQ(b.choice(), Backend::OpenCl);
}

} // namespace
} // namespace clvideo::test
