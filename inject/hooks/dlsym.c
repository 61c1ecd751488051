/* dlsym. Every lookup that vhud has no stake in goes to the real one as if vhud were not there. */
#include "gl/driver.h"
#include "inject/hooks/input/forward.h"
#include "inject/hooks/tables.h"
#include "inject/hooks/trampoline.h"
#include "inject/input/wayland_library.h"

#include <dlfcn.h>
#include <sys/auxv.h>

static THREAD_LOCAL void *answer;

static void *give_answer(void) {
    dlerror();
    return answer;
}

/* Fails as the app's lookup would have, with a message for dlerror. */
static void *look_past_vhud(void *handle, const char *name) {
    (void)handle;
    void *volatile address = symbol_real_dlsym()(RTLD_NEXT, name); /* not as a tail call */
    return address;
}

/* An app's private copy of a library, such as ANGLE, is not the one that the hooks forward to. */
static bool is_forwarded_to(const char *name, const void *address) {
    if (text_starts_with(name, "X") || text_starts_with(name, "xcb_")) {
        return forward_default(name) == address;
    }
    return text_starts_with(name, "wl_") ? wayland_look_up(name) == address
                                         : gl_driver_exports(name, address);
}

/* For RTLD_NEXT. A preloaded library is better off with the hook than with nothing. */
static bool finds_only_vhud(const char *name, const void *caller) {
    const void *in_program = gl_offset_pointer((GLintptr)getauxval(AT_ENTRY));
    return symbol_same_library(caller, in_program) && !symbol_next(name) &&
           symbol_is_vhuds(symbol_real_dlsym()(RTLD_DEFAULT, name));
}

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
static bool can_run;

__attribute__((constructor)) static void note_sanitizer_ready(void) {
    can_run = true;
}
#else
static const bool can_run = true;
#endif

TRAMPOLINE(dlsym, route_dlsym);

UNINSTRUMENTED void *route_dlsym(void *const *arguments, const void *caller) {
    void *handle = arguments[0];
    const char *name = arguments[1];
    if (!name || !can_run || !hooks_has(name)) {
        return (void *)symbol_real_dlsym();
    }
    if (handle == RTLD_NEXT) {
        return finds_only_vhud(name, caller) ? (void *)look_past_vhud : (void *)symbol_real_dlsym();
    }
    void *found = symbol_real_dlsym()(handle, name);
    /* For a plug-in, the default scope takes in its own dependencies. */
    void *in_own_scope = handle == RTLD_DEFAULT ? symbol_seen_from(caller, name) : NULL;
    if (found && symbol_is_vhuds(found)) {
        found = symbol_next(name);
        if (!found && !in_own_scope) {
            return (void *)look_past_vhud;
        }
    }
    found = found ? found : in_own_scope;
    if (!found) {
        return (void *)symbol_real_dlsym();
    }
    answer = is_forwarded_to(name, found) ? hooks_substitute(name, found, caller) : found;
    return (void *)give_answer;
}
