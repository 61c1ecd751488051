/* Where entries go: to the flight recorder, the file that is being recorded, and any viewers. */
#pragma once

#include "profiler/recording/flight.h"
#include "profiler/recording/frames.h"
#include "profiler/recording/stream.h"
#include "profiler/recording/writer.h"

#include <limits.h>

/* One that is zeroed but for the flight recorder's limits is empty. */
struct recorder {
    struct entries batch; /* goes out at the next commit */
    struct frame_encoder encoder;
    struct flight flight;
    struct writer *live; /* NULL for none */
    char live_path[PATH_MAX];
    struct table_counts {
        uint32_t names;
        uint32_t modules;
    } written, streamed[MAX_STREAMS];
    unsigned streams;  /* a bit for each that is open */
    bool has_streamed; /* a viewer may come back for more, and expects the same columns */
    uint64_t message_revision;
    uint64_t programs_frame;  /* the last whose programs have been written */
    uint64_t programs_frames; /* the next period ends after so many, or at this time */
    int64_t programs_ns;
};

static inline bool recorder_is_on(const struct recorder *recorder) {
    return recorder->live || recorder->streams || recorder->flight.max_ns > 0;
}

/* `system` is the body of a system entry, for what only the caller knows. */
bool recorder_start(struct recorder *recorder, const char *path, const struct text *system,
                    struct error *error);
void recorder_stop(struct recorder *recorder, uint64_t frame, struct writer_listener listener);
bool recorder_save_last(struct recorder *recorder, const char *path, const struct text *system,
                        struct writer_listener listener, struct error *error);

/* The stream starts with what the flight recorder holds. */
void recorder_begin_stream(struct recorder *recorder, int slot, const struct text *system);

/* Writes the frame, with what the threads and programs have done, and commits it. */
void recorder_write_frame(struct recorder *recorder, const struct frame_record *frame);

/* Sends the batch off, with the marks and messages that have come. A failing file is closed. */
void recorder_commit(struct recorder *recorder, uint64_t frame);

void recorder_add_profile(struct recorder *recorder, uint64_t frame, const char *json);

/* In a forked child, whose parent has the file and the frames. */
void recorder_disown(struct recorder *recorder);
