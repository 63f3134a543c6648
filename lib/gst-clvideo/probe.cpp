// SPDX-License-Identifier: LGPL-2.1-or-later
// clvideo-probe: tries the OpenCL drivers and builds programs, so that the application need not
// take the risk. Only the library runs it. See common/opencl/probe_protocol.h.
#include "helper.h"

#include <iostream>

int main(int argc, char **argv)
{
    if (clvideo::opencl::calledAsHelper(argc, argv))
        return clvideo::opencl::runHelper(argv);
    std::cerr << "This program is a part of gst-clvideo " CLVIDEO_VERSION
                 ", which runs it when needed. To look at the devices, use clvideo-doctor.\n";
    return 2;
}
