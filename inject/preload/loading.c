/* Hearing of each library that is loaded, with no dlopen hook that would change who is asking. */
#include "base/loader_error.h"
#include "inject/gl/hooks/interposers.h"
#include "inject/gl/hooks/symbol_clashes.h"
#include "inject/preload/export.h"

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
        interposers_reorder();
        symbol_find_next_dlsym();
    }
    symbol_clashes_rebind();
}

EXPORT_AS(__gmon_start__, before_constructors);

/* A program that is built with -pg has that function itself. */
__attribute__((constructor)) static void start_late(void) {
    if (!atomic_exchange(&has_started, true)) {
        symbol_find_next_dlsym();
        symbol_clashes_rebind();
    }
}

static char *hook_dlerror(void) {
    return loader_error_take();
}

HOOK_EXPORT(dlerror)
