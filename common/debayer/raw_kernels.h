// SPDX-License-Identifier: LGPL-2.1-or-later
// The kernels that run on a raw frame before it is demosaiced.
#pragma once

#include "debayer/measurement.h"
#include "opencl/builder.h"
#include "opencl/growing_buffer.h"

namespace clvideo::debayer {

// Adds the macros with which kernels/debayer/raw.cl reads this format.
void defineRawFormat(opencl::BuildOptions &options, const RawFormat &format);

// Returns the kernels' argument `source`.
cl_int4 sourceArgument(const opencl::DeviceImage &in);

// Returns the levels as level() in kernels/debayer/raw.cl takes them.
cl_uint levelsArgument(Levels levels);

// Does what gatherSamples() does, for a frame that only the device has.
class SampleGatherer {
public:
    SampleGatherer(const RawFormat &format, opencl::Builder &builder);

    // Waits for the samples. They are valid until the next call.
    const GridSamples &gather(opencl::Queue &queue, const opencl::DeviceImage &in,
                              const SampleGrid &grid);

private:
    const RawFormat &format_;
    const opencl::Shape shape_;
    opencl::Kernel kernel_;
    opencl::GrowingBuffer buffer_;
    GridSamples samples_;
};

// Corrects defects and lens shading, as far as the parameters ask for that. Each correction makes a
// new frame of 16-bit samples, so the kernels that demosaic need not know of them.
class MosaicCorrector {
public:
    MosaicCorrector(const Parameters &parameters, opencl::Builder &builder);

    const RawFormat &outputFormat() const { return *format_; }

    // Replaces `frame` by the corrected one, and takes the stages that have been done out of
    // `coefficients`.
    void enqueue(opencl::Queue &queue, opencl::DeviceImage &frame, Coefficients &coefficients);

private:
    struct Correction {
        opencl::Kernel kernel;
        opencl::GrowingBuffer output{};
    };

    template <typename... Arguments>
    void launch(opencl::Queue &queue, Correction &correction, opencl::DeviceImage &frame,
                const Arguments &...arguments) const;

    const opencl::Shape shape_;
    const RawFormat *format_;
    std::optional<Correction> defects_;
    std::optional<Correction> shading_;
    opencl::GrowingBuffer shadingLines_;
    opencl::GrowingBuffer shadingRows_;
    std::shared_ptr<const ShadingTable> uploadedShading_;
};

} // namespace clvideo::debayer
