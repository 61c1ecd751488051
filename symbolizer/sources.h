/* The paths and lines of source files. */
#pragma once

#include "symbolizer/debug_info.h"

enum {
    SOURCE_LINE_SIZE = 241
};

/* Takes "." and ".." out, in place. */
void sources_tidy_path(char *path);

/* The call's line, trimmed, or "" unless its file is at hand and no newer than `built_ns`. */
void sources_read_line(const char *sysroot, const struct call *call, int64_t built_ns,
                       char line[SOURCE_LINE_SIZE]);
