/* What turns a font into pixels. */
#pragma once

#include "base/error.h"

struct font_metrics {
    int advance;
    int ascent;
    int line_height;
};

/* Coverage, top row first. Valid until the face is next used. */
struct font_bitmap {
    const uint8_t *pixels;
    int pitch;
    int width;
    int height;
    int left; /* from the pen */
    int top;  /* above the baseline */
};

struct font_engine {
    /* A face of `size` pixels to the em, or NULL. `path` is NULL for the built-in font. */
    void *(*open)(const char *path, int size, struct font_metrics *metrics, struct error *error);
    /* False if the character cannot be rendered. A blank one may have no pixels. */
    bool (*rasterize)(void *face, uint32_t character, struct font_bitmap *bitmap);
    /* Frees the face and its last bitmap. */
    void (*close)(void *face);
};

extern const struct font_engine font_engine_freetype;
extern const struct font_engine font_engine_stb;

extern const uint8_t font_file[];
extern const uint8_t font_file_end[];
