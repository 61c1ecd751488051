#include "inject/gl/error_count.h"

#include "gl/context.h"

static THREAD_LOCAL uint64_t calls_at_reading;

unsigned error_count_skip_errors(void) {
    struct gl_context *context = gl_current;
    unsigned errors =
        context->errors_peeked + context->errors_read_by_app - context->errors_counted;
    context->errors_counted += errors;
    return errors;
}

unsigned error_count_note_reading(uint64_t unmade_calls) {
    uint64_t made = tally_of_this_thread(TALLY_CALLS) - unmade_calls;
    uint64_t calls = made > calls_at_reading ? made - calls_at_reading : 0;
    unsigned errors = error_count_skip_errors();
    calls_at_reading += calls;
    tally_add(TALLY_ERRORS, errors);
    if (gl_current->reports_no_errors || (errors > 0 && calls != 1)) {
        tally_add(TALLY_UNKNOWN_ERRORS, 1);
    } else {
        tally_add(TALLY_CHECKED_CALLS, calls);
    }
    return errors;
}

void error_count_skip_calls(void) {
    calls_at_reading = tally_of_this_thread(TALLY_CALLS);
}

void error_count_end_frame(struct tally *tally) {
    uint64_t *counts = tally->counts;
    counts[TALLY_UNKNOWN_ERRORS] += counts[TALLY_CHECKED_CALLS] != counts[TALLY_CALLS];
}
