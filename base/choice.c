#include "base/choice.h"

#include "base/number.h"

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

enum {
    MAX_COMPARED = 48
};

/* How many letters must be added, dropped, changed or swapped with a neighbour. */
static size_t distance(const char *first, const char *second) {
    size_t rows = strnlen(first, MAX_COMPARED);
    size_t columns = strnlen(second, MAX_COMPARED);
    size_t costs[MAX_COMPARED + 1][MAX_COMPARED + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                costs[i][j] = i + j;
                continue;
            }
            char a = text_lower(first[i - 1]);
            char b = text_lower(second[j - 1]);
            size_t cost = MIN_OF(costs[i - 1][j], costs[i][j - 1]) + 1;
            cost = MIN_OF(cost, costs[i - 1][j - 1] + (a != b));
            bool is_swap =
                i > 1 && j > 1 && a == text_lower(second[j - 2]) && b == text_lower(first[i - 2]);
            costs[i][j] = is_swap ? MIN_OF(cost, costs[i - 2][j - 2] + 1) : cost;
        }
    }
    return costs[rows][columns];
}

/* A name that was only cut short is as near as one with a slip. */
static const char *find_nearest(const struct choices *choices, const char *name) {
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < choices->count; i++) {
        const char *choice = choices_name(choices, i);
        size_t cost = 2 * distance(name, choice);
        cost = strlen(name) > 2 && text_starts_with(choice, name) ? MIN_OF(cost, 3U) : cost;
        nearest = cost < least ? choice : nearest;
        least = MIN_OF(cost, least);
    }
    return nearest;
}

bool choices_find(const struct choices *choices, const char *name, int *index,
                  struct error *error) {
    for (size_t i = 0; i < choices->count; i++) {
        if (text_equals_in_any_case(choices_name(choices, i), name)) {
            *index = (int)i;
            return true;
        }
    }
    char valid[400];
    if (strlen(choices_list(choices, valid, sizeof valid)) + 1 == sizeof valid) {
        text_format(valid, sizeof valid, "those that vhud --help lists");
    }
    if (!*name) {
        return FAIL(error, "the %s is missing; choose from: %s", choices->noun, valid);
    }
    return FAIL(error, "unknown %s '%.80s' (nearest: %s); choose from: %s", choices->noun, name,
                find_nearest(choices, name), valid);
}
