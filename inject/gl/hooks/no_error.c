#include "inject/gl/hooks/no_error.h"

#include "base/guest.h"
#include "gl/context.h"
#include "inject/session/parts/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void read_options(void *unused) {
    (void)unused;
    process_read_options();
}

static bool is_to_be_dropped(void) {
    guest_run(read_options, NULL);
    return process_settings()->no_error == NO_ERROR_SETTING_DROP;
}

/* Mesa reads it for each new context. In place, since setenv is not safe beside other threads. */
static void drop_variable(void) {
    static char dropped[] = GL_NO_ERROR_VARIABLE "=0";
    for (char **entry = environ; *entry; entry++) {
        if (text_starts_with(*entry, GL_NO_ERROR_VARIABLE "=")) {
            *entry = dropped;
        }
    }
}

struct no_error_request no_error_begin(const int *attributes, int name, int end) {
    struct no_error_request request = {attributes};
    size_t count = 0;
    for (; attributes && attributes[count] != end; count += 2) {
        request.is_kept |= attributes[count] == name && attributes[count + 1];
    }
    if (gl_no_error_is_forced() && is_to_be_dropped()) {
        drop_variable();
    }
    if (request.is_kept && is_to_be_dropped()) {
        request.copy = malloc((count + 1) * sizeof *attributes);
    }
    if (request.copy) {
        memcpy(request.copy, attributes, (count + 1) * sizeof *attributes);
        for (size_t i = 0; i < count; i += 2) {
            request.copy[i + 1] = attributes[i] == name ? false : attributes[i + 1];
        }
        request.attributes = request.copy;
        request.is_kept = false;
    }
    return request;
}

void no_error_end(struct no_error_request *request) {
    free(request->copy);
}
