/* Adds entries to a recording, one at a time. Nothing in them is trusted. */
#pragma once

#include "cli/recording/selection.h"

/* Set `recording`, and zero the rest. */
struct reader {
    struct recording *recording;
    bool is_out_of_memory;
    bool has_ended;
    uint64_t first_frame; /* of the file, whether or not they are kept */
    uint64_t last_frame;
    struct id_map app_columns; /* these give an index, from 1, by name, serial or frame */
    struct id_map messages;
    struct id_map programs;
    struct id_map profiles;
    message_states states; /* only for a selection */
};

/* False if the entry is invalid. One of an unknown type is skipped. Details point into `body`. */
bool reader_read_entry(struct reader *reader, uint64_t type, struct cursor body);

/* After the last entry. It also leaves out the texts that lie outside the selection. */
void reader_finish(struct reader *reader);
