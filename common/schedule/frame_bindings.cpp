// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/frame_bindings.h"

namespace clvideo {
namespace {

bool shareMemory(Frame &first, Frame &second)
{
    const auto memoryOf = [](Frame &frame, int plane) -> const void * {
        if (const PoolMemory *ours = frame.residence(plane).memory)
            return ours;
        return frame.external(plane);
    };
    for (int plane = 0; plane < first.geometry().planeCount; plane++) {
        const void *memory = memoryOf(first, plane);
        for (int other = 0; memory && other < second.geometry().planeCount; other++) {
            if (memory == memoryOf(second, other))
                return true;
        }
    }
    return false;
}

// An exclusive lease would make the launch wait for itself, if another input has the same memory.
bool hasOtherReaders(const std::shared_ptr<Frame> &frame, FrameList inputs)
{
    return frame->isShared() ||
           std::any_of(inputs.begin(), inputs.end(), [&](const std::shared_ptr<Frame> &other) {
               return other != frame && shareMemory(*frame, *other);
           });
}

} // namespace

void FrameBindings::bind(FrameList inputs, const std::shared_ptr<Frame> &out,
                         const std::shared_ptr<opencl::Context> &context, ElementRun &run)
{
    used_ = 1;
    bindingOf_.resize(inputs.size());
    images_.resize(inputs.size());
    inPlace_ = isInPlace(inputs, *out);
    if (inPlace_)
        bindingOf_[0] = 0;
    for (size_t index = 0; index < inputs.size() && !inPlace_; index++) {
        if (const size_t first = firstListing(inputs, index); first != index) {
            bindingOf_[index] = bindingOf_[first];
            continue;
        }
        if (used_ == bindings_.size())
            bindings_.emplace_back();
        bindingOf_[index] = used_++;
        bindings_[bindingOf_[index]].bind(inputs[index], Access::Read,
                                          hasOtherReaders(inputs[index], inputs), context, run);
    }
    bindings_.front().bind(out, inPlace_ ? Access::Modify : Access::Write, false, context, run);
}

void FrameBindings::enqueue(opencl::Queue &queue, Launcher &launcher)
try {
    Binding &out = bindings_.front();
    queue.enter(&trace::Stages::upload);
    for (size_t index = 1; index < used_; index++)
        bindings_[index].acquire(queue);
    const Span<PlaneArea> footprint =
        inPlace_ && out.staged() ? launcher.footprint(out.image()) : Span<PlaneArea>();
    out.acquire(queue, footprint);
    for (size_t index = 0; index < images_.size(); index++)
        images_[index] = bindings_[bindingOf_[index]].image();

    queue.enter(&trace::Stages::kernel);
    launcher.enqueue(queue, images_, out.image());

    queue.enter(&trace::Stages::upload);
    for (size_t index = 1; index < used_; index++)
        bindings_[index].release(queue);
    queue.enter(&trace::Stages::download);
    out.release(queue, footprint);
} catch (...) {
    for (size_t index = 0; index < used_; index++)
        bindings_[index].abort(queue);
    throw;
}

void FrameBindings::complete()
{
    for (Binding &binding : bindings_)
        binding.complete();
}

void FrameBindings::unbind()
{
    for (Binding &binding : bindings_)
        binding.unbind();
}

void FrameBindings::abandon()
{
    for (Binding &binding : bindings_)
        binding.abandon();
}

int FrameBindings::stagedInputs() const
{
    int count = 0;
    for (size_t index = inPlace_ ? 0 : 1; index < used_; index++)
        count += bindings_[index].staged() ? 1 : 0;
    return count;
}

Route FrameBindings::route() const
{
    Route route = Route::None;
    for (size_t index = inPlace_ ? 0 : 1; index < used_; index++) {
        if (!bindings_[index].staged() && (route == Route::None || route == Route::Pool))
            route = bindings_[index].route();
    }
    return route;
}

} // namespace clvideo
