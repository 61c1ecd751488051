/*
 * What vhud and its program vhud-symbolizer say to each other, in the numbers and texts of
 * base/bytes.h. The program first sends PROTOCOL_VERSION, and then answers each request in turn.
 */
#pragma once

#define SYMBOLIZER_NAME "vhud-symbolizer"

enum {
    PROTOCOL_VERSION = 1,
    MAX_NAMES_BATCH = 512,
    MAX_INLINED_CALLS = 48,
    MAX_NAME_BYTES = 1024,
};

enum request_kind {
    /*
     * The sysroot or "", a module's path and id, and then offsets. The answer is a names_status and
     * the file that it is about. Then each offset has a count of calls, and each call a function, a
     * file, a line and its source. What is unknown is "" or 0.
     */
    REQUEST_NAMES,
    /*
     * An ELF machine, and a count of the mappings that replace the last ones, each with a path, an
     * id, a bias, a start, an end, and its image if it has no file. Then the pc, the sp, the mask
     * of known registers, those registers, and the stack as a text. The answer is addresses.
     */
    REQUEST_UNWIND,
};

enum names_status {
    NAMES_WITH_LINES,
    NAMES_DOWNLOADING, /* the same offsets may have better names later */
    NAMES_WITHOUT_LINES,
    NAMES_MISMATCHED,
    NAMES_UNREADABLE,
    NAMES_MISSING,
};
