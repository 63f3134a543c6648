// SPDX-License-Identifier: LGPL-2.1-or-later
// This API is for applications that run their own kernels beside the clvideo elements, or that read
// HOG buffers or tensors. Link with pkg-config's gstreamer-clvideo-1.0. Any thread may call these
// functions after gst_init(). If one fails, it sets `error`, which the caller frees.
#ifndef GST_CLVIDEO_H
#define GST_CLVIDEO_H

#include <gst/gst.h>

G_BEGIN_DECLS

// This header is C, which has no `using`.
// NOLINTBEGIN(modernize-use-using)

// cl_context, cl_device_id and cl_mem point to these types. Declaring them here avoids a dependency
// on OpenCL's headers.
struct _cl_context;
struct _cl_device_id;
struct _cl_mem;

#define GST_CLVIDEO_CONTEXT_TYPE "gst.clvideo.context"

// Returns a GstContext that makes the elements run in your OpenCL context, or NULL on failure. You
// own the result, and it retains `context`. If `device` is NULL, the context's first device is
// used. Pass the result to gst_element_set_context() before the first caps.
GstContext *gst_clvideo_context_new(struct _cl_context *context, struct _cl_device_id *device,
                                    GError **error);

// GstClVideoMap describes a buffer's bytes on a device. Do not release any of its handles.
typedef struct {
    struct _cl_mem *mem;
    gsize offset; // The buffer starts this many bytes into `mem`.
    gsize size;
    struct _cl_context *context;
    struct _cl_device_id *device;

    gpointer reserved[GST_PADDING];
} GstClVideoMap;

// Gets the cl_mem of a buffer that comes from a clvideo element or from its pool. The cl_mem holds
// the frame when this returns. `flags` is GST_MAP_READ, or includes GST_MAP_WRITE if your kernel
// changes the buffer, which must then be writable. `context` is the one that you gave the elements.
// If it is NULL, the map uses the buffer's current device, or else the default device.
//
// The map holds a reference to the buffer. Until the unmap, a read map blocks writers, and a write
// map blocks every other map. A thread that tries such a second map blocks itself.
gboolean gst_clvideo_buffer_map(GstBuffer *buffer, GstContext *context, GstMapFlags flags,
                                GstClVideoMap *map, GError **error);

// Releases the map. Call this after your commands on `mem` have finished.
void gst_clvideo_buffer_unmap(GstClVideoMap *map);

// GstClVideoHog describes a buffer from clhoggrad. For a gradient, `blocks` is NULL. For blocks,
// `votes` and `bin_pairs` are NULL. The pointers are valid until gst_clvideo_hog_unmap().
typedef struct {
    gint width; // The size is in pixels for a gradient, and otherwise in blocks.
    gint height;
    gint bins;
    gint cell_size; // This is in pixels, or 0 for a gradient.
    gboolean is_signed;

    const gfloat *votes;     // [height][width][2]
    const guint8 *bin_pairs; // [height][width][2]
    const gfloat *blocks;    // [height][width][cell column][cell row][bins]

    gpointer reserved[GST_PADDING];
} GstClVideoHog;

// Checks the buffer against its caps, and maps it for reading. `hog` holds a reference to the
// buffer until the unmap.
gboolean gst_clvideo_hog_map(GstBuffer *buffer, const GstCaps *caps, GstClVideoHog *hog,
                             GError **error);
void gst_clvideo_hog_unmap(GstClVideoHog *hog);

// GstClVideoAffine takes the point (u, v) to x = a u + b v + c and y = d u + e v + f. Pixel 0 spans
// 0 to 1 on both sides.
typedef struct {
    gdouble a, b, c;
    gdouble d, e, f;
} GstClVideoAffine;

// Gets the map from the pixels of a cltensor buffer to those of the frame that it was made from.
// If that frame had crop meta, its pixels count from the corner of that crop. It fails for a warp
// that is not affine. For a batch, it gives the first slot's map.
gboolean gst_clvideo_tensor_get_to_input(GstBuffer *buffer, GstClVideoAffine *to_input,
                                         GError **error);

// Returns the structure of a cltensor buffer's meta, with the fields `slots` and `last`, or NULL if
// there is none. It belongs to the buffer.
const GstStructure *gst_clvideo_tensor_get_structure(GstBuffer *buffer);

typedef struct {
    gdouble x, y;
} GstClVideoPoint;

// Does what the signal map-to-input of clconvertscale, clwarp or cltensor does, for `count` points.
// It replaces them with their places in the element's input. A point with no source becomes NaN.
// It fails for any other element, and for a slot that the buffer does not have.
gboolean gst_clvideo_map_to_input(GstElement *element, GstBuffer *buffer, guint slot,
                                  GstClVideoPoint *points, gsize count, GError **error);

// NOLINTEND(modernize-use-using)

G_END_DECLS

#endif
