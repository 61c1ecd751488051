/* dlsym. Every lookup that vhud does not hook goes to the next one as if vhud were not there. */
#include "base/loader_error.h"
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

static void *answer_with(const struct api_hooks *api, const char *name, void *found,
                         const void *caller) {
    answer = api->forwards_to(name, found) ? hooks_substitute(name, found, caller) : found;
    return (void *)give_answer;
}

/* As the app would have found it in the global scope, wrapped if another interposer wraps it. */
static void *find_global(const char *name) {
    void *function = symbol_next_function(name);
    return function ? function : symbol_next(name);
}

static bool is_in_program(const void *caller) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as a number. */
    return symbol_same_library(caller, (const void *)getauxval(AT_ENTRY));
}

/* Only a function of the API's own library is wrapped. Any other lookup is left to the loader. */
static void *resolve_unhooked(void *handle, const char *name, const void *caller) {
    const struct api_hooks *api = name ? hooks_find_wrapper(name) : NULL;
    if (!api || (handle == RTLD_NEXT && !is_in_program(caller))) {
        return (void *)symbol_next_dlsym();
    }
    void *found = handle == RTLD_NEXT      ? symbol_next(name)
                  : handle == RTLD_DEFAULT ? symbol_first(name)
                                           : symbol_next_dlsym()(handle, name);
    found = found || handle != RTLD_DEFAULT ? found : symbol_seen_from(caller, name);
    return found && api->forwards_to(name, found) ? answer_with(api, name, found, caller)
                                                  : (void *)symbol_next_dlsym();
}

/* A preloaded library is better off with the hook than with nothing, and is left to the loader. */
static void *resolve_next(const struct api_hooks *api, const char *name, const void *caller) {
    if (is_in_program(caller) &&
        (symbol_is_vhuds(symbol_first(name)) || (api->is_reordered && api->is_reordered(name)))) {
        void *found = find_global(name);
        return found ? answer_with(api, name, found, caller) : (void *)look_past_vhud;
    }
    /* A library whose own function has that name is above vhud, wherever it was loaded. */
    const void *next = symbol_next(name);
    bool is_callers = next && symbol_same_library(next, caller);
    void *found = is_callers && api->find_past_clash ? api->find_past_clash(name, next) : NULL;
    return found ? answer_with(api, name, found, caller) : (void *)symbol_next_dlsym();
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
        API_HOOKS_NOTIFY(on_load);
    }
    const struct api_hooks *api = name ? hooks_find_api(name) : NULL;
    if (!api) {
        return resolve_unhooked(handle, name, caller);
    }
    if (handle == RTLD_NEXT) {
        return resolve_next(api, name, caller);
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
    return found ? answer_with(api, name, found, caller) : (void *)symbol_next_dlsym();
}
