#include "gl/driver.h"

#include "base/array.h"
#include "base/elf_object.h"
#include "base/symbol.h"
#include "gl/names.h"

#include "base/driver_library.h"
#include <string.h>

gl_function_table gl_driver_table;
static _Atomic(const struct gl_lookup_guard *) lookup_guard;

/* Versioned names only: the unversioned ones are what apps call their private copies of ANGLE. */
static struct app_library system_libraries[] = {
    {"libEGL.so.1"},    {"libGLESv2.so.2"}, {"libGL.so.1"},
    {"libOpenGL.so.0"}, {"libGLX.so.0"},    {"libGLESv1_CM.so.1"},
};

bool gl_driver_may_own(const char *name, const void *address) {
    struct elf_object library;
    if (symbol_is_variable(address)) {
        return false;
    }
    bool is_command = text_starts_with(name, "gl") && !text_starts_with(name, "glX");
    return !is_command || !elf_find_by_address(address, &library) ||
           elf_is_function(elf_find_symbol(&library, "glGetString")) ||
           is_driver_library(library.path) || symbol_is_preloaded(address);
}

void *gl_driver_next(const char *name) {
    void *address = symbol_next_function(name);
    return address && gl_driver_may_own(name, symbol_next(name)) ? address : NULL;
}

static void *find_exported(const char *name) {
    void *address = gl_driver_next(name);
    if (address) {
        symbol_open_library_of(address);
    }
    for (size_t i = 0; !address && i < COUNT_OF(system_libraries); i++) {
        address = symbol_in_app_library(&system_libraries[i], name);
    }
    return address;
}

bool gl_driver_exports(const char *name, const void *address) {
    for (size_t i = 0; i < COUNT_OF(system_libraries); i++) {
        if (symbol_in_app_library(&system_libraries[i], name) == address) {
            return true;
        }
    }
    return gl_driver_next(name) == address;
}

/* Either loader answers any name at all, so each is asked only for what may be its own. */
static void *ask_loader(const char *loader, const char *name, const char *foreign_prefix) {
    void *(*get_address)(const char *) =
        text_starts_with(name, foreign_prefix) ? NULL : find_exported(loader);
    return get_address ? get_address(name) : NULL;
}

void gl_driver_guard_lookups(const struct gl_lookup_guard *guard) {
    lookup_guard = guard;
}

static void *ask_egl(const char *name) {
    const struct gl_lookup_guard *guard = lookup_guard;
    if (guard) {
        guard->begin();
    }
    void *address = ask_loader("eglGetProcAddress", name, "glX");
    if (guard) {
        guard->end();
    }
    return address;
}

void *gl_driver_look_up(const char *name) {
    void *address = find_exported(name);
    address = address ? address : ask_egl(name);
    address = address ? address : ask_loader("glXGetProcAddressARB", name, "egl");
    return address ? address : symbol_anywhere(name);
}

gl_function gl_driver_resolve(enum gl_id id) {
    return (gl_function)symbol_remember((_Atomic(void *) *)&gl_driver_table[id],
                                        gl_driver_look_up(gl_commands[id].name));
}

void gl_driver_adopt(enum gl_id id, gl_function function) {
    if (!gl_function_table_get(gl_driver_table, id)) {
        symbol_open_library_of((const void *)function);
        gl_driver_table[id] = function;
    }
}

gl_function gl_forward_function(enum gl_id id) {
    gl_function tracked = gl_tracked_function(id);
    return tracked ? tracked : gl_driver_function(id);
}

GLint gl_get_integer(GLenum name) {
    GLint value = 0;
    gl_GetIntegerv(name, &value);
    return value;
}

GLfloat gl_get_float(GLenum name) {
    GLfloat value = 0;
    gl_GetFloatv(name, &value);
    return value;
}

GLint gl_get_indexed_integer(GLenum name, GLuint index) {
    GLint value = 0;
    gl_GetIntegeri_v(name, index, &value);
    return value;
}

void gl_set_enabled(GLenum capability, bool enabled) {
    if (enabled) {
        gl_Enable(capability);
    } else {
        gl_Disable(capability);
    }
}
