/* What the tools' outputs have in common. */
#pragma once

#include "base/json.h"

#include <stdio.h>

/* Text from a file, with no control character for a terminal to obey. */
struct error printable(const char *text);

/* Opens the root of what --json prints, with its version. */
struct json printing_begin_json(void);

/* Closes, prints and frees it. Without memory it prints nothing, and is false. */
bool printing_end_json(FILE *out, struct json *json);
