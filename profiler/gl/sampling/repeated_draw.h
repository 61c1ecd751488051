/* A draw that the app has just made, of any kind, for vhud to make again. */
#pragma once

#include <stdint.h>

struct repeated_draw {
    void (*issue)(const void *data);
    void (*issue_start)(const void *data); /* as gl_draw_issue_start */
    const void *data;
    int64_t triangles; /* negative when unknown */
};
