// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cpu/row_bands.h"
#include "support/random.h"

#include <algorithm>
#include <atomic>

namespace clvideo::test {
namespace {

TEST(RowBands, EveryRowIsDoneOnceAndWorkersNeverOverlap)
{
    Random random;
    cpu::RowBands bands;
    for (int round = 0; round < 500; round++) {
        const int workers = random.between(1, 6);
        std::vector<int> visits(random.between(1, 300));
        std::vector<std::atomic<int>> active(workers);

        bands.run(static_cast<int>(visits.size()), workers, [&](cpu::Band band) {
            EXPECT_EQ(active.at(band.worker)++, 0);
            EXPECT_EQ(band.begin % 2, 0);
            for (int y = band.begin; y < band.end; y++)
                visits.at(y)++;
            std::this_thread::yield();
            active.at(band.worker)--;
        });
        ASSERT_EQ(visits, std::vector<int>(visits.size(), 1));
    }
}

TEST(RowBands, ThreadsFollowTheLimitAndTheWork)
{
    cpu::RowBands bands;
    bands.setThreadLimit(4);
    EXPECT_EQ(bands.workers(1080, 10000), 4);
    EXPECT_EQ(bands.workers(48, 400), 1);
    bands.setThreadLimit(1);
    EXPECT_EQ(bands.workers(1080, 10000), 1);
}

} // namespace
} // namespace clvideo::test
