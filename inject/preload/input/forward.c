#include "inject/preload/input/forward.h"

#include "inject/input/x11_symbols.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

struct forward_site {
    const void *caller;
    void *function;
    struct forward_site *next;
};

/* For a caller that does not link the library, and so has looked the name up. NULL for none. */
static void *find_default(const char *name) {
    void *function = symbol_next(name);
    function = function ? function : x11_look_up(name);
    return function ? function : symbol_anywhere(name);
}

bool forward_is_default(const char *name, const void *address) {
    return find_default(name) == address;
}

/* Only the library that answers is kept loaded, so the app can still unload its plug-in. */
static void *find_among_dependencies(const char *name, const void *caller) {
    void *library = symbol_open_library_of(caller);
    if (!library) {
        return NULL;
    }
    void *function = symbol_real_dlsym()(library, name);
    if (function && !symbol_is_vhuds(function)) {
        symbol_open_library_of(function);
    } else {
        function = NULL;
        dlerror();
    }
    dlclose(library);
    return function;
}

static void *add_site(struct forward *forward, const void *caller) {
    int app_errno = errno;
    void *function = symbol_next(forward->name);
    if (function) {
        symbol_open_library_of(function);
    }
    function = function ? function : find_among_dependencies(forward->name, caller);
    function = function ? function : find_default(forward->name);
    struct forward_site *site = function ? malloc(sizeof *site) : NULL;
    if (site) {
        *site = (struct forward_site){caller, function, forward->sites};
        while (!atomic_compare_exchange_weak(&forward->sites, &site->next, site)) {
        }
    }
    errno = app_errno;
    _Atomic(void *) unused;
    return symbol_remember(&unused, function);
}

void *forward_find(struct forward *forward, const void *caller) {
    for (const struct forward_site *site = forward->sites; site; site = site->next) {
        if (site->caller == caller) {
            return site->function;
        }
    }
    return add_site(forward, caller);
}
