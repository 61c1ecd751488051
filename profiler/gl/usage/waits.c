/* The calls in which the app may wait for the GPU, and its queries. */
#include "base/time_account.h"
#include "profiler/gl/usage/usage.h"

static THREAD_LOCAL struct {
    bool is_open;
    bool ends_frame;
    enum frame_part before;
} wait;

void usage_before_finish(void) {
    struct usage *usage = usage_of_state();
    if (usage && gpu_clock_before_wait(&usage->gpu_clock)) {
        usage->is_same_target = false;
    }
}

void usage_begin_wait(void) {
    wait.is_open = time_account_part() == PART_APP || time_account_part() == PART_HUD;
    wait.ends_frame = false;
    if (wait.is_open) {
        wait.before = time_account_enter(PART_GPU_WAIT);
    }
}

void usage_end_wait(enum gl_id call, bool is_stall) {
    if (!wait.is_open) {
        return;
    }
    wait.is_open = false;
    time_account_enter(wait.before);
    if (is_stall && !wait.ends_frame) {
        usage_find(FINDING_STALL, call, NULL, 0);
    }
}

void usage_excuse_wait(void) {
    wait.ends_frame = true;
}

void usage_claim_queries(GLsizei count, const GLuint *names) {
    struct usage *usage = usage_current();
    for (GLsizei i = 0; usage && names && i < count; i++) {
        gpu_clock_yield(&usage->gpu_clock, names[i]);
        statistics_yield_name(&usage->statistics, names[i]);
    }
}

void usage_claim_query_target(GLenum target) {
    struct usage *usage = usage_current();
    if (usage) {
        statistics_yield_target(&usage->statistics, target);
    }
}

void usage_begin_query(GLenum target, GLuint name) {
    usage_claim_queries(1, &name);
    usage_claim_query_target(target);
    struct usage *usage = usage_current();
    if (usage) {
        usage->fresh_queries[name % USAGE_FRESH_QUERIES] = name;
    }
    if (usage && target == GL_TIME_ELAPSED) {
        usage->first_timed_draw = usage->draws + 1;
    }
}

void usage_read_query(enum gl_id call, GLuint name, GLenum what) {
    struct usage *usage = usage_current();
    GLuint *fresh = usage ? &usage->fresh_queries[name % USAGE_FRESH_QUERIES] : NULL;
    bool is_fresh = fresh && *fresh == name;
    if (is_fresh) {
        *fresh = 0;
    }
    usage_end_wait(call, is_fresh && what == GL_QUERY_RESULT && !usage_buffer_at(GL_QUERY_BUFFER));
}
