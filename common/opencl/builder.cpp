// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/builder.h"

#include "opencl/error.h"

namespace clvideo::opencl {

// A kernel that asks for a work-group of one row may depend on that, so it never gets more rows.
Extent Builder::reshape(Extent group) const
{
    if (shape_.loops())
        return {};
    size_t &side = group.y > 1 ? group.y : group.x;
    if (shape_.group == Shape::Group::Half)
        side /= 2;
    else if (shape_.group == Shape::Group::Double)
        side *= 2;
    else if (shape_.group == Shape::Group::Flat)
        return {group.x * group.y, 1};
    return group;
}

Kernel Builder::kernel(const char *source, BuildOptions options, const char *name, Extent group)
try {
    const bool dsp = shape_.deviceClass == DeviceClass::Dsp;
    options.define("ROW_LOOP", shape_.loops()).define("SPAN", shape_.span()).define("DSP", dsp);
    options.define("PTX", device().ptxGeneration);
    const bool distinct = dsp || device().profile->distinctArguments;
    if (distinct)
        options.define("DISTINCT", 1);
    const std::string key = digest({"program", device().identity, options.text(), source});
    const cl::Program program =
        context_.programs().get({source, options.text(), key}, sources_, cancelled_);
    if (!program())
        return {};
    Kernel kernel(program, device().handle, name, reshape(group), distinct);
    fingerprint_ = digest({fingerprint_, key, name, std::to_string(kernel.group().x),
                           std::to_string(kernel.group().y)});
    return kernel;
} catch (const cl::Error &error) {
    throw DeviceError(describeFailure(error.what(), error.err()));
}

} // namespace clvideo::opencl
