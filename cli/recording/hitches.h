/* A recording's stutters, each with its cause and its place in the source. */
#pragma once

#include "cli/recording/details.h"

/* The modules whose lack of lines matters to the stacks that are shown. A zeroed one has none. */
struct module_problems {
    bool matters[MAX_MODULES + 1];
};

/* Once its names have arrived. The app's modules matter as far out as the first line of source. */
void module_problems_note(struct module_problems *problems, const struct stack *stack);

/* Each sentence of symbols_problem in turn, and then NULL. `*module` starts as 0. */
const char *module_problems_next(const struct module_problems *problems, uint32_t *module);

struct stutter {
    size_t frame; /* an index into the recording's */
    double busy_ms;
    struct hitch hitch;
    struct stack_samples samples; /* they last until the next stutter is read */
    struct hitch_explanation explanation;
};

/* It explains one at a time, since an hour may have thousands and each takes kilobytes. */
struct hitch_reader {
    const struct recording *recording;
    size_t count;                    /* of all stutters */
    struct module_problems problems; /* of those read so far */
    size_t next;
    struct sample_buffer buffer;
};

/* After summary_add_stutters. It waits for the names, and for any that were requested before. */
void hitches_begin(struct hitch_reader *reader, const struct recording *recording);

/* In the order of their frames. False after the last. */
bool hitches_next(struct hitch_reader *reader, struct stutter *stutter);

/* Those of every sample's and every message's stack. False if memory ran out. */
bool hitches_await_all_names(const struct recording *recording);

/* It takes any frame whose names have come, by its index, and needs only the reader's `recording`.
 */
void hitches_explain(struct hitch_reader *reader, size_t frame, struct stutter *stutter);

/* Whether hitches_next gives that frame. */
bool hitches_is_stutter(const struct recording *recording, size_t frame);

/* False if memory ran out. */
bool hitches_finish(struct hitch_reader *reader);
