// SPDX-License-Identifier: LGPL-2.1-or-later
// For applications that run their own kernels beside the clvideo elements, or read HOG buffers.
// Link with pkg-config's gstreamer-clvideo-1.0. Any thread may call these, after gst_init().
#ifndef GST_CLVIDEO_H
#define GST_CLVIDEO_H

#include <gst/gst.h>

G_BEGIN_DECLS

// This is C.
// NOLINTBEGIN(modernize-use-using)

// What cl_context, cl_device_id and cl_mem point to, so that this header needs none of OpenCL's.
struct _cl_context;
struct _cl_device_id;
struct _cl_mem;

#define GST_CLVIDEO_CONTEXT_TYPE "gst.clvideo.context"

// A GstContext that makes the elements run in your OpenCL context, which it retains. `device` may
// be NULL for the context's first. Give it to gst_element_set_context() before the first caps.
// Returns NULL on failure.
GstContext *gst_clvideo_context_new(struct _cl_context *context, struct _cl_device_id *device,
                                    GError **error);

// A buffer's bytes on a device. None of the handles is yours to release.
typedef struct {
    struct _cl_mem *mem;
    gsize offset; // Of the buffer's first byte in `mem`.
    gsize size;
    struct _cl_context *context;
    struct _cl_device_id *device;

    gpointer reserved[GST_PADDING];
} GstClVideoMap;

// Gets the cl_mem of a buffer that one of the elements has made, or that is from a pool of theirs.
// It holds the frame when this returns. `flags` is GST_MAP_READ, or has GST_MAP_WRITE for a
// writable buffer that your kernel changes. `context` is the one that the elements were given; with
// NULL it is wherever the buffer is, or else the default device.
//
// The map holds a reference to the buffer. Until the unmap, a map for reading makes writers wait,
// and a map for writing makes every other map wait. So the same thread must not try such a map.
gboolean gst_clvideo_buffer_map(GstBuffer *buffer, GstContext *context, GstMapFlags flags,
                                GstClVideoMap *map, GError **error);

// Call this once your commands on `mem` have finished.
void gst_clvideo_buffer_unmap(GstClVideoMap *map);

// A buffer from clhoggrad. Either `blocks` is NULL, or `votes` and `bin_pairs` are.
typedef struct {
    gint width; // In pixels for a gradient, else in blocks.
    gint height;
    gint bins;
    gint cell_size; // 0 for a gradient.
    gboolean is_signed;

    const gfloat *votes;     // [height][width][2]
    const guint8 *bin_pairs; // [height][width][2]
    const gfloat *blocks;    // [height][width][cell column][cell row][bins]

    gpointer reserved[GST_PADDING];
} GstClVideoHog;

// Maps the buffer for reading, after checking it against its caps.
gboolean gst_clvideo_hog_map(GstBuffer *buffer, const GstCaps *caps, GstClVideoHog *hog,
                             GError **error);
void gst_clvideo_hog_unmap(GstClVideoHog *hog);

// NOLINTEND(modernize-use-using)

G_END_DECLS

#endif
