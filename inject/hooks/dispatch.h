/* Where each of the app's GL calls goes. The entry points themselves are generated. */
#pragma once

#include "gl/draw.h"
#include "inject/hooks/export.h"
#include "inject/session/capture.h"

extern gl_function_table dispatch_table;
gl_function dispatch_slowly(enum gl_id id);

/* Two loads and a jump, until a frame is to be recorded. */
static inline gl_function dispatch_function(enum gl_id id) {
    gl_function function = gl_function_table_get(dispatch_table, id);
    return __builtin_expect(function && !capture_is_watching(), true) ? function
                                                                      : dispatch_slowly(id);
}

void dispatch_draw(const struct gl_draw *draw);

/* Generated. dispatch_draw_function is NULL for a command that is not a draw. */
gl_function dispatch_entry(enum gl_id id);
gl_function dispatch_draw_function(enum gl_id id);
