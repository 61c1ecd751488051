/*
 * Finding other libraries' functions without passing through vhud's own hooks. dlerror is left
 * alone.
 */
#pragma once

#include "base/error.h"
#include "base/tls_model.h"

#include <stdatomic.h>

/* The default model, initial-exec, costs one load, and a preloaded library always gets it. */
#define THREAD_LOCAL _Thread_local __attribute__((tls_model(TLS_MODEL)))

/* For what every GL call runs. The compiler would stop inlining among thousands of callers. */
#ifdef __OPTIMIZE__
#define ALWAYS_INLINE inline __attribute__((always_inline))
#else
#define ALWAYS_INLINE inline
#endif

/* A sanitizer calls dlsym as it starts, before instrumented code can run. */
#define UNINSTRUMENTED __attribute__((no_sanitize("address", "thread", "undefined")))

typedef void *dlsym_function(void *handle, const char *name);
dlsym_function *symbol_real_dlsym(void);

/* libc's own dlopen or dlerror, past any interposer. It is not found by dlsym. */
void *symbol_in_loader(const char *name);

/* The definition that `name` would have without vhud, or NULL. */
void *symbol_next(const char *name);

/* The definition that the loader binds `name` to, which may be vhud's. */
void *symbol_first(const char *name);

/* For an interposer that was ahead of vhud. Only while the process has one thread. */
bool symbol_set_next(const char *name, void *address);

/* The dlsym that the app would call without vhud: another interposer's, or else the real one. */
void symbol_find_next_dlsym(void);
dlsym_function *symbol_next_dlsym(void);

/* A library that the app may have loaded privately. vhud never loads it. */
struct app_library {
    const char *soname;
    _Atomic(void *) handle;
};

/* `name` in the library if it is loaded, which it then stays. */
void *symbol_in_app_library(struct app_library *library, const char *name);

/* `name` in the library that holds `address`, or in what that depends on. Never vhud's own. */
void *symbol_seen_from(const void *address, const char *name);

/* `name` in any loaded library but vhud, even one that the app loaded privately. */
void *symbol_anywhere(const char *name);

bool symbol_is_vhuds(const void *address);
bool symbol_is_variable(const void *address);
bool symbol_is_preloaded(const void *address);

/*
 * As symbol_next, but NULL for a variable: an app may name its function pointers after GL's calls.
 * Like symbol_in_app_library, it gives what another dlsym interposer hands out for the function.
 */
void *symbol_next_function(const char *name);

/* Whether the page at `address` is mapped. */
bool symbol_is_mapped(const void *address);

/* The function `name`, found by `find("name")` the first time that this line needs it. */
#define SYMBOL_ONCE(find, name)                                                                    \
    __extension__({                                                                                \
        static _Atomic(void *) cached;                                                             \
        void *address = atomic_load_explicit(&cached, memory_order_relaxed);                       \
        (__typeof__(name) *)(address ? address : symbol_remember(&cached, find(#name)));           \
    })

/* Stores and returns `address`. In place of NULL it returns a function that gives 0. */
void *symbol_remember(_Atomic(void *) *cached, void *address);

/* Keeps the library that holds `address` loaded, until the handle is closed. NULL for none. */
void *symbol_open_library_of(const void *address);

/* Whether two addresses lie in the same library. */
bool symbol_same_library(const void *first, const void *second);

struct symbol_slot {
    const char *name;
    void *pointer_address;
};

/* Loads a library that vhud itself needs, and fills in each slot's function pointer. */
bool symbol_load_library(const char *soname, const struct symbol_slot *slots, size_t count,
                         struct error *error);

/*
 * Given `#define LIST(X) X(foo) X(bar)`, `static struct { LIST(SYMBOL_FIELD) } lib;` declares the
 * pointers with the header's own types, and `{LIST(SYMBOL_SLOT)}` makes their slots.
 */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is being declared. */
#define SYMBOL_FIELD(name) __typeof__(name) *name;
#define SYMBOL_SLOT(name) {#name, &lib.name},
