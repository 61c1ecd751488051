#include "inject/gl/windowing/stand_in.h"

#include "gl/edits.h"
#include "gl/guard.h"
#include "gl/mip_color_textures.h"
#include "gl/tiny_textures.h"
#include "inject/gl/windowing/objects.h"

#include <string.h>

static struct context_binding unpack(const struct gl_binding *packed) {
    struct context_binding binding;
    memcpy(&binding, packed->handles, sizeof binding);
    return binding;
}

static void put_on_surface(struct gl_binding *packed, uintptr_t surface) {
    struct context_binding binding = unpack(packed);
    binding.draw = surface;
    binding.read = surface;
    memcpy(packed->handles, &binding, sizeof binding);
}

static struct gl_context *create(struct gl_binding *made) {
    struct context_binding binding = {app_binding.windowing, app_binding.display};
    binding.context = binding.windowing->create_stand_in(objects_current_recipe());
    struct gl_context *context = binding.context ? objects_add_stand_in(binding) : NULL;
    if (!context) {
        binding.windowing->destroy_stand_in(&binding);
        return NULL;
    }
    context->uses_feedback = gl_current->uses_feedback;
    *made = gl_current_binding;
    memcpy(made->handles, &binding, sizeof binding);
    return context;
}

static bool add_surface(struct gl_binding *made) {
    uintptr_t pbuffer = app_binding.windowing->create_pbuffer();
    put_on_surface(made, pbuffer);
    return app_binding.draw && pbuffer;
}

static void share_surface(struct gl_binding *made, const struct gl_binding *other) {
    put_on_surface(made, unpack(other).draw);
}

/* They would outlive it in the app's share group. */
static void leave(void) {
    struct gl_guard guard = gl_guard_begin();
    gl_tiny_textures_release();
    gl_mip_color_textures_release();
    gl_edits_release();
    gl_guard_end(guard);
}

static void destroy(const struct gl_binding *made, bool with_context) {
    struct context_binding binding = unpack(made);
    if (objects_remove_stand_in(binding, with_context)) {
        binding.context = with_context ? binding.context : NULL;
        binding.windowing->destroy_stand_in(&binding);
    }
}

const struct gl_stand_in_ops stand_in_ops = {create, add_surface,           share_surface,
                                             leave,  objects_ask_to_rebind, destroy};
