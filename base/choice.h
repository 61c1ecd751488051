/* Looking a typed name up in a table whose rows start with a `const char *` name. */
#pragma once

#include "base/array.h"
#include "base/error.h"

struct choices {
    const char *noun; /* what one row is, for messages: "panel" */
    const void *rows;
    size_t count;
    size_t row_size;
};

#define CHOICES(noun, table)                                                                       \
    { (noun), (table), COUNT_OF(table), sizeof((table)[0]) }

const char *choices_name(const struct choices *choices, size_t index);

/* Every name, separated by commas. Returns `buffer`. */
const char *choices_list(const struct choices *choices, char *buffer, size_t size);

/* In any letter case. On failure the error gives the nearest name, and lists them all. */
bool choices_find(const struct choices *choices, const char *name, int *index, struct error *error);
