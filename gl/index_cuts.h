/*
 * Where a buffer's indices would restart a primitive, learnt from what is written to it. It makes
 * no GL call. A restart index of 16 or 32 bits is nearly always all ones, so only the places of
 * such words are kept. A small buffer may keep a copy too, which serves any other index.
 */
#pragma once

#include "base/array.h"
#include "gl/draw.h"

enum {
    INDEX_CUTS_MAX_BYTES = 32 << 20, /* that those of a process hold together */
    INDEX_CUTS_MAX_SPANS = 1 << 20,
    INDEX_CUTS_REMEMBERED = 4,
};

/* Some indices of a buffer, and the index that restarts. */
struct index_query {
    size_t offset;
    size_t count;
    size_t index_bytes;
    GLuint restart_index;
    GLenum mode;
};

/* A zeroed one is of no size. */
struct index_cuts {
    size_t size;
    size_t max_spans;
    /* In order, and in words of 16 bits. Each is all ones, or else unknown. */
    ARRAY(struct cut_span {
        uint32_t start;
        uint32_t end;
        bool is_unknown;
    })
    spans;
    unsigned char *copy; /* may be NULL */
    bool is_lost;        /* all of it is unknown until the next reset */
    struct cut_answer {
        struct index_query query;
        struct gl_primitives primitives;
    } answers[INDEX_CUTS_REMEMBERED];
};

/* New storage, which holds no restart. Past `max_spans` places, a write is unknown. */
void index_cuts_reset(struct index_cuts *cuts, size_t size, bool keeps_copy, size_t max_spans);
void index_cuts_finish(struct index_cuts *cuts);

/* NULL `data` makes the range unknown. A range that is out of bounds is ignored, as GL does. */
void index_cuts_write(struct index_cuts *cuts, size_t offset, size_t size, const void *data);

/* `from` may be NULL, or the same buffer. */
void index_cuts_copy(struct index_cuts *cuts, size_t offset, size_t size,
                     const struct index_cuts *from, size_t from_offset);

/* Whether no word of the buffer is all ones or unknown. */
static inline bool index_cuts_are_none(const struct index_cuts *cuts) {
    return cuts->size > 0 && !cuts->is_lost && cuts->spans.count == 0;
}

/* False if it is not known. */
bool index_cuts_count(struct index_cuts *cuts, const struct index_query *query,
                      struct gl_primitives *primitives);

/* The same for indices in memory, where the query's offset has no part. */
struct gl_primitives index_cuts_count_in(const void *indices, const struct index_query *query);

/* What all of them hold. */
size_t index_cuts_bytes(void);
