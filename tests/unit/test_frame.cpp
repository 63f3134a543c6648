// SPDX-License-Identifier: LGPL-2.1-or-later
#include "unit/test_frame.h"

#include <algorithm>

namespace clvideo::test {

TestFrame::TestFrame(const Geometry &geometry, Placement placement, Random &random)
    : planes_(geometry.planeCount)
{
    static_cast<Geometry &>(image_) = geometry;
    image_.uncached = placement.uncached;
    for (int index = 0; index < geometry.planeCount; index++) {
        Plane &plane = planes_[index];
        const PlaneShape &shape = geometry.planes[index];
        plane.offset = placement.guard - shape.lowest();
        plane.original.resize(shape.span() + int64_t{2} * placement.guard);
        random.fill(plane.original.data(), plane.original.size());
        if (!placement.pooled) {
            plane.heap = plane.original;
            continue;
        }
        plane.memory =
            std::make_unique<PoolMemory>(plane.original.size(), std::make_shared<ElementRun>());
        std::copy(plane.original.begin(), plane.original.end(),
                  plane.memory->storage().map(Access::Write));
        plane.memory->storage().unmap(Access::Write);
    }
}

Frame::Residence TestFrame::residence(int plane) const
{
    return {planes_[plane].memory.get(), planes_[plane].offset};
}

const HostImage &TestFrame::map()
{
    for (size_t index = 0; index < planes_.size() && !mapped_; index++) {
        Plane &plane = planes_[index];
        image_.data[index] =
            (plane.memory ? plane.memory->storage().map(Access::Write) : plane.heap.data()) +
            plane.offset;
    }
    mapped_ = true;
    return image_;
}

void TestFrame::unmap()
{
    for (Plane &plane : planes_) {
        if (plane.memory && mapped_)
            plane.memory->storage().unmap(Access::Write);
    }
    mapped_ = false;
}

bool TestFrame::onlyRowsChanged()
{
    map();
    for (int index = 0; index < image_.planeCount; index++) {
        const PlaneShape &shape = image_.planes[index];
        const uint8_t *start = image_.data[index] - planes_[index].offset;
        std::vector<uint8_t> expected = planes_[index].original;
        for (int y = 0; y < shape.rows; y++) {
            const uint8_t *row = image_.row(index, y);
            std::copy_n(row, shape.rowBytes, expected.begin() + (row - start));
        }
        if (!std::equal(expected.begin(), expected.end(), start))
            return false;
    }
    return true;
}

void varyStrides(Geometry &geometry, bool aligned, Random &random)
{
    for (int index = 0; index < geometry.planeCount; index++) {
        PlaneShape &shape = geometry.planes[index];
        shape.stride = shape.rowBytes + (random.coin() ? 0 : random.between(1, 40));
        if (aligned)
            shape.stride = roundUp(shape.stride, random.coin() ? 4 : 16);
        if (random.between(0, 7) == 0)
            shape.stride = -shape.stride;
    }
}

} // namespace clvideo::test
