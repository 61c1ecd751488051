/* The entries that give a recording's stacks their names, and its slow frames their sentences. */
#pragma once

#include "cli/recording/hitches.h"
#include "profiler/recording/entries.h"

/* Set the first two, and zero the rest. */
struct annotations {
    const struct recording *recording;
    struct entries *out;
    struct id_map sites; /* the names that were written for each address */
    struct {
        uint32_t number; /* the recording's own; 0 until one of its sites is written */
        bool has_problem;
    } modules[MAX_MODULES + 1];
};

/* Writes the sites of a stack that are new, with the names that have arrived. */
void annotations_put_sites(struct annotations *annotations, struct stack stack);

/* As two fields of the entry that is under way. */
void annotations_put_address(struct annotations *annotations, code_address address);

/* Of the frame at an index, with its sites. `explanation` is NULL for a stutter without one. */
void annotations_put_explanation(struct annotations *annotations, size_t frame, bool is_stutter,
                                 const struct hitch_explanation *explanation);

void annotations_finish(struct annotations *annotations);
