#include "gl/names.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

static int compare_command(const void *name, const void *command) {
    return strcmp(name, ((const struct gl_command *)command)->name);
}

bool gl_command_find(const char *name, enum gl_id *id) {
    const struct gl_command *found =
        bsearch(name, gl_commands, GL_ID_COUNT, sizeof gl_commands[0], compare_command);
    if (found) {
        *id = (enum gl_id)(found - gl_commands);
    }
    return found != NULL;
}

static int compare_enum(const void *value, const void *entry) {
    GLenum wanted = *(const GLenum *)value;
    GLenum here = ((const struct gl_enum *)entry)->value;
    return (wanted > here) - (wanted < here);
}

/* By name, so that each command's aliases and its forms with direct state access are covered. */
bool gl_command_moves_data(enum gl_id id) {
    static const char *const words[] = {
        "TexImage", "TextureImage", "SubImage",    "BufferData",
        "SubData",  "ReadPixels",   "ReadnPixels", "Mipmap",
    };
    for (size_t i = 0; i < COUNT_OF(words) && gl_commands[id].kind == GL_CLASS_WRITE; i++) {
        if (strstr(gl_commands[id].name, words[i])) {
            return true;
        }
    }
    return false;
}

const char *gl_enum_name(GLenum value) {
    if (value == GL_NONE) {
        return "GL_NONE";
    }
    const struct gl_enum *found =
        bsearch(&value, gl_enums, gl_enum_count, sizeof gl_enums[0], compare_enum);
    return found ? found->name : NULL;
}

/* Legacy GL takes a count of components for a format. */
const char *gl_format_name(GLenum internal_format) {
    static const GLenum by_count[] = {GL_NONE, GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_RGB, GL_RGBA};
    return gl_enum_name(internal_format < COUNT_OF(by_count) ? by_count[internal_format]
                                                             : internal_format);
}

const char *gl_primitive_name(GLenum mode) {
    static const char *const names[] = {
        [GL_POINTS] = "GL_POINTS",
        [GL_LINES] = "GL_LINES",
        [GL_LINE_LOOP] = "GL_LINE_LOOP",
        [GL_LINE_STRIP] = "GL_LINE_STRIP",
        [GL_TRIANGLES] = "GL_TRIANGLES",
        [GL_TRIANGLE_STRIP] = "GL_TRIANGLE_STRIP",
        [GL_TRIANGLE_FAN] = "GL_TRIANGLE_FAN",
        [GL_QUADS] = "GL_QUADS",
        [GL_QUAD_STRIP] = "GL_QUAD_STRIP",
        [GL_POLYGON] = "GL_POLYGON",
        [GL_LINES_ADJACENCY] = "GL_LINES_ADJACENCY",
        [GL_LINE_STRIP_ADJACENCY] = "GL_LINE_STRIP_ADJACENCY",
        [GL_TRIANGLES_ADJACENCY] = "GL_TRIANGLES_ADJACENCY",
        [GL_TRIANGLE_STRIP_ADJACENCY] = "GL_TRIANGLE_STRIP_ADJACENCY",
        [GL_PATCHES] = "GL_PATCHES",
    };
    return mode < COUNT_OF(names) ? names[mode] : NULL;
}

const char *gl_blend_factor_name(GLenum factor) {
    static const char *const names[] = {[GL_ZERO] = "GL_ZERO", [GL_ONE] = "GL_ONE"};
    return factor < COUNT_OF(names) ? names[factor] : gl_enum_name(factor);
}

const char *gl_short_name(const char *name) {
    return name ? name + strlen("GL_") : "n/a";
}
