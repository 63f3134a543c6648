// SPDX-License-Identifier: LGPL-2.1-or-later
// This file comes before every program.

// PoCL prints a warning to the user's terminal for vectors that are wider than the CPU's, although
// they work.
#ifdef __has_warning
#if __has_warning("-Wpsabi")
#pragma clang diagnostic ignored "-Wpsabi"
#endif
#endif

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)

// Every program is built with these macros:
//   ROW_LOOP  It is 1 if a work-item loops along its row.
//   SPAN      Such a loop covers at most this many pixels or cells.
//   DSP       It is 1 if a work-item gathers its output in local memory, and DMA copies it out.
//   PTX       It is the generation of an NVIDIA GPU, or 0. NVIDIA's compiler does not use some
//             instructions unless they are written as assembly.
#define SPAN_START ((int)get_global_id(0) * (ROW_LOOP ? SPAN : 1))
#define SPAN_END(limit) min(SPAN_START + (ROW_LOOP ? SPAN : 1), limit)

// TI's compiler assumes that no two arguments are the same buffer, so a repeat is passed as null.
#ifdef DISTINCT
#define OR_PREVIOUS(buffer, previous) buffer = buffer ? buffer : previous
#else
#define OR_PREVIOUS(buffer, previous)
#endif

// The scaler writes scattered samples, so it gathers nothing.
#if DSP && !defined(WRITTEN)
#define OUT_SPACE __local

// Copies output from local memory by DMA. A group has one work-item, so this waits for no other.
void send(__global void *to, __local const void *from, int bytes)
{
    event_t sent =
        async_work_group_copy((__global uchar *)to, (__local const uchar *)from, bytes, 0);
    wait_group_events(1, &sent);
}
#else
#define OUT_SPACE __global
#endif
