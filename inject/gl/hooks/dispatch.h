/* Where each of the app's GL calls goes. The entry points themselves are generated. */
#pragma once

#include "base/slow_path.h"
#include "gl/legacy_draw.h"
#include "inject/preload/export.h"
#include "profiler/gl/timing/call_clock.h"
#include "profiler/tally.h"

extern gl_function_table dispatch_table;
extern THREAD_LOCAL enum gl_id dispatch_slow_id;

/* A count, two loads and a jump, unless something is watching every call. */
static ALWAYS_INLINE gl_function dispatch_function(enum gl_id id, gl_function slow) {
    tally_add(TALLY_CALLS, 1);
    gl_function function = gl_function_table_get(dispatch_table, id);
    if (__builtin_expect(function && !slow_path_is_on(), true)) {
        return function;
    }
    dispatch_slow_id = id;
    return slow;
}

struct dispatched {
    gl_function function;
    enum gl_id id;
    bool is_timed;
    bool is_checked;
    bool is_captured;
    struct timed_call timed;
};

/* What `slow` does: it has the first run a function that makes the call between the other two. */
void dispatch_run(void (*run)(void *call), void *call);
struct dispatched dispatch_enter(void);
void dispatch_leave(const struct dispatched *call);

/* For a hook with work of its own around the call: the capture's function, or the driver's. */
gl_function dispatch_onward(enum gl_id id);

/* Before that, for a call that may end the frame. As capture_request_begin_call. */
bool dispatch_begin_onward(enum gl_id id);

/* Before a command that has no entry point. */
void dispatch_before_unknown(const char *name);

/* As pixel_flow_clear takes them. */
void dispatch_after_clear(GLuint framebuffer, GLbitfield mask, GLint index);

void dispatch_draw(const struct gl_draw *draw);
void dispatch_before_legacy_draw(const struct gl_legacy_draw *draw);
void dispatch_after_legacy_draw(const struct gl_legacy_draw *draw);

/* Generated. dispatch_draw_function is NULL for a command that does not draw. */
gl_function dispatch_entry(enum gl_id id);
gl_function dispatch_draw_function(enum gl_id id);
