/* Generated tables that say where a captured call keeps each argument, and how to show it. */
#pragma once

#include "gl/driver.h"

#define GL_POINTER_SIZED (sizeof(GLintptr) == sizeof(GLint) ? GL_INT : GL_INT64_ARB)

enum call_form {
    CALL_FORM_VALUE,
    CALL_FORM_LIST,  /* values from capture_copy */
    CALL_FORM_BYTES, /* anything else from it */
    CALL_FORM_TEXT,
    CALL_FORM_ADDRESS, /* or an offset into a buffer */
    CALL_FORM_OPAQUE,
};

enum call_style {
    CALL_STYLE_NUMBER,
    CALL_STYLE_ENUM,
    CALL_STYLE_BITS,
    CALL_STYLE_BOOLEAN,
    CALL_STYLE_SETTING, /* a number or an enum, as the argument before it decides */
};

struct call_parameter {
    char name[28];
    uint8_t form;
    uint8_t style;
    uint16_t type;
    uint16_t offset;
    int16_t group; /* in call_names */
};

struct call_signature {
    uint16_t first;
    uint16_t count;
};

/* Bits and small enums, whose names depend on the parameter. */
struct call_name {
    int group;
    GLenum value;
    char name[56];
};

extern const struct call_parameter call_parameters[];
extern const struct call_signature call_signatures[GL_ID_COUNT];
extern const struct call_name call_names[];
extern const size_t call_name_count;
