/* A recording's selected frames as entries again, with nothing from outside them. */
#pragma once

#include "cli/report/annotations.h"
#include "cli/report/thinning.h"

/*
 * Adds the entries to the annotations' `out`, with the sites of their stacks, whose names must have
 * arrived. `tables` gets the columns, names and modules, which go before them.
 */
void excerpt_write(struct annotations *annotations, const struct thinning *thinning,
                   struct entries *tables);
