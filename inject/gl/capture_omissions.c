#include "inject/gl/capture_omissions.h"

#include "base/array.h"
#include "gl/names.h"

#include <inttypes.h>
#include <stdatomic.h>

static struct omission {
    atomic_uint context; /* its number */
    atomic_bool has_worked;
    char reason[CAVEAT_TEXT_SIZE];
} omissions[32];
static atomic_size_t count;

bool capture_omissions_add(unsigned context, const char *reason) {
    if (count == COUNT_OF(omissions)) {
        return false;
    }
    struct omission *omission = &omissions[atomic_load(&count)];
    omission->context = context;
    omission->has_worked = false;
    text_format(omission->reason, sizeof omission->reason, "%s", reason);
    count++;
    return true;
}

void capture_omissions_clear(void) {
    count = 0;
}

bool capture_omissions_take_call(unsigned context, enum gl_id id) {
    enum gl_class kind = gl_commands[id].kind;
    for (size_t i = 0; i < count; i++) {
        if (omissions[i].context == context) {
            if (kind != GL_CLASS_GETTER && kind != GL_CLASS_STATE && kind != GL_CLASS_ONCE) {
                omissions[i].has_worked = true;
            }
            return true;
        }
    }
    return false;
}

static const char *find_reason(void) {
    for (size_t i = 0; i < count; i++) {
        if (omissions[i].has_worked) {
            return omissions[i].reason;
        }
    }
    return NULL;
}

void capture_omissions_describe(uint64_t missing_draws, struct frame_caveats *caveats) {
    const char *reason = find_reason();
    if (!reason && missing_draws == 0) {
        return;
    }
    char *text = caveats->left_out;
    const size_t size = sizeof caveats->left_out;
    caveats->left_out_draws = missing_draws;
    text_format_more(text, size, "%s", text[0] ? "; and without " : "");
    if (missing_draws) {
        text_format_more(text, size, "%" PRIu64 " draw%s", missing_draws,
                         missing_draws == 1 ? "" : "s");
    } else {
        text_format_more(text, size, "the uploads and other calls");
    }
    if (reason) {
        text_format_more(text, size, " of another thread, because %s", reason);
    } else {
        text_format_more(text, size, " from before its capture could begin");
    }
}
