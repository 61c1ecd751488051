/* The calls in which the app may wait for the GPU, and its queries. */
#include "base/real_time.h"
#include "profiler/gl/usage/usage.h"

static THREAD_LOCAL struct {
    int64_t began_ns; /* 0 between waits */
    int64_t sum_ns;
} waits;

void usage_begin_wait(void) {
    waits.began_ns = real_time_ns();
}

static void stop_clock(void) {
    waits.sum_ns += waits.began_ns ? real_time_ns() - waits.began_ns : 0;
    waits.began_ns = 0;
}

/* A glFinish that ends the frame has had its time taken by then, and is no stall. */
void usage_end_wait(enum gl_id call, bool is_stall) {
    if (is_stall && waits.began_ns) {
        usage_find(FINDING_STALL, call, NULL, 0);
    }
    stop_clock();
}

double usage_take_waits_ms(void) {
    stop_clock();
    double ms = ns_to_ms(waits.sum_ns);
    waits.sum_ns = 0;
    return ms;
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
