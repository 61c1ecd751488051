/*
 * Annotates a running app's stream of entries, as a report annotates a file. Its memory does not
 * grow with the stream. Each one is for one thread at a time, and a process may have several.
 */
#pragma once

#include "base/text.h"

/* NULL without memory. */
struct live_annotator *live_annotator_create(void);

/* Whole entries, without a file's header or blocks, in the order of a saved flight recording. */
void live_annotator_add(struct live_annotator *annotator, const void *entries, size_t size);

/* Appends the annotations that are ready, and never blocks. Call it every 20 to 50 ms. */
void live_annotator_take(struct live_annotator *annotator, struct text *entries);

/* The same at the stream's end. It judges the last frames, and waits briefly for their names. */
void live_annotator_flush(struct live_annotator *annotator, struct text *entries);

void live_annotator_destroy(struct live_annotator *annotator);
