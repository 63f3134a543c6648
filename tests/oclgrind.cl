// SPDX-License-Identifier: LGPL-2.1-or-later
// The oclgrind rig puts this before each program.
//
// Oclgrind takes an asynchronous copy for the work of another work-item, which only a barrier
// orders. A group of one needs no barrier, and a DSP has none. So such a group gets one here, and a
// larger group that lacks its barrier is still reported.

// The macro must not see the function's declaration, and Oclgrind reads its own header last.
#include "/remapped/opencl-c.h"

#define IS_ALONE (get_local_size(0) * get_local_size(1) * get_local_size(2) == 1)
#define async_work_group_copy(to, from, count, event)                                              \
    (IS_ALONE ? barrier(CLK_LOCAL_MEM_FENCE) : (void)0,                                            \
     async_work_group_copy(to, from, count, event))
