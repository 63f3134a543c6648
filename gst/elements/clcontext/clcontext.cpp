// SPDX-License-Identifier: LGPL-2.1-or-later
// clcontext chooses the OpenCL device for a pipeline's elements. See docs/backends.md.
#include "base/context.h"
#include "base/property.h"
#include "elements/elements.h"

#include <gst/base/gstbasetransform.h>

using namespace clvideo;

struct GstClContext {
    GstBaseTransform parent;
    // The object lock protects these fields.
    std::string device;
    std::string cacheDirectory;
};

struct GstClContextClass {
    GstBaseTransformClass parent;
};

static void initChooser(GstClVideoChooserInterface *iface, gpointer data);

G_DEFINE_TYPE_WITH_CODE(GstClContext, gst_cl_context, GST_TYPE_BASE_TRANSFORM,
                        G_IMPLEMENT_INTERFACE(gst_clvideo_chooser_get_type(), initChooser))

namespace {

GstClContext *self(gpointer object)
{
    return static_cast<GstClContext *>(object);
}

void installText(GstClContextClass *klass, std::string GstClContext::*field, const char *name,
                 const char *nick, const char *blurb)
{
    installProperty(
        klass, g_param_spec_string(name, nick, blurb, "", kUpToReady),
        [field](GObject *element, GValue *value) {
            const ObjectLock lock(element);
            setValue(value, self(element)->*field);
        },
        [field](GObject *element, const GValue *value) {
            const ObjectLock lock(element);
            self(element)->*field = valueAs<std::string>(value);
        });
}

void finalize(GObject *object)
{
    std::destroy_at(&self(object)->device);
    std::destroy_at(&self(object)->cacheDirectory);
    G_OBJECT_CLASS(gst_cl_context_parent_class)->finalize(object);
}

GstContext *choice(GstElement *element)
{
    const ObjectLock lock(element);
    return newContext({self(element)->device, self(element)->cacheDirectory}).release();
}

gboolean query(GstBaseTransform *transform, GstPadDirection direction, GstQuery *query)
{
    return answerContextQuery(GST_ELEMENT(transform), query) ||
           GST_BASE_TRANSFORM_CLASS(gst_cl_context_parent_class)
               ->query(transform, direction, query);
}

} // namespace

static void initChooser(GstClVideoChooserInterface *iface, gpointer /*data*/)
{
    iface->choice = choice;
}

static void gst_cl_context_class_init(GstClContextClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    installText(klass, &GstClContext::device, "device", "Device",
                "The OpenCL device: gpu, accelerator, cpu, PLATFORM:DEVICE or part of its name "
                "(empty = GST_CLVIDEO_DEVICE, else the first GPU, accelerator or CPU)");
    installText(klass, &GstClContext::cacheDirectory, "cache-dir", "Cache directory",
                "Where compiled kernels are kept (empty = GST_CLVIDEO_CACHE_DIR, else gst-clvideo "
                "in the user's cache directory)");

    GstElementClass *element = GST_ELEMENT_CLASS(klass);
    gst_element_class_set_static_metadata(
        element, "OpenCL context", "Generic",
        "Passes everything through, and chooses the OpenCL device for the clvideo elements",
        kElementAuthor);
    gst_element_class_add_pad_template(
        element, gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_CAPS_ANY));
    gst_element_class_add_pad_template(
        element, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_CAPS_ANY));

    klass->parent.query = query;
}

static void gst_cl_context_init(GstClContext *self)
{
    new (&self->device) std::string();
    new (&self->cacheDirectory) std::string();
    gst_base_transform_set_passthrough(&self->parent, TRUE);
}
