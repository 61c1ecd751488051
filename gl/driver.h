/*
 * The driver's functions. gl_Clear(...) and the like call the driver directly, past every hook.
 * gl_api.h, which is generated, declares them along with GL's types and enums.
 */
#pragma once

#include "base/symbol.h"
#include "gl/gl_api.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef void (*gl_function)(void);
typedef _Atomic(gl_function) gl_function_table[GL_ID_COUNT];

static ALWAYS_INLINE gl_function gl_function_table_get(gl_function_table table, enum gl_id id) {
    return atomic_load_explicit(&table[id], memory_order_relaxed);
}

extern gl_function_table gl_driver_table;
gl_function gl_driver_resolve(enum gl_id id);

/* Never NULL: a function that the driver lacks does nothing. */
static inline gl_function gl_driver_function(enum gl_id id) {
    gl_function function = gl_function_table_get(gl_driver_table, id);
    return function ? function : gl_driver_resolve(id);
}

/* Takes the address that the app was about to get, unless the function is known already. */
void gl_driver_adopt(enum gl_id id, gl_function function);

/* The driver's function with vhud's object tracking around it, for calls on the app's objects. */
gl_function gl_forward_function(enum gl_id id);
#define GL_FORWARD(name) ((gl_##name##_type *)gl_forward_function(GL_ID_##name))

/* Generated. NULL for a command that is not tracked. */
gl_function gl_tracked_function(enum gl_id id);

/* A GL, EGL or GLX function as the app would have got it without vhud, or NULL. */
void *gl_driver_look_up(const char *name);

/* eglGetProcAddress clears the app's pending EGL error, so lookups are made between these two. */
struct gl_lookup_guard {
    void (*begin)(void);
    void (*end)(void);
};

void gl_driver_guard_lookups(const struct gl_lookup_guard *guard);

/* False for a variable, or a library's own function, that is only named like one of GL's. */
bool gl_driver_may_own(const char *name, const void *address);

/* As symbol_next_function, but NULL for such a one. */
void *gl_driver_next(const char *name);

/* Whether `address` is what the system's GL libraries export as `name`. */
bool gl_driver_exports(const char *name, const void *address);

GLint gl_get_integer(GLenum name);
GLfloat gl_get_float(GLenum name);
GLint gl_get_indexed_integer(GLenum name, GLuint index);
void gl_set_enabled(GLenum capability, bool enabled);

/* GL passes offsets into buffers as pointers. */
static inline const void *gl_offset_pointer(GLintptr offset) {
    return (const void *)offset;
}
