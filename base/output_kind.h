/* The kinds of file that vhud writes, and how each is known by its first bytes. */
#pragma once

#include <stdbool.h>

/* The first bytes of a recording, which docs/format.md describes. */
#define OUTPUT_RECORDING_MAGIC "\x89VHUD\r\n\x1a"

enum output_kind {
    OUTPUT_RECORDING,
    OUTPUT_LOG,
    OUTPUT_PNG,
    OUTPUT_JSON,
    OUTPUT_REPORT,
    OUTPUT_CSV_EXPORT,
    OUTPUT_MANGOHUD_EXPORT,
    OUTPUT_PERFETTO_EXPORT,
    OUTPUT_SHADER, /* no file is of this kind, since any may hold a person's edits */
};

enum {
    OUTPUT_KIND_BYTES = 64 << 10 /* enough for the longest header of a CSV export */
};

/* `start` is the start of a file, as a string. */
bool output_kind_matches(enum output_kind kind, const char *start);

/* With its article: "a PNG image". */
const char *output_kind_name(enum output_kind kind);
