#include "gl/driver.h"

#include "base/array.h"
#include "base/symbol.h"
#include "gl/names.h"

gl_function_table gl_driver_table;

/* Versioned names only: the unversioned ones are what apps call their private copies of ANGLE. */
static struct app_library system_libraries[] = {
    {"libEGL.so.1"},
    {"libGLESv2.so.2"},
    {"libGL.so.1"},
    {"libOpenGL.so.0"},
};

void *gl_driver_symbol(const char *name) {
    void *address = symbol_next(name);
    if (address) {
        symbol_pin_library(address);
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
    return symbol_next(name) == address;
}

static intptr_t do_nothing(void) {
    return 0;
}

gl_function gl_driver_resolve(enum gl_id id) {
    const char *name = gl_commands[id].name;
    gl_function function = (gl_function)gl_driver_symbol(name);
    if (!function) {
        gl_function (*get_address)(const char *) = gl_driver_symbol("eglGetProcAddress");
        function = get_address ? get_address(name) : NULL;
    }
    if (!function) {
        return (gl_function)do_nothing;
    }
    gl_driver_table[id] = function;
    return function;
}

void gl_driver_adopt(enum gl_id id, gl_function function) {
    if (!gl_function_table_get(gl_driver_table, id)) {
        symbol_pin_library((const void *)function);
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
