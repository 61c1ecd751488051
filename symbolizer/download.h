/* Debug files from the user's debuginfod servers, fetched while other requests are served. */
#pragma once

#include <stdatomic.h>

struct download {
    const char *build_id;
    char *path; /* once it is done: the file in debuginfod's cache, or NULL */
    atomic_bool is_done;
};

/* It is never freed. NULL unless DEBUGINFOD_URLS is set and libdebuginfod is installed. */
struct download *download_start(const char *build_id);
