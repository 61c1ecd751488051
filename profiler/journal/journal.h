/* Where entries go: to the flight recorder, and to the file that is being recorded. */
#pragma once

#include "profiler/journal/entries.h"
#include "profiler/journal/flight.h"
#include "profiler/journal/writer.h"

#include <limits.h>

/* One that is zeroed but for the flight recorder's limits is empty. */
struct journal {
    struct entries batch; /* goes out at the next commit */
    struct flight flight;
    struct writer *live; /* NULL for none */
    char live_path[PATH_MAX];
    uint32_t names_written;
    uint64_t message_revision;
    uint64_t programs_frame;  /* the last whose programs have been written */
    uint64_t programs_frames; /* the next period ends after so many, or at this time */
    int64_t programs_ns;
};

static inline bool journal_is_on(const struct journal *journal) {
    return journal->live || journal->flight.most_ns > 0;
}

/* `system` is the body of a system entry, for what only the caller knows. */
bool journal_start(struct journal *journal, const char *path, const struct text *system,
                   struct error *error);
void journal_stop(struct journal *journal, uint64_t frame, struct writer_listener listener);
bool journal_save_last(struct journal *journal, const char *path, const struct text *system,
                       struct writer_listener listener, struct error *error);

/* Once the frame's own entries are in the batch. It adds the threads' and the programs'. */
void journal_end_frame(struct journal *journal, uint64_t frame, int64_t end_ns);

/* Sends the batch off, with the marks and messages that have come. A failing file is closed. */
void journal_commit(struct journal *journal, uint64_t frame);

void journal_add_profile(struct journal *journal, uint64_t frame, const char *json);

/* In a forked child, whose parent has the file and the frames. */
void journal_disown(struct journal *journal);
