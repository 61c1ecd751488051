/* The samples of a report's flame graph. page/call_tree.js adds them up. */
#pragma once

#include "cli/recording/recording.h"
#include "cli/report/stack_table.h"

/* Writes "activities", and "samples" with as many frames' as fit. */
void put_samples(struct json *json, const struct recording *recording, struct stack_table *stacks);
