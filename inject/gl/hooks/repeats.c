#include "inject/gl/hooks/repeats.h"

#include "base/array.h"
#include "base/slow_path.h"
#include "gl/lists.h"
#include "gl/names.h"

#include <assert.h>
#include <fnmatch.h>
#include <string.h>

enum {
    MAX_CALLS = 1 << 20
};

struct recorded_call {
    repeats_player *play;
    enum gl_id id;
    GLdouble arguments[5];
};

static THREAD_LOCAL struct {
    bool is_on;
    enum gl_id id; /* of the call under way */
    const char *why_not;
    ARRAY(struct recorded_call) calls;
} recording;

static THREAD_LOCAL struct {
    bool is_watched;
    int pushed_matrices;
} list;

void repeats_start_recording(const struct gl_legacy_draw *draw) {
    slow_path_change_light(recording.is_on, true);
    recording.is_on = true;
    recording.why_not =
        draw->touches ? "its display lists change state, so vhud cannot call them again" : NULL;
}

gl_function repeats_add(repeats_player *play, const void *arguments, size_t size) {
    struct recorded_call *call =
        recording.calls.count < MAX_CALLS ? ARRAY_PUSH(&recording.calls) : NULL;
    assert(size <= sizeof call->arguments);
    if (call) {
        *call = (struct recorded_call){play, recording.id};
        memcpy(call->arguments, arguments, size);
    } else {
        recording.why_not = "vhud cannot keep all the calls after one glBegin";
    }
    return gl_forward_function(recording.id);
}

static void issue(const void *unused) {
    (void)unused;
    ARRAY_FOR_EACH (call, &recording.calls) {
        call->play(gl_driver_function(call->id), call->arguments);
    }
}

/* Its corners meet, so it covers nothing. */
static void issue_start(const void *unused) {
    (void)unused;
    gl_Rectf(0, 0, 0, 0);
}

bool repeats_stop_recording(struct repeated_draw *draw, const char **why_not) {
    bool was_on = recording.is_on;
    slow_path_change_light(was_on, false);
    recording.is_on = false;
    *draw = (struct repeated_draw){issue, issue_start};
    *why_not = recording.why_not;
    return was_on;
}

void repeats_forget(void) {
    ARRAY_FINISH(&recording.calls);
}

static bool matches(enum gl_id id, const char *const *patterns) {
    while (*patterns && fnmatch(*patterns, gl_commands[id].name, 0) != 0) {
        patterns++;
    }
    return *patterns != NULL;
}

/* These set state to what they are given, or are not stored in a list at all. */
static bool is_idempotent(enum gl_id id) {
    static const char *const patterns[] = {"glBindTexture",
                                           "glCullFace",
                                           "glFrontFace",
                                           "glLineWidth",
                                           "glPointSize",
                                           "glShadeModel",
                                           "gl*Pointer",
                                           "gl*ClientState",
                                           "glBindBuffer",
                                           "glGen*s",
                                           "glEndList",
                                           "glNewList",
                                           NULL};
    enum gl_class kind = gl_commands[id].kind;
    return repeats_recorder(id) || kind == GL_CLASS_GETTER || kind == GL_CLASS_DRAW ||
           matches(id, patterns);
}

static bool is_transform(enum gl_id id) {
    static const char *const patterns[] = {"glRotate?", "glScale?", "glTranslate?", "glMultMatrix?",
                                           NULL};
    return matches(id, patterns);
}

static void note_compiled(enum gl_id id) {
    if (id == GL_ID_PushMatrix) {
        list.pushed_matrices++;
    } else if (id == GL_ID_PopMatrix && list.pushed_matrices > 0) {
        list.pushed_matrices--;
    } else if ((id == GL_ID_EndList && list.pushed_matrices > 0) ||
               (!is_idempotent(id) && !(list.pushed_matrices > 0 && is_transform(id)))) {
        gl_list_touch(GL_LIST_TOUCHES_CUMULATIVE);
    }
}

void repeats_follow_list(void) {
    slow_path_change_light(list.is_watched, gl_is_compiling());
    list.pushed_matrices = list.is_watched ? list.pushed_matrices : 0;
    list.is_watched = gl_is_compiling();
}

/* Only a list that is the whole draw is known to be repeatable. */
gl_function repeats_intercept(enum gl_id id) {
    if (list.is_watched && gl_is_compiling()) {
        note_compiled(id);
    }
    if (!recording.is_on || recording.why_not) {
        return NULL;
    }
    gl_function recorder =
        id == GL_ID_CallList && recording.calls.count > 0 ? NULL : repeats_recorder(id);
    if (!recorder) {
        recording.why_not = "vhud cannot repeat one of its legacy draws";
    }
    recording.id = id;
    return recorder;
}
