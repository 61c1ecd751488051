/* This process is not the app, and its client starts another, so it may simply end. */
#pragma once

#include "base/bytes.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static inline void *or_exit(void *allocated) {
    if (!allocated) {
        _exit(EXIT_FAILURE);
    }
    return allocated;
}

#define APPEND(array) ((__typeof__((array)->items))or_exit(ARRAY_PUSH(array)))

/* The next text of a request, newly allocated. */
static inline char *copy_text(struct cursor *request) {
    struct cursor text = cursor_text(request);
    return or_exit(strndup(text.at, cursor_left(&text)));
}
