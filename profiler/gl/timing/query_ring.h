/*
 * vhud's query objects for the last few frames of the running app. Their results are read frames
 * later, once they are ready, so that vhud never waits for the GPU.
 */
#pragma once

#include "gl/own_objects.h"
#include "profiler/scopes.h"

enum {
    QUERY_RING_MAX_QUERIES = 272, /* of one frame */
};

/* A zeroed ring is empty. Each frame has a slot, by which its owner can index data of its own. */
struct query_ring {
    size_t pushed;
    size_t popped;
    bool has_yielded; /* to the app, and so makes no more queries */
    GLuint queries[GPU_FRAMES_IN_FLIGHT][QUERY_RING_MAX_QUERIES];
};

static inline bool query_ring_is_empty(const struct query_ring *ring) {
    return ring->pushed == ring->popped;
}

static inline bool query_ring_is_full(const struct query_ring *ring) {
    return ring->pushed - ring->popped == GPU_FRAMES_IN_FLIGHT;
}

static inline size_t query_ring_room(const struct query_ring *ring) {
    return GPU_FRAMES_IN_FLIGHT - (ring->pushed - ring->popped);
}

/* The slot of the frame under way. */
static inline size_t query_ring_head(const struct query_ring *ring) {
    return ring->pushed % GPU_FRAMES_IN_FLIGHT;
}

/* The slot of the oldest frame that has not been read. */
static inline size_t query_ring_tail(const struct query_ring *ring) {
    return ring->popped % GPU_FRAMES_IN_FLIGHT;
}

/* A query of the frame under way, generated at its first use. It is 0 without memory. */
GLuint query_ring_get(struct query_ring *ring, enum gl_holder holder, size_t index);

/* Keeps the frame under way. Without a push, the next frame uses its slot again. */
void query_ring_push(struct query_ring *ring);
void query_ring_pop(struct query_ring *ring);

/* Forgets the frames that have not been read. */
void query_ring_clear(struct query_ring *ring);

/* Deletes the queries for good, and empties the ring. None may be active. */
void query_ring_yield(struct query_ring *ring, enum gl_holder holder);

/* Whether the results can be read without waiting, and without writing to a buffer of the app's. */
bool queries_are_ready(const GLuint *queries, size_t count);
