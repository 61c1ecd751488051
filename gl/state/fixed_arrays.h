/* The fixed-function arrays, which attribute.h numbers from ATTRIBUTE_FIRST_FIXED. */
#pragma once

#include "gl/state/attribute.h"

/* 0 where the context has none. */
GLuint fixed_array_count(void);

const char *fixed_array_name(GLuint index);
bool fixed_array_is_enabled(GLuint index);
struct attribute fixed_array_read(GLuint index);

/* Its buffer must be bound. */
void fixed_array_write(const struct attribute *array);
