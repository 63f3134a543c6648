// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/clhoggrad/hog_caps.h"
#include "failure.h"
#include "gst/clvideo/clvideo.h"

#include <stdexcept>

using namespace clvideo;

namespace {

class Mapped {
public:
    explicit Mapped(GstBuffer *buffer) : buffer_(gst_buffer_ref(buffer))
    {
        if (!gst_buffer_map(buffer, &info_, GST_MAP_READ))
            throw std::runtime_error("The buffer cannot be mapped, or its device has failed");
    }
    Mapped(const Mapped &) = delete;
    Mapped &operator=(const Mapped &) = delete;
    ~Mapped() { gst_buffer_unmap(buffer_.get(), &info_); }

    const guint8 *data() const { return info_.data; }

private:
    Ref<GstBuffer> buffer_;
    GstMapInfo info_{};
};

} // namespace

gboolean gst_clvideo_hog_map(GstBuffer *buffer, const GstCaps *caps, GstClVideoHog *hog,
                             GError **error)
{
    g_return_val_if_fail(GST_IS_BUFFER(buffer) && GST_IS_CAPS(caps) && hog, FALSE);
    *hog = {};
    return orError(error, [&] {
        if (!gst_caps_is_fixed(caps) || !gst_caps_is_subset(caps, hogSourceCaps().get()) ||
            hogOutputOf(caps) == hog::Output::Glyphs)
            throw std::invalid_argument("The caps are not those of HOG gradients or blocks");
        const BufferLayout layout = hogFormatOf(caps).layoutOf(buffer);
        if (gst_buffer_get_size(buffer) < layout.minimumSize) {
            throw std::invalid_argument(
                "The buffer has " + std::to_string(gst_buffer_get_size(buffer)) +
                " bytes, and its caps call for " + std::to_string(layout.minimumSize));
        }
        auto mapped = std::make_unique<Mapped>(buffer);
        if (reinterpret_cast<uintptr_t>(mapped->data()) % alignof(gfloat) != 0)
            throw std::invalid_argument("The buffer is not aligned for floats");

        const hog::Settings settings = hogSettingsOf(caps, {});
        const auto *floats = reinterpret_cast<const gfloat *>(mapped->data());
        hog->width = layout.geometry.width;
        hog->height = layout.geometry.height;
        hog->bins = settings.bins;
        hog->is_signed = settings.isSigned;
        if (hogOutputOf(caps) == hog::Output::Blocks) {
            hog->cell_size = settings.cellSize;
            hog->blocks = floats;
        } else {
            hog->votes = floats;
            hog->bin_pairs = mapped->data() + layout.offsets[1];
        }
        hog->reserved[0] = mapped.release();
        return true;
    });
}

void gst_clvideo_hog_unmap(GstClVideoHog *hog)
{
    g_return_if_fail(hog);
    delete static_cast<Mapped *>(hog->reserved[0]);
    *hog = {};
}
