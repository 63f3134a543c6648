// SPDX-License-Identifier: LGPL-2.1-or-later
// What comes before every program.

// PoCL warns, on the user's terminal, of vectors that are wider than the CPU's. They work.
#ifdef __has_warning
#if __has_warning("-Wpsabi")
#pragma clang diagnostic ignored "-Wpsabi"
#endif
#endif
