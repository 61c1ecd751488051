#include "base/array.h"

#include <stdlib.h>
#include <string.h>

bool array_reserve(void *items, size_t *capacity, size_t index, size_t item_size) {
    char *data;
    memcpy(&data, items, sizeof data);
    if (index >= *capacity) {
        size_t wanted = index < 8 ? 8 : index * 2;
        data = reallocarray(data, wanted, item_size);
        if (!data) {
            return false;
        }
        memcpy(items, &data, sizeof data);
        *capacity = wanted;
    }
    memset(data + index * item_size, 0, item_size);
    return true;
}

void array_finish(void *items, size_t *count, size_t *capacity) {
    void *data;
    memcpy(&data, items, sizeof data);
    free(data);
    memset(items, 0, sizeof data);
    *count = 0;
    *capacity = 0;
}
