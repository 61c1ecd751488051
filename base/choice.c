#include "base/choice.h"

#include <string.h>

const char *choices_name(const struct choices *choices, size_t index) {
    return *(const char *const *)((const char *)choices->rows + index * choices->row_size);
}

const char *choices_list(const struct choices *choices, char *buffer, size_t size) {
    buffer[0] = '\0';
    for (size_t i = 0; i < choices->count; i++) {
        text_format_more(buffer, size, "%s%s", i ? ", " : "", choices_name(choices, i));
    }
    return buffer;
}

bool choices_find(const struct choices *choices, const char *name, int *index,
                  struct error *error) {
    for (size_t i = 0; i < choices->count; i++) {
        if (strcmp(choices_name(choices, i), name) == 0) {
            *index = (int)i;
            return true;
        }
    }
    char valid[400];
    choices_list(choices, valid, sizeof valid);
    if (!*name) {
        return FAIL(error, "the %s is missing; choose from: %s", choices->noun, valid);
    }
    return FAIL(error, "unknown %s '%.80s'; choose from: %s", choices->noun, name, valid);
}
