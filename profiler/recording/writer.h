/* Writes one recording on a thread of its own, so that a slow disk delays no frame. */
#pragma once

#include "base/error.h"

enum {
    WRITER_MAX_BYTES = 2 << 20 /* not yet written; one batch may go beyond it */
};

/* It is told, on any thread, that the file is complete. `failure` is NULL for none. */
struct writer_listener {
    void (*notify)(void *data, const char *failure);
    void *data;
};

struct writer;

/* A live one also polls the system's sensors, and itself reports a failure, once. */
struct writer *writer_open(const char *path, bool is_live, struct error *error);

/* Takes whole entries. False if the disk has fallen too far behind. */
bool writer_add(struct writer *writer, const struct text *entries);
bool writer_has_failed(const struct writer *writer);

/* Returns at once. The writer ends the file and frees itself. */
void writer_close(struct writer *writer, struct writer_listener listener);

/* Has every writer end its file and its thread, and waits a while. Safe in a signal handler. */
bool writer_end_all(void);
