/* Growable arrays. A zeroed array is empty and ready for use. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(items) (sizeof(items) / sizeof((items)[0]))

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Adds a zeroed item and returns it, or NULL when memory runs out. */
#define ARRAY_PUSH(array)                                                                          \
    (array_reserve(&(array)->items, &(array)->capacity, (array)->count,                            \
                   sizeof(__typeof__(*(array)->items)))                                            \
         ? &(array)->items[(array)->count++]                                                       \
         : NULL)

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name being declared. */
#define ARRAY_FOR_EACH(item, array)                                                                \
    for (__typeof__(*(array)->items) *item = (array)->items;                                       \
         item && item < (array)->items + (array)->count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

#define ARRAY_FINISH(array) array_finish(&(array)->items, &(array)->count, &(array)->capacity)

/* Makes room for item number `index`, and zeroes it. `items` is the address of the pointer. */
bool array_reserve(void *items, size_t *capacity, size_t index, size_t item_size);
void array_finish(void *items, size_t *count, size_t *capacity);
