/*
 * All that an app has streamed, in a ring in an unnamed file, so that memory stays flat. Any part
 * of it can be read as a .vhud file.
 */
#pragma once

#include "base/bytes.h"
#include "base/error.h"

enum {
    SPOOL_BYTES = 1 << 30,
    SPOOL_CHECKPOINTS = 1024, /* the places at which a reader can start */
};

struct spool;

/* NULL with the reason. */
struct spool *spool_create(uint64_t capacity, struct error *error);

/* Its readers keep it until they end. */
void spool_release(struct spool *spool);

/* The stream begins again. What it then repeats is left out. */
void spool_expect_repeats(struct spool *spool);

/* Takes whole entries. */
bool spool_add(struct spool *spool, struct cursor entries, struct error *error);

struct spool_reader {
    struct spool *spool; /* NULL for none */
    uint64_t at;
    uint64_t end;
    uint64_t from; /* the frames that it keeps */
    uint64_t to;
    size_t tables_size; /* of those that came before `at` */
    bool has_begun;
    bool has_ended;
};

/* From about `backlog` bytes ago, with no end. */
struct spool_reader spool_follow(struct spool *spool, uint64_t backlog);

/* Those frames, as far as they have come. */
struct spool_reader spool_select(struct spool *spool, uint64_t from, uint64_t to);

bool spool_reader_has_more(const struct spool_reader *reader);

/* Adds the next part of the file, which may be empty. False if the ring has overtaken it. */
bool spool_read(struct spool_reader *reader, struct text *file);
void spool_reader_finish(struct spool_reader *reader);
