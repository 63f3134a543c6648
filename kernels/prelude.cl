// SPDX-License-Identifier: LGPL-2.1-or-later
// What comes before every program.

// PoCL warns, on the user's terminal, of vectors that are wider than the CPU's. They work.
#ifdef __has_warning
#if __has_warning("-Wpsabi")
#pragma clang diagnostic ignored "-Wpsabi"
#endif
#endif

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)

// Every program is built with these:
//   ROW_LOOP  whether a work-item loops along its row,
//   SPAN      for at most this many pixels or cells
//   DSP       whether it gathers its output in local memory, and has DMA take it out
//   PTX       the generation of an NVIDIA GPU, or 0: its compiler does not find some instructions
#define SPAN_START ((int)get_global_id(0) * (ROW_LOOP ? SPAN : 1))
#define SPAN_END(limit) min(SPAN_START + (ROW_LOOP ? SPAN : 1), limit)

// TI's compiler takes it that no two arguments are one buffer, so a repeated one comes as null.
#ifdef DISTINCT
#define OR_PREVIOUS(buffer, previous) buffer = buffer ? buffer : previous
#else
#define OR_PREVIOUS(buffer, previous)
#endif

#if DSP
#define OUT_SPACE __local

// There is one work-item in a group, so this waits for no other.
void send(__global void *to, __local const void *from, int bytes)
{
    event_t sent =
        async_work_group_copy((__global uchar *)to, (__local const uchar *)from, bytes, 0);
    wait_group_events(1, &sent);
}
#else
#define OUT_SPACE __global
#endif
