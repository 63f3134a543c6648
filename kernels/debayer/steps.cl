// SPDX-License-Identifier: LGPL-2.1-or-later
// The steps that a pass can do. common/debayer/kernel_passes.cpp defines their macros.

// STEPS has a bit for each step that this pass does. A pass without STORE leaves its results in
// planes. PART is -1, or it selects one axis, sample or channel of a step.
#define LEVEL 1
#define DIFFERENCES 2
#define BLEND 4
#define INTERPOLATE 8
#define COLOR 16
#define STORE 32
#define DOES(step) (STEPS & (step))
#define DOES_PART(part) (PART < 0 || PART == (part))
