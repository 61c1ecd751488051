/* The latest frames of a stream, with what it takes to find and explain their stutters. */
#pragma once

#include "cli/recording/reader.h"
#include "cli/recording/summary.h"

struct frame_window {
    struct recording recording; /* with only the columns of `pace`, and no names */
    struct reader reader;
    struct pace pace;    /* only its columns */
    struct arena bodies; /* of the details */
};

void frame_window_init(struct frame_window *window);

/* Takes a column, module, frame, samples or hitch entry. False if it is invalid. */
bool frame_window_add(struct frame_window *window, enum entry_type type, struct cursor body);

/* How many of the oldest frames must go for the rest to fit both limits. */
size_t frame_window_count_excess(const struct frame_window *window, size_t max_frames,
                                 size_t max_bytes);

/* Drops the oldest frames, and the details that later ones have replaced. */
void frame_window_drop(struct frame_window *window, size_t count);

void frame_window_finish(struct frame_window *window);
