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

/* However the file ends, it says that it was cut short for this cause. NULL withdraws that. */
void writer_set_cut_short(struct writer *writer, const char *cause);

/* Returns at once. The writer ends the file and frees itself. */
void writer_close(struct writer *writer, struct writer_listener listener);

/* A failure cuts short the live recordings that are still open. Safe in a signal handler. */
void writer_note_exit_status(int status);

/* Whether a live recording could not be written. Safe in a signal handler. */
bool writer_has_lost_frames(void);

/* Has every writer end its file and its thread, and waits a while. Safe in a signal handler. */
bool writer_end_all(void);
