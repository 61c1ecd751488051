#include "inject/gl/hooks/frame_end.h"

#include "gl/hazards.h"
#include "inject/gl/capture_request.h"
#include "inject/gl/damage.h"
#include "inject/gl/hooks/dispatch.h"
#include "inject/gl/present.h"
#include "inject/gl/windowing/objects.h"
#include "inject/session/session.h"
#include "profiler/tally.h"

static bool is_chosen(enum frame_end call) {
    return session_frame_end() == call && !gl_hazards(GL_HAZARDS_OF_ANY_CALL) &&
           objects_can_switch();
}

static void call_onward(enum gl_id id, GLbitfield mask) {
    bool is_captured = dispatch_begin_onward(id);
    if (id == GL_ID_Clear) {
        ((gl_Clear_type *)dispatch_onward(id))(mask);
    } else {
        dispatch_onward(id)();
    }
    if (is_captured) {
        capture_request_end_call(id);
    }
}

static void finish(void) {
    call_onward(GL_ID_Finish, 0);
    if (is_chosen(FRAME_END_FINISH)) {
        gl_end_frame();
    }
}

static void flush(void) {
    call_onward(GL_ID_Flush, 0);
    if (is_chosen(FRAME_END_FLUSH)) {
        gl_end_frame();
    }
}

/* A clear belongs to the frame that it begins, and the very first may have none to end. */
static void clear(GLbitfield mask) {
    static atomic_bool has_cleared;
    if ((mask & GL_COLOR_BUFFER_BIT) && is_chosen(FRAME_END_CLEAR) &&
        (atomic_exchange(&has_cleared, true) || tally_has_draws())) {
        gl_end_frame();
    }
    if (gl_surface_current && gl_surface_current->is_single_buffered) {
        damage_before_clear(gl_surface_current, mask);
    }
    call_onward(GL_ID_Clear, mask);
}

gl_function frame_end_function(enum gl_id id) {
    switch (id) {
    case GL_ID_Finish:
        return finish;
    case GL_ID_Flush:
        return flush;
    case GL_ID_Clear:
        return (gl_function)clear;
    default:
        return NULL;
    }
}
