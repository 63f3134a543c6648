// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/context.h"
#include "opencl/kernel.h"

namespace clvideo::opencl {

// Makes the kernels of one operation, in one shape. Failures are thrown as DeviceError.
class Builder {
public:
    // Once `cancelled` returns true, the kernels are empty, and the caller must discard them.
    Builder(Context &context, Shape shape, Programs::Sources sources, CancelCheck cancelled)
        : context_(context), shape_(shape), sources_(sources), cancelled_(std::move(cancelled))
    {
    }

    const Device &device() const { return context_.device(); }
    Shape shape() const { return shape_; }
    bool forSmallGpu() const { return shape_.deviceClass == DeviceClass::SmallGpu; }
    bool forLargeGpu() const { return shape_.deviceClass == DeviceClass::LargeGpu; }
    bool needsShortKernels() const { return forSmallGpu() && device().shortKernels; }

    // Adds the shape's macros, which kernels/prelude.cl lists. This may take long.
    Kernel kernel(const char *source, BuildOptions options, const char *name, Extent group);

    // Returns a digest of the kernels so far, their work-groups, the device and its driver.
    const std::string &fingerprint() const { return fingerprint_; }

private:
    Extent reshape(Extent group) const;

    Context &context_;
    const Shape shape_;
    const Programs::Sources sources_;
    const CancelCheck cancelled_;
    std::string fingerprint_;
};

} // namespace clvideo::opencl
