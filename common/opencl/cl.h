// SPDX-License-Identifier: LGPL-2.1-or-later
// This is the one place that includes OpenCL. Any target above 1.1 needs symbols that i.MX6 lacks.
#pragma once

#define CL_TARGET_OPENCL_VERSION 110
#define CL_HPP_TARGET_OPENCL_VERSION 110
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#define CL_HPP_ENABLE_EXCEPTIONS

#include <CL/opencl.hpp>
