/* An app's request for a context with KHR_no_error, which the setting no_error may drop. */
#pragma once

#include <stdbool.h>

struct no_error_request {
    const int *attributes; /* for the driver */
    bool is_kept;
    int *copy;
};

/*
 * Before a context is created. `attributes` is NULL, or has pairs up to the name `end`, among which
 * `name` asks for KHR_no_error.
 */
struct no_error_request no_error_begin(const int *attributes, int name, int end);
void no_error_end(struct no_error_request *request);
