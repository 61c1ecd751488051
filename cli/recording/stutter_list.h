/* What `vhud stutters` prints. */
#pragma once

#include "cli/recording/hitches.h"

#include <stdio.h>

/* Both read all that `reader` has, and are false without memory. */
bool stutter_list_print_text(FILE *out, struct hitch_reader *reader);
bool stutter_list_print_json(FILE *out, struct hitch_reader *reader);
