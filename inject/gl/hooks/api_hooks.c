/* GL, EGL, GLX and GBM, as the hooks of the dynamic loader and of vhud.h see them. */
#include "base/build_options.h"
#include "gl/names.h"
#include "inject/gl/hooks/dispatch.h"
#include "inject/gl/hooks/interposers.h"
#include "inject/gl/hooks/symbol_clashes.h"
#include "inject/gl/hooks/tables.h"
#include "inject/gl/hooks/unknown_commands.h"
#include "inject/gl/kms/gbm.h"
#include "profiler/gl/usage/usage.h"

/* A sanitizer looks "glob" up as it starts, when its own bsearch cannot be called yet. */
static bool is_like_gl_command(const char *name) {
    return text_starts_with(name, "gl") && name[2] >= 'A' && name[2] <= 'Z';
}

static bool may_be_unknown_command(const char *name) {
    return is_like_gl_command(name) && !text_starts_with(name, "glX");
}

static void *find_hook(const char *name) {
    enum gl_id id;
    void *hook = hooks_find(egl_hooks, "egl", name);
    if (HAS_X11 && !hook) {
        hook = hooks_find(glx_hooks, "glX", name);
    }
    if (HAS_KMS && !hook) {
        hook = hooks_find(gbm_hooks, "gbm_", name);
    }
    if (!hook && is_like_gl_command(name) && gl_command_find(name, &id)) {
        hook = dispatch_entry(id);
    }
    return hook;
}

static bool forwards_to(const char *name, const void *address) {
    if (HAS_KMS && text_starts_with(name, "gbm_")) {
        return gbm_look_up(name) == address;
    }
    return gl_driver_exports(name, address);
}

static void *find_past_clash(const char *name, const void *definition) {
    return gl_driver_may_own(name, definition) ? NULL : gl_driver_look_up(name);
}

static bool is_reordered(const char *name) {
    return interposers_find_reordered(name) != NULL;
}

static void on_substitute(const char *name, void *real) {
    enum gl_id id;
    /* A library that vhud would call next must still see the app's linked calls. */
    if (gl_command_find(name, &id) && !gl_driver_next(name) && !symbol_is_vhuds(real)) {
        gl_driver_adopt(id, (gl_function)real);
    }
}

static void begin_gpu_scope(const char *name) {
    usage_push_group(name, -1);
}

const struct api_hooks gl_api_hooks = {
    .find_hook = find_hook,
    .find_next = gl_driver_next,
    .forwards_to = forwards_to,
    .find_past_clash = find_past_clash,
    .is_reordered = is_reordered,
    .on_substitute = on_substitute,
    .may_wrap = may_be_unknown_command,
    .wrap = unknown_command_wrap,
    .on_start = interposers_reorder,
    .on_load = symbol_clashes_rebind,
    .begin_gpu_scope = begin_gpu_scope,
    .end_gpu_scope = usage_pop_group,
};
