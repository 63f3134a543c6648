// SPDX-License-Identifier: LGPL-2.1-or-later
#include "blend/kernels.h"

#include "blend/layer_format.h"
#include "blend/samples.h"
#include "blend_cl.h"
#include "opencl/error.h"
#include "rows/row.h"

namespace clvideo::blend {
namespace {

using opencl::DeviceImage;

constexpr int kAlpha = PixelFormat::kAlpha;
constexpr int kRun = 4;
// Some GPUs allow only 65535 work-items along an axis.
constexpr int kMostInLaunch = 1 << 15;

bool isPadded(const PixelFormat &format)
{
    return format.inRgbFamily() && format.pixelBytes() == 4 && !format.hasAlpha();
}

opencl::Kernel build(opencl::Builder &builder, const PixelFormat &frame, const PixelFormat &layer,
                     const char *name, opencl::Extent group)
{
    opencl::BuildOptions options;
    options.define("PACKING", static_cast<int>(frame.packing))
        .define("IN_BYTES", frame.depth == 8)
        .define("SWAPPED", frame.bigEndian)
        .define("DEPTH", chain::sampleDepth(frame))
        .define("HAS_ALPHA", frame.hasAlpha())
        .define("PADDED", isPadded(frame))
        .define("LAYER_ALPHA", layer.hasAlpha())
        .define("LAYER_IN_BYTES", layer.depth == 8)
        .define("LAYER_SWAPPED", layer.bigEndian);
    return builder.kernel(kernels::blend, options, name, group);
}

// Returns where a component lies in an image, as cover_of() in blend.cl takes it.
cl_int4 planeOf(const PixelFormat &format, const DeviceImage &image, int component)
{
    const SampleLayout layout(format, component);
    return {{image.offsets[layout.own.plane] + layout.byte, image.planes[layout.own.plane].stride,
             image.width - 1, image.height - 1}};
}

// The arguments that describe one component of a frame. See samples.cl and blend.cl.
struct Target : SampleLayout {
    Target(const PixelFormat &format, const PixelFormat &layer, const DeviceImage &frame,
           int component)
        : SampleLayout(format, component), alpha(planeOf(format, frame, kAlpha))
    {
        const int plane = std::min(own.plane, frame.planeCount - 1);
        const TileShape tile = format.tiles[own.plane != 0];
        const SampleLayout from(layer, component);
        buffer = frame.buffers[plane];
        alphas = format.hasAlpha() ? frame.buffers[format.alpha().plane] : buffer;
        layout = {{frame.offsets[plane], frame.planes[plane].stride, own.wordBytes, byte}};
        code = {{bit, bits, format.packing == Packing::V210 ? own.plane == 0 : tile.width,
                 tile.height}};
        grid = {{shiftX, shiftY, component, isPadded(format) && !format.fillerFirst() ? 3 : 0}};
        layerCode = {{from.own.wordBytes, from.bit, from.bits, layer.alpha().wordBytes}};
    }

    cl_mem buffer;
    cl_mem alphas;
    cl_int4 layout;
    cl_int4 code;
    cl_int4 grid;
    cl_int4 alpha;
    cl_int4 layerCode;
};

} // namespace

LayerKernel::LayerKernel(const PixelFormat &frame, const PixelFormat &layer,
                         opencl::Builder &builder)
    : format_(frame), layer_(layer), shape_(builder.shape()),
      kernel_(build(builder, frame, layer, "blend_layer", {32, 4}))
{
}

void LayerKernel::enqueue(opencl::Queue &queue, const DeviceImage &layer, int x, int y,
                          const Blending &blending, const DeviceImage &frame)
{
    const cl_uint4 gains{{blending.quickGain, blending.fineGain, blending.opaqueGain,
                          static_cast<cl_uint>(blending.op)}};
    forEachComponent(format_, [&](int component) {
        const Target target(format_, layer_, frame, component);
        const Rect area = target.covering({x, y, layer.width, layer.height});
        cl_int4 from = planeOf(layer_, layer, component);
        from.s[2] = area.x;
        from.s[3] = area.y;
        kernel_.setArguments(layer.buffers[0], target.buffer, target.alphas, target.layout,
                             target.code, target.grid, target.alpha, target.layerCode, from,
                             planeOf(layer_, layer, kAlpha), gains,
                             cl_int4{{area.x, area.y, area.x + area.width, area.y + area.height}});
        queue.launch(kernel_, {shape_.columns(area.width), static_cast<size_t>(area.height)});
    });
}

PaintKernels::PaintKernels(const PixelFormat &frame, Paints paints, opencl::Builder &builder)
    : format_(frame), shape_(builder.shape()),
      paint_(build(builder, frame, layerFormatFor(frame), "paint", {32, 2}))
{
    const auto kernel = [&](const char *name, opencl::Extent group) {
        return build(builder, frame, layerFormatFor(frame), name, group);
    };

    if (paints == Paints::All) {
        others_.emplace(Others{kernel("sum_rows", {16, 4}), kernel("average", {32, 1}),
                               kernel("copy_rows", {32, 4})});
    }
}

void PaintKernels::uploadSprites(opencl::Queue &queue, const Drawing &drawing)
{
    constexpr size_t kLeastRoom = 1 << 20;
    size_t all = 0;
    size_t fresh = 0;
    for (const Paint &paint : drawing.paints) {
        const size_t bytes = paint.sprite ? paint.sprite->bytes.size() : 0;
        all += bytes;
        fresh += spriteOffsets_.count(paint.sprite.get()) == 0 ? bytes : 0;
    }
    if (spriteBytes_ + fresh > spriteRoom_) {
        if (2 * all >= kFrameByteLimit)
            throw opencl::DeviceError("The overlays of one frame would take 1 GiB or more");
        spriteOffsets_.clear();
        spriteBytes_ = 0;
        spriteRoom_ = std::max({spriteRoom_, 2 * all, kLeastRoom});
    }
    sprites_.reserve(queue, spriteRoom_);
    for (const Paint &paint : drawing.paints) {
        if (!paint.sprite || spriteOffsets_.count(paint.sprite.get()) != 0)
            continue;
        const std::vector<uint8_t> &bytes = paint.sprite->bytes;
        spriteOffsets_[paint.sprite.get()] = {paint.sprite, spriteBytes_};
        queue.write(sprites_.buffer(), bytes.size(), bytes.data(), spriteBytes_);
        spriteBytes_ += bytes.size();
    }
}

void PaintKernels::enqueueMeans(opencl::Queue &queue, const DeviceImage &frame)
{
    constexpr int kMostSums = 1 << 20;
    Others &own = others_.value();
    const int rows = list_.mostBlockRows;
    const int step = std::min({list_.blocks.count, kMostInLaunch, kMostSums / rows});
    sums_.reserve(queue, sizeof(cl_uint) * step * rows);
    forEachComponent(format_, [&](int component) {
        const Target target(format_, format_, frame, component);
        for (int done = 0; done < list_.blocks.count; done += step) {
            const int count = std::min(step, list_.blocks.count - done);
            const cl_int4 blocks{{list_.blocks.first + 5 * done, count, rows, 0}};
            own.sumRows.setArguments(target.buffer, listBuffer_.handle(), sums_.handle(),
                                     target.layout, target.code, target.grid, blocks);
            queue.launch(own.sumRows, {shape_.columns(rows), static_cast<size_t>(count)});
            own.average.setArguments(listBuffer_.handle(), sums_.handle(), target.grid, blocks);
            queue.launch(own.average, {shape_.columns(count), 1});
        }
    });
}

void PaintKernels::enqueue(opencl::Queue &queue, const Drawing &drawing, const DeviceImage &frame)
{
    if (drawing.patches.empty())
        return;
    uploadSprites(queue, drawing);
    list_.assign(drawing, format_, frame,
                 [&](const Sprite &sprite) { return spriteOffsets_.at(&sprite).second; });
    if (list_.numbers != uploaded_) {
        uploaded_ = list_.numbers;
        listBuffer_.upload(queue, uploaded_);
    }
    if (list_.blocks.count > 0)
        enqueueMeans(queue, frame);

    for (const DrawingList::Records &tiles : list_.passes)
        enqueuePass(queue, tiles, frame);
}

void PaintKernels::enqueuePass(opencl::Queue &queue, const DrawingList::Records &tiles,
                               const DeviceImage &frame)
{
    const PixelFormat &spriteFormat = layerFormatFor(format_);
    forEachComponent(format_, [&](int component) {
        const Target target(format_, spriteFormat, frame, component);
        const auto runs =
            static_cast<int>(DrawingList::kTile.area() >> (target.shiftX + target.shiftY)) / kRun;
        for (int done = 0; done < tiles.count; done += kMostInLaunch) {
            const int count = std::min(kMostInLaunch, tiles.count - done);
            paint_.setArguments(sprites_.handle(), listBuffer_.handle(), target.buffer,
                                target.alphas, target.layout, target.code, target.grid,
                                target.alpha, target.layerCode,
                                cl_int2{{tiles.first + 4 * done, count}});
            queue.launch(paint_, {shape_.columns(runs), static_cast<size_t>(count)});
        }
    });
}

void PaintKernels::enqueueCopy(opencl::Queue &queue, const DeviceImage &from, const DeviceImage &to)
{
    constexpr int kRunBytes = 16;
    opencl::Kernel &copyRows = others_.value().copyRows;
    for (int plane = 0; plane < from.planeCount; plane++) {
        const PlaneShape &shape = from.planes[plane];
        copyRows.setArguments(from.buffers[plane], to.buffers[plane],
                              cl_int4{{from.offsets[plane], shape.stride, to.offsets[plane],
                                       to.planes[plane].stride}},
                              cl_int2{{shape.rowBytes, shape.rows}});
        queue.launch(copyRows, {shape_.columns(divideUp(shape.rowBytes, kRunBytes)),
                                static_cast<size_t>(shape.rows)});
    }
}

} // namespace clvideo::blend
