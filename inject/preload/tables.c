#include "inject/preload/tables.h"

#include "base/driver_library.h"

#include <dlfcn.h>
#include <string.h>

void *hooks_find(const struct hook *hooks, const char *prefix, const char *name) {
    if (!text_starts_with(name, prefix)) {
        return NULL;
    }
    while (hooks->name && strcmp(hooks->name, name) != 0) {
        hooks++;
    }
    return hooks->function;
}

const struct api_hooks *hooks_find_api(const char *name) {
    const struct api_hooks *const *api = hooked_apis;
    while (*api && !(*api)->find_hook(name)) {
        api++;
    }
    return *api;
}

const struct api_hooks *hooks_find_wrapper(const char *name) {
    const struct api_hooks *const *api = hooked_apis;
    while (*api && !((*api)->may_wrap && (*api)->may_wrap(name))) {
        api++;
    }
    return *api;
}

/* vhud calls these, so giving them a hook would make a loop. */
static bool is_below_vhud(const void *caller, const void *next) {
    Dl_info info;
    const void *other_dlsym = (const void *)symbol_next_dlsym();
    return (other_dlsym != (const void *)symbol_real_dlsym() &&
            symbol_same_library(other_dlsym, caller)) ||
           (next && symbol_same_library(next, caller)) ||
           (dladdr(caller, &info) && is_driver_library(info.dli_fname));
}

static void *wrap(const char *name, void *real, const void *caller) {
    const struct api_hooks *api = hooks_find_wrapper(name);
    bool is_wrapped = api && !symbol_is_vhuds(real) && !is_below_vhud(caller, api->find_next(name));
    return is_wrapped ? api->wrap(name, real) : real;
}

void *hooks_substitute(const char *name, void *real, const void *caller) {
    if (!real || !name) {
        return real;
    }
    const struct api_hooks *owner = hooks_find_api(name);
    if (!owner) {
        return wrap(name, real, caller);
    }
    void *hook = owner->find_hook(name);
    if (hook == real || is_below_vhud(caller, owner->find_next(name))) {
        return real;
    }
    API_HOOKS_NOTIFY(on_load);
    if (owner->on_substitute) {
        owner->on_substitute(name, real);
    }
    return hook;
}
