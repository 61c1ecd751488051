#include "inject/preload/input/forward.h"

#include "base/array.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

struct forward_site {
    const void *caller;
    void *function;
    struct forward_site *next;
};

void *forward_default(const char *name) {
    static struct app_library libraries[] = {
        {"libxcb.so.1"}, {"libX11.so.6"}, {"libXi.so.6"}, {"libxcb-xinput.so.0"}};
    void *function = symbol_next(name);
    for (size_t i = 0; !function && i < COUNT_OF(libraries); i++) {
        function = symbol_in_app_library(&libraries[i], name);
    }
    return function ? function : symbol_anywhere(name);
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
    function = function ? function : forward_default(forward->name);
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
