/* Glyphs packed into one coverage image, rasterized when they are first needed. */
#pragma once

#include "base/id_map.h"
#include "fonts/engine.h"

enum font_choice {
    FONT_CHOICE_AUTO, /* FreeType, or stb_truetype where that is absent */
    FONT_CHOICE_FREETYPE,
    FONT_CHOICE_STB,
};

enum font_style {
    FONT_NORMAL,
    FONT_LARGE,
    FONT_STYLE_COUNT,
};

struct glyph {
    int x;
    int y;
    int width;
    int height;
    int left;
    int top;
};

/* The texels nearest to (0, 0) are solid, so that untextured geometry can use the atlas too. */
enum {
    ATLAS_SOLID_SIZE = 2
};

struct atlas {
    int font_size;
    struct font_metrics metrics[FONT_STYLE_COUNT];
    int side;
    uint8_t *pixels;
    bool has_changed; /* the renderer clears this once it has uploaded the pixels */
    bool is_full;     /* a glyph was left out; atlas_clear makes room */

    const struct font_engine *engine;
    void *faces[FONT_STYLE_COUNT];
    struct id_map glyphs;
    struct {
        int x;
        int y;
        int height;
    } shelf;
};

/* `path` is "" for the built-in font, which also replaces a font that cannot be used. */
bool atlas_init(struct atlas *atlas, enum font_choice choice, const char *path, int font_size,
                struct error *error);
void atlas_finish(struct atlas *atlas);
void atlas_clear(struct atlas *atlas);

/* Never NULL. A glyph that is blank, or missing from the font or the atlas, has no width. */
const struct glyph *atlas_glyph(struct atlas *atlas, enum font_style style, uint32_t character);
