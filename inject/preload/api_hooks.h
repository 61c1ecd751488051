/*
 * What the hooks of the dynamic loader and of vhud.h need from an API. inject/apis.c lists the
 * tables. Any member may be called on any thread, and before vhud's constructors have run.
 */
#pragma once

#include "inject/apis.h"

#include <stdbool.h>

struct api_hooks {
    /* vhud's hook of that name, or NULL. It runs for every dlsym, and must not call the loader. */
    void *(*find_hook)(const char *name);

    /* The next five are given only names for which find_hook has a hook. */

    /* The function behind vhud in the global scope, or NULL. */
    void *(*find_next)(const char *name);
    /*
     * Whether the hook passes its calls to the library that holds `address`. An app's private copy
     * of a library, such as ANGLE, is not that one, and its functions are handed out unhooked.
     */
    bool (*forwards_to)(const char *name, const void *address);
    /* Optional. The API's real function if `definition` merely has the same name; else NULL. */
    void *(*find_past_clash)(const char *name, const void *definition);
    /* Optional. Whether on_start has put the hook ahead of another interposer's function. */
    bool (*is_reordered)(const char *name);
    /* Optional. A lookup has found `real`, and its caller is about to get the hook instead. */
    void (*on_substitute)(const char *name, void *real);

    /* Optional. Whether a name with no hook looks like the API's. It must not call the loader. */
    bool (*may_wrap)(const char *name);
    /* With it: what to hand out for such a function. find_next and forwards_to take these too. */
    void *(*wrap)(const char *name, void *real);

    /* Optional. Called at most once, before any library's constructors. */
    void (*on_start)(void);
    /* Optional. Libraries may have been loaded. It must be cheap when none has. */
    void (*on_load)(void);

    /* Optional. vhud_gpu_begin and vhud_gpu_end, for the calling thread's work in this API. */
    void (*begin_gpu_scope)(const char *name);
    void (*end_gpu_scope)(void);
};

/* Calls an optional member that returns nothing, in each API that has it. */
#define API_HOOKS_NOTIFY(member, ...)                                                              \
    do {                                                                                           \
        for (const struct api_hooks *const *notified = hooked_apis; *notified; notified++) {       \
            if ((*notified)->member) {                                                             \
                (*notified)->member(__VA_ARGS__);                                                  \
            }                                                                                      \
        }                                                                                          \
    } while (0)
