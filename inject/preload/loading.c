/* Noticing each library that is loaded. A dlopen hook would change the caller that dlopen sees. */
#include "base/loader_error.h"
#include "inject/preload/api_hooks.h"
#include "inject/preload/export.h"
#include "stacks/mappings.h"

static atomic_bool has_started;

/* In an app that was built without the sanitizer, nothing has called this yet. */
void __asan_init(void);

/*
 * The C library's start-up code in every library calls this, where it exists, once the loader has
 * bound all that is being loaded and before the library's constructors run.
 */
UNINSTRUMENTED static void before_constructors(void) {
#ifdef __SANITIZE_ADDRESS__
    __asan_init();
#endif
    if (!atomic_exchange(&has_started, true)) {
        API_HOOKS_NOTIFY(on_start);
        symbol_find_next_dlsym();
    }
    API_HOOKS_NOTIFY(on_load);
    mappings_note_load();
}

EXPORT_AS(__gmon_start__, before_constructors);

/* A program that is built with -pg has that function itself. */
__attribute__((constructor)) static void start_late(void) {
    if (!atomic_exchange(&has_started, true)) {
        symbol_find_next_dlsym();
        API_HOOKS_NOTIFY(on_load);
    }
}

static char *hook_dlerror(void) {
    return loader_error_take();
}

HOOK_EXPORT(dlerror)
