// SPDX-License-Identifier: LGPL-2.1-or-later
// This program shares its OpenCL context with the elements, and runs its own kernel on their
// output. The frame stays on the device, and only one number for each row is read by the host.
//
//   cc share_context.c $(pkg-config --cflags --libs gstreamer-clvideo-1.0 OpenCL) -o share-context
#define CL_TARGET_OPENCL_VERSION 110

#include <CL/cl.h>
#include <gst/clvideo/clvideo.h>

enum { WIDTH = 320, HEIGHT = 240 };

static const char *source =
    "__kernel void add_red(__global const uchar *rgbx, int offset, int width, __global uint *sums)"
    "{"
    "    const int y = get_global_id(0);"
    "    sums[y] = 0;"
    "    for (int x = 0; x < width; x++)"
    "        sums[y] += rgbx[offset + 4 * (y * width + x)];"
    "}";

static void check(cl_int status, const char *step)
{
    if (status != CL_SUCCESS) {
        g_printerr("%s failed with %d\n", step, status);
        exit(1);
    }
}

static void check_error(const GError *error)
{
    if (error) {
        g_printerr("%s\n", error->message);
        exit(1);
    }
}

static double mean_red(GstBuffer *frame, GstContext *shared, cl_command_queue queue,
                       cl_kernel kernel, cl_mem sums)
{
    GstClVideoMap map;
    GError *error = NULL;
    gst_clvideo_buffer_map(frame, shared, GST_MAP_READ, &map, &error);
    check_error(error);

    // Without video meta, rows have GStreamer's default stride.
    const cl_int offset = (cl_int)map.offset;
    const cl_int width = WIDTH;
    const size_t rows = HEIGHT;
    cl_uint red[HEIGHT];
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &map.mem);
    clSetKernelArg(kernel, 1, sizeof offset, &offset);
    clSetKernelArg(kernel, 2, sizeof width, &width);
    clSetKernelArg(kernel, 3, sizeof(cl_mem), &sums);
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &rows, NULL, 0, NULL, NULL), "The launch");
    check(clEnqueueReadBuffer(queue, sums, CL_TRUE, 0, sizeof red, red, 0, NULL, NULL), "The read");
    gst_clvideo_buffer_unmap(&map);

    double total = 0;
    for (int y = 0; y < HEIGHT; y++)
        total += red[y];
    return total / (WIDTH * HEIGHT);
}

int main(int argc, char **argv)
{
    gst_init(&argc, &argv);
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    cl_int status = CL_SUCCESS;
    check(clGetPlatformIDs(1, &platform, NULL), "Finding a driver");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "Finding a device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "Making a context");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 1, &device, "", NULL, NULL), "Compiling");
    cl_kernel kernel = clCreateKernel(program, "add_red", NULL);
    cl_mem sums = clCreateBuffer(context, CL_MEM_READ_WRITE, HEIGHT * sizeof(cl_uint), NULL, NULL);

    GError *error = NULL;
    GstElement *pipeline = gst_parse_launch(
        "videotestsrc num-buffers=3 pattern=red ! video/x-raw,format=NV12,width=320,height=240 ! "
        "clyuv2rgb name=converter backend=opencl ! video/x-raw,format=RGBx ! appsink name=sink",
        &error);
    check_error(error);
    GstContext *shared = gst_clvideo_context_new(context, device, &error);
    check_error(error);
    gst_element_set_context(pipeline, shared);
    GstElement *converter = gst_bin_get_by_name(GST_BIN(pipeline), "converter");
    GstElement *sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");

    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    for (GstSample *sample = NULL;; gst_sample_unref(sample)) {
        g_signal_emit_by_name(sink, "try-pull-sample", 120 * GST_SECOND, &sample);
        if (!sample)
            break;
        g_print("red: %.0f\n",
                mean_red(gst_sample_get_buffer(sample), shared, queue, kernel, sums));
    }
    GstStructure *stats = NULL;
    guint64 frames = 0;
    guint64 downloads = 0;
    g_object_get(converter, "stats", &stats, NULL);
    gst_structure_get(stats, "frames-opencl", G_TYPE_UINT64, &frames, "downloads", G_TYPE_UINT64,
                      &downloads, NULL);
    g_print("%u frames on OpenCL, %u downloads\n", (guint)frames, (guint)downloads);

    gst_element_set_state(pipeline, GST_STATE_NULL);
    gst_structure_free(stats);
    gst_object_unref(sink);
    gst_object_unref(converter);
    gst_object_unref(pipeline);
    gst_context_unref(shared);
    clReleaseMemObject(sums);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return frames > 0 ? 0 : 1;
}
