#include "inject/hooks/dispatch.h"

#include "frame_debugger/recorder.h"
#include "gl/context.h"
#include "profiler/override.h"
#include "profiler/tally.h"

gl_function_table dispatch_table;

gl_function dispatch_slowly(enum gl_id id) {
    gl_function draw = dispatch_draw_function(id);
    if (capture_is_watching()) {
        capture_before_call();
        gl_function recorded = recorder_intercept(id);
        if (recorded && !draw) {
            return recorded;
        }
    }
    gl_function function = draw ? draw : gl_forward_function(id);
    /* A function that is missing now may come with a library that the app loads later. */
    if (draw || gl_function_table_get(gl_driver_table, id)) {
        dispatch_table[id] = function;
    }
    return function;
}

void dispatch_draw(const struct gl_draw *draw) {
    const struct gl_context *context = gl_current;
    tally_add_draw(gl_draw_triangles(draw, context && context->restarts_primitives));
    if (capture_is_watching()) {
        recorder_add_draw(draw);
    }
    unsigned experiment_mask = capture_experiments();
    if (experiment_mask) {
        override_draw(experiment_mask, draw);
    } else {
        gl_draw_issue(draw);
    }
}
