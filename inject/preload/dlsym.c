/* dlsym. Every lookup that vhud has no stake in goes to the next one as if vhud were not there. */
#include "base/loader_error.h"
#include "gl/driver.h"
#include "inject/gl/hooks/interposers.h"
#include "inject/gl/hooks/symbol_clashes.h"
#include "inject/gl/kms/gbm.h"
#include "inject/input/wayland_library.h"
#include "inject/preload/input/forward.h"
#include "inject/preload/tables.h"
#include "inject/preload/trampoline.h"

#include <dlfcn.h>
#include <sys/auxv.h>

static THREAD_LOCAL void *answer;

static void *give_answer(void) {
    loader_error_read();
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
    if (text_starts_with(name, "gbm_")) {
        return gbm_look_up(name) == address;
    }
    return text_starts_with(name, "wl_") ? wayland_look_up(name) == address
                                         : gl_driver_exports(name, address);
}

static void *answer_with(const char *name, void *found, const void *caller) {
    answer = is_forwarded_to(name, found) ? hooks_substitute(name, found, caller) : found;
    return (void *)give_answer;
}

/* As the app would have found it in the global scope, wrapped if another interposer wraps it. */
static void *find_global(const char *name) {
    void *function = symbol_next_function(name);
    return function ? function : symbol_next(name);
}

/* A preloaded library is better off with the hook than with nothing, and is left to the loader. */
static void *resolve_next(const char *name, const void *caller) {
    const void *in_program = gl_offset_pointer((GLintptr)getauxval(AT_ENTRY));
    if (symbol_same_library(caller, in_program) &&
        (symbol_is_vhuds(symbol_first(name)) || interposers_find_reordered(name))) {
        void *found = find_global(name);
        return found ? answer_with(name, found, caller) : (void *)look_past_vhud;
    }
    /* A library whose own function has that name is above vhud, wherever it was loaded. */
    const void *next = symbol_next(name);
    bool wraps = next && symbol_same_library(next, caller) && !gl_driver_may_own(name, next);
    void *found = wraps ? gl_driver_look_up(name) : NULL;
    return found ? answer_with(name, found, caller) : (void *)symbol_next_dlsym();
}

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
static bool can_run;

__attribute__((constructor)) static void note_sanitizer_ready(void) {
    can_run = true;
}
#else
static const bool can_run = true;
#endif

TRAMPOLINE(dlsym, resolve_dlsym);

UNINSTRUMENTED void *resolve_dlsym(void *const *arguments, const void *caller) {
    void *handle = arguments[0];
    const char *name = arguments[1];
    if (!can_run) {
        return (void *)symbol_real_dlsym();
    }
    /* For a library without the usual start-up code. */
    if (handle != RTLD_NEXT && handle != RTLD_DEFAULT) {
        symbol_clashes_rebind();
    }
    if (!name || !hooks_has(name)) {
        return (void *)symbol_next_dlsym();
    }
    if (handle == RTLD_NEXT) {
        return resolve_next(name, caller);
    }
    /* In the default scope another interposer would find vhud's hook, and take it for the real. */
    void *found = handle == RTLD_DEFAULT ? symbol_first(name) : symbol_next_dlsym()(handle, name);
    /* For a plug-in, the default scope takes in its own dependencies. */
    void *in_own_scope = handle == RTLD_DEFAULT ? symbol_seen_from(caller, name) : NULL;
    if (found && symbol_is_vhuds(found)) {
        found = find_global(name);
        if (!found && !in_own_scope) {
            return (void *)look_past_vhud;
        }
    }
    found = found ? found : in_own_scope;
    return found ? answer_with(name, found, caller) : (void *)symbol_next_dlsym();
}
