#include "profiler/gl/timing/query_ring.h"

#include "gl/context.h"
#include "gl/hazards.h"

#include <assert.h>

GLuint query_ring_get(struct query_ring *ring, enum gl_holder holder, size_t index) {
    assert(!ring->has_yielded && !query_ring_is_full(ring) && index < QUERY_RING_MAX_QUERIES);
    GLuint *query = &ring->queries[query_ring_head(ring)][index];
    if (!*query) {
        *query = gl_own_hold(holder, GL_OBJECT_QUERY, GL_NONE).object.name;
    }
    return *query;
}

void query_ring_push(struct query_ring *ring) {
    assert(!query_ring_is_full(ring));
    ring->pushed++;
}

void query_ring_pop(struct query_ring *ring) {
    assert(!query_ring_is_empty(ring));
    ring->popped++;
}

void query_ring_clear(struct query_ring *ring) {
    ring->popped = ring->pushed;
}

void query_ring_yield(struct query_ring *ring, enum gl_holder holder) {
    gl_own_revoke(holder, GL_OBJECT_QUERY);
    *ring = (struct query_ring){.has_yielded = true};
}

bool queries_are_ready(const GLuint *queries, size_t count) {
    GLuint is_ready = !gl_hazards(GL_HAZARD_QUERY_BUFFER);
    for (size_t i = 0; is_ready && i < count; i++) {
        is_ready = false;
        GL_BY_FEATURE(TIMER, GetQueryObjectuiv)(queries[i], GL_QUERY_RESULT_AVAILABLE, &is_ready);
    }
    return is_ready;
}
