/* The names of GL's commands and enums. */
#pragma once

#include "gl/driver.h"

/* Names are stored in place, since a table of pointers would be relocated in every process. */
struct gl_command {
    char name[71];
    uint8_t kind; /* enum gl_class */
};

struct gl_enum {
    uint16_t value;
    char name[70];
};

/* Generated, and sorted by name and by value. */
extern const struct gl_command gl_commands[GL_ID_COUNT];
extern const struct gl_enum gl_enums[];
extern const size_t gl_enum_count;

bool gl_command_find(const char *name, enum gl_id *id);

/* Whether it uploads, copies, clears or reads an object's data, or makes mipmaps. */
bool gl_command_moves_data(enum gl_id id);

/* NULL for a value that has no name. */
const char *gl_enum_name(GLenum value);
const char *gl_format_name(GLenum internal_format);
const char *gl_primitive_name(GLenum mode);
const char *gl_blend_factor_name(GLenum factor);

/* The name without "GL_", or "n/a". */
const char *gl_short_name(const char *name);
