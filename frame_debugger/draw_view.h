/* What the debugger shows of the selected draw, in plain data that the HUD can read. */
#pragma once

#include "base/image.h"
#include "frame_debugger/inspector_rows.h"
#include "frame_debugger/summary.h"

enum inspector {
    INSPECTOR_DRAW,
    INSPECTOR_ASSEMBLY,
    INSPECTOR_VERTEX,
    INSPECTOR_FRAGMENT,
    INSPECTOR_RASTER,
    INSPECTOR_CALLS,
    INSPECTOR_STACK,
    INSPECTOR_WARNINGS, /* from here on they are the frame's, and not the draw's */
    INSPECTOR_PIXEL,
    INSPECTOR_COUNT,
};

enum channel {
    CHANNEL_RGB,
    CHANNEL_RED,
    CHANNEL_GREEN,
    CHANNEL_BLUE,
    CHANNEL_ALPHA,
    CHANNEL_COUNT,
};

extern const char *const inspector_names[INSPECTOR_COUNT];
extern const char *const channel_names[CHANNEL_COUNT];
extern const struct choices inspector_choices;
extern const struct choices channel_choices;

/* Which image is to be looked at. */
struct image_selector {
    int attachment;
    size_t texture; /* of the draw's, from 1; 0 for its target */
    int level;
    int layer;
};

enum {
    DRAW_VIEW_MAX_TEXTURES = 32
};

struct texture_card {
    char name[FRAME_NAME_SIZE];
    char lines[3][FRAME_NAME_SIZE]; /* type and size, levels and format, filters */
    const struct image *thumbnail;  /* NULL for none */
};

struct draw_view {
    struct inspector_rows inspectors[INSPECTOR_COUNT];
    struct texture_card textures[DRAW_VIEW_MAX_TEXTURES];
    size_t texture_count;
    struct image mesh;

    /* The nearest thing to what was asked for that this draw has. */
    struct image_selector selector;
    char title[2 * FRAME_NAME_SIZE];
    int level_count;
    int first_layer; /* these two are the range that can be chosen */
    int last_layer;
    bool is_cube;
};
