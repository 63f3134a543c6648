// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cltensor/tensor_meta.h"
#include "failure.h"
#include "gst/clvideo/clvideo.h"

#include <stdexcept>

using namespace clvideo;

gboolean gst_clvideo_tensor_get_to_input(GstBuffer *buffer, GstClVideoAffine *to_input,
                                         GError **error)
{
    g_return_val_if_fail(GST_IS_BUFFER(buffer) && to_input, FALSE);
    *to_input = {};
    return orError(error, [&] {
        const std::optional<AffineMap> map = readTensorMeta(buffer);
        if (!map) {
            throw std::invalid_argument("The buffer has no map to the input. It does not come from "
                                        "cltensor, or a later element has dropped its metas");
        }
        *to_input = {map->a, map->b, map->c, map->d, map->e, map->f};
        return true;
    });
}
