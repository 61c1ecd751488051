/*
 * Tells vhud about your app: marks, scopes and counters. Reads vhud's counters, and runs its
 * commands. There is nothing to link, and all of it does nothing when the app runs without vhud.
 *
 * For C99 and C++. Any thread may call any function. Texts are UTF-8, and are copied.
 * Define VHUD_DISABLE to compile it all away.
 */
#ifndef VHUD_H
#define VHUD_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Private. Functions are only ever added at the end. */
struct vhud_api {
    void (*mark)(const char *text);
    void (*cpu_begin)(const char *name);
    void (*cpu_end)(void);
    void (*gpu_begin)(const char *name);
    void (*gpu_end)(void);
    void (*set_counter)(const char *name, double value);
    int (*get_counter)(const char *name, double *value);
    int (*command)(const char *commands);
};

#if defined(VHUD_DISABLE) || !defined(__linux__) || !defined(__GNUC__)

static inline const struct vhud_api *vhud_find_api(void) {
    return NULL;
}

#else

/* Weak, so that a C library that keeps dlsym in libdl needs no -ldl. vhud brings it along. */
extern void *vhud_weak_dlsym(void *handle, const char *name) __asm__("dlsym") __attribute__((weak));

static inline const struct vhud_api *vhud_find_api(void) {
    static const struct vhud_api *api;
    static int has_looked;
    if (!__atomic_load_n(&has_looked, __ATOMIC_ACQUIRE)) {
        union {
            void *address;
            const struct vhud_api *(*get)(size_t size);
        } found;
        found.address = vhud_weak_dlsym ? vhud_weak_dlsym(NULL, "vhud_get_api") : NULL;
        __atomic_store_n(&api, found.address ? found.get(sizeof *api) : NULL, __ATOMIC_RELAXED);
        __atomic_store_n(&has_looked, 1, __ATOMIC_RELEASE);
    }
    return __atomic_load_n(&api, __ATOMIC_RELAXED);
}

#endif

static inline int vhud_is_present(void) {
    return vhud_find_api() != NULL;
}

/* Names this moment in recordings and in the console. */
static inline void vhud_mark(const char *text) {
    if (vhud_is_present()) {
        vhud_find_api()->mark(text);
    }
}

/* A span of this thread's time. Scopes nest, and each belongs to the frame that it ends in. */
static inline void vhud_cpu_begin(const char *name) {
    if (vhud_is_present()) {
        vhud_find_api()->cpu_begin(name);
    }
}

static inline void vhud_cpu_end(void) {
    if (vhud_is_present()) {
        vhud_find_api()->cpu_end();
    }
}

/* A span of the current context's GPU time, timed as a debug group is, and nesting with those. */
static inline void vhud_gpu_begin(const char *name) {
    if (vhud_is_present()) {
        vhud_find_api()->gpu_begin(name);
    }
}

static inline void vhud_gpu_end(void) {
    if (vhud_is_present()) {
        vhud_find_api()->gpu_end();
    }
}

/* It is recorded with each frame as "app.NAME", and holds until it is set again. */
static inline void vhud_set_counter(const char *name, double value) {
    if (vhud_is_present()) {
        vhud_find_api()->set_counter(name, value);
    }
}

/* Reads a counter of the last frame, "frame" or "fps". 0, with `value` untouched, if unknown. */
static inline int vhud_get_counter(const char *name, double *value) {
    return vhud_is_present() && vhud_find_api()->get_counter(name, value);
}

/*
 * Takes "CMD; CMD". A command that needs a finished frame waits for one, and so do those after it.
 * 1 if all were understood. Why one is refused, or later fails, goes to standard error.
 */
static inline int vhud_command(const char *commands) {
    return vhud_is_present() && vhud_find_api()->command(commands);
}

#ifdef __cplusplus
}
#endif

#endif
