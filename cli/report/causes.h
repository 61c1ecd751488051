/* Why a report's slow frames were slow. page/stutters.js shows it. */
#pragma once

#include "cli/recording/recording.h"
#include "cli/report/stack_table.h"

/* Writes "hitches", for the slowest of the stutters and of the other slow frames, and "problems".
 */
void put_causes(struct json *json, const struct recording *recording, struct stack_table *stacks);
