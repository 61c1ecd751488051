#include "inject/preload/tables.h"

#include "base/array.h"
#include "gl/names.h"
#include "inject/gl/hooks/dispatch.h"
#include "inject/gl/hooks/symbol_clashes.h"

#include <dlfcn.h>
#include <string.h>

static void *find_hook(const char *name) {
    static const struct {
        const char *prefix;
        const struct hook *hooks;
    } tables[] = {{"egl", egl_hooks},     {"gbm_", gbm_hooks}, {"glX", glx_hooks},
                  {"wl_", wayland_hooks}, {"xcb_", xcb_hooks}, {"X", xlib_hooks}};
    enum gl_id id;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        const struct hook *hook = tables[i].hooks;
        for (; text_starts_with(name, tables[i].prefix) && hook->name; hook++) {
            if (strcmp(hook->name, name) == 0) {
                return hook->function;
            }
        }
    }
    return text_starts_with(name, "gl") && gl_command_find(name, &id) ? dispatch_entry(id) : NULL;
}

bool hooks_has(const char *name) {
    return find_hook(name) != NULL;
}

/* vhud calls these, so giving them a hook would make a loop. */
static bool is_below_vhud(const void *caller, const char *name) {
    Dl_info info;
    const void *next = gl_driver_next(name);
    const void *other_dlsym = (const void *)symbol_next_dlsym();
    return (other_dlsym != (const void *)symbol_real_dlsym() &&
            symbol_same_library(other_dlsym, caller)) ||
           (next && symbol_same_library(next, caller)) ||
           (dladdr(caller, &info) && gl_is_driver_library(info.dli_fname));
}

void *hooks_substitute(const char *name, void *real, const void *caller) {
    void *hook = real && name ? find_hook(name) : NULL;
    if (!hook || hook == real || is_below_vhud(caller, name)) {
        return real;
    }
    symbol_clashes_rebind();
    enum gl_id id;
    /* A library that vhud would call next must still see the app's linked calls. */
    if (gl_command_find(name, &id) && !gl_driver_next(name) && !symbol_is_vhuds(real)) {
        gl_driver_adopt(id, (gl_function)real);
    }
    return hook;
}
