#include "profiler/gl/timing/query_ring.h"

#include "gl/context.h"
#include "gl/object.h"

#include <assert.h>

GLuint query_ring_get(struct query_ring *ring, size_t index) {
    assert(!ring->has_yielded && !query_ring_is_full(ring) && index < QUERY_RING_MAX_QUERIES);
    GLuint *query = &ring->queries[query_ring_head(ring)][index];
    if (!*query) {
        GL_BY_FEATURE(TIMER, GenQueries)(1, query);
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

bool query_ring_owns(const struct query_ring *ring, GLuint name) {
    for (size_t slot = 0; slot < GPU_FRAMES_IN_FLIGHT; slot++) {
        for (size_t i = 0; i < QUERY_RING_MAX_QUERIES && ring->queries[slot][i]; i++) {
            if (ring->queries[slot][i] == name) {
                return true;
            }
        }
    }
    return false;
}

void query_ring_yield(struct query_ring *ring) {
    for (size_t slot = 0; slot < GPU_FRAMES_IN_FLIGHT; slot++) {
        if (ring->queries[slot][0]) {
            GL_BY_FEATURE(TIMER, DeleteQueries)(QUERY_RING_MAX_QUERIES, ring->queries[slot]);
        }
    }
    *ring = (struct query_ring){.has_yielded = true};
}

bool queries_are_ready(const GLuint *queries, size_t count) {
    /* While a query buffer is bound, GL takes a result's address as an offset into that buffer. */
    GLuint is_ready = !gl_bound_name(GL_OBJECT_BUFFER, GL_QUERY_BUFFER);
    for (size_t i = 0; is_ready && i < count; i++) {
        is_ready = false;
        GL_BY_FEATURE(TIMER, GetQueryObjectuiv)(queries[i], GL_QUERY_RESULT_AVAILABLE, &is_ready);
    }
    return is_ready;
}
