#include "inject/gl/error_check.h"

#include "base/messages.h"
#include "base/slow_path.h"
#include "gl/guard.h"
#include "gl/legacy_draw.h"
#include "gl/names.h"
#include "inject/gl/capture_request.h"
#include "inject/gl/capture_turn.h"
#include "inject/gl/error_count.h"
#include "inject/gl/error_search.h"
#include "inject/gl/surface.h"
#include "stacks/stack.h"

#include <string.h>

atomic_bool error_check_is_on;
static atomic_bool reads_leftovers;

static THREAD_LOCAL struct {
    bool is_in_call; /* the app's debug callback may call GL */
    bool skips_redirect;
    bool is_searching;  /* the call is checked for that reason alone */
    bool has_caught_up; /* no error is left over from a call that was not checked */
} checking;

static const char *name_of(GLenum error) {
    const char *name = gl_enum_name(error);
    return name ? name : "an unknown error";
}

static void report_unplaced(GLenum error, const char *how) {
    messages_add_from(MESSAGE_ERROR, stack_here(), "%s, %s, and an open console names the call",
                      name_of(error), how);
}

static void report_pending(void) {
    report_unplaced(gl_current->last_peeked_error,
                    "not yet read by the app; the stack is where vhud found it");
}

static bool may_read(void) {
    return gl_current && !gl_current->legacy_draw.is_open;
}

void error_check_plan(const struct frame_plan *plan) {
    slow_path_change(error_check_is_on, plan->checks_errors);
    error_check_is_on = plan->checks_errors;
    /* What earlier frames have left is no error of this one. */
    if (plan->reads_errors && !reads_leftovers && may_read()) {
        gl_guard_hold_errors();
        if (error_count_skip_errors()) {
            report_pending();
        }
    }
    reads_leftovers = plan->reads_errors;
    error_search_plan(plan->may_search_for_errors && !plan->times_calls);
}

/* A redirect keeps every call on the slow path, so that it ends even after the console closes. */
static void end_redirect(void) {
    if (gl_current && gl_current->debug_redirect.is_taken && !gl_current->legacy_draw.is_open) {
        gl_debug_end_redirect();
        slow_path_change(true, false);
    }
}

void error_check_pause(void) {
    end_redirect();
    checking.has_caught_up = false;
}

void error_check_read_leftovers(void) {
    if (!reads_leftovers || !may_read()) {
        error_count_skip_calls();
        return;
    }
    if (!gl_current->reports_no_errors) {
        gl_guard_hold_errors();
    }
    if (error_count_note_reading(0)) {
        report_pending();
    }
}

void error_check_hide_redirect(void) {
    end_redirect();
    checking.skips_redirect = error_check_is_on;
}

bool error_check_before_call(void) {
    bool skips_redirect = checking.skips_redirect;
    checking.skips_redirect = false;
    if (!gl_current || checking.is_in_call) {
        return false;
    }
    checking.is_searching = !error_check_is_on && !capture_turn_is_mine();
    if (checking.is_searching && !error_search_is_on()) {
        error_check_pause();
        return false;
    }
    if (!error_check_is_on || capture_request_is_on_this_thread()) {
        end_redirect();
        skips_redirect = true;
    }
    bool may_call = !gl_current->legacy_draw.is_open;
    if (may_call && !checking.has_caught_up) {
        gl_guard_hold_errors();
        error_count_note_reading(1);
        checking.has_caught_up = true;
    }
    if (may_call && !skips_redirect && !gl_is_compiling() && !gl_current->debug_redirect.is_taken) {
        slow_path_change(false, gl_debug_begin_redirect());
    }
    gl_current->errors_before_call = gl_current->errors_peeked;
    checking.is_in_call = true;
    return true;
}

static void check_call(enum gl_id id) {
    GLenum raised = gl_guard_error_of_call();
    error_count_note_reading(0);
    char *detail = gl_current->debug_redirect.error_text;
    if (raised != GL_NO_ERROR) {
        messages_add_from(MESSAGE_ERROR, stack_here(), "%s in %s%s%s%s", name_of(raised),
                          id == GL_ID_End ? "glBegin to " : "", gl_commands[id].name,
                          detail[0] ? "; the driver says: " : "", detail);
    } else if (detail[0]) {
        messages_add(MESSAGE_DRIVER, "%s", detail);
    }
    detail[0] = '\0';
}

void error_check_after_call(enum gl_id id) {
    checking.is_in_call = false;
    if (!may_read()) {
        return;
    }
    if (checking.is_searching) {
        struct error_search_check check = error_search_begin_check();
        check_call(id);
        error_search_end_check(check);
    } else {
        check_call(id);
    }
    /* A thread that may never present would keep the redirect for ever. */
    if (!gl_surface_current ||
        !(gl_surface_current->base.native.is_window || gl_surface_current->base.number)) {
        end_redirect();
    }
}

void error_check_copy_log(GLuint count, const GLenum *types, const GLchar *texts) {
    for (GLuint i = 0; texts && i < count; i++) {
        gl_debug_copy(types ? types[i] : GL_DEBUG_TYPE_OTHER, texts, -1);
        texts += strlen(texts) + 1;
    }
}

void error_check_note_error(GLenum error) {
    /* A debug callback is inside a call, whose error is yet to be raised or read. */
    if (may_read() && !checking.is_in_call) {
        error_count_note_reading(0);
    }
    if (error != GL_NO_ERROR && !checking.has_caught_up) {
        report_unplaced(error, "read by the app; the stack is that of its glGetError");
    }
}
