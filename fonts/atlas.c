#include "fonts/atlas.h"

#include "base/log.h"
#include "base/number.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Room for some 600 glyphs. */
enum {
    EMS_PER_SIDE = 19
};

static bool open_faces(struct atlas *atlas, const struct font_engine *engine, const char *path,
                       int font_size, struct error *error) {
    static const int percent_of_size[FONT_STYLE_COUNT] = {100, 200};
    *atlas = (struct atlas){.font_size = font_size, .engine = engine};
    for (size_t style = 0; style < FONT_STYLE_COUNT; style++) {
        int size = atlas->font_size * percent_of_size[style] / 100;
        atlas->faces[style] = engine->open(path, size, &atlas->metrics[style], error);
        if (!atlas->faces[style]) {
            atlas_finish(atlas);
            return false;
        }
    }
    return true;
}

static bool open_user_font(struct atlas *atlas, enum font_choice choice, const char *path,
                           int font_size) {
    static atomic_bool has_warned;
    const struct font_engine *engine =
        choice == FONT_CHOICE_STB ? &font_engine_stb : &font_engine_freetype;
    struct error error;
    bool opened = open_faces(atlas, engine, path, font_size, &error);
    if (!opened && !atomic_exchange(&has_warned, true)) {
        log_message("using the built-in font: %s", error.text);
    }
    return opened;
}

bool atlas_init(struct atlas *atlas, enum font_choice choice, const char *path, int font_size,
                struct error *error) {
    *atlas = (struct atlas){0};
    bool opened = (path[0] && open_user_font(atlas, choice, path, font_size)) ||
                  (choice != FONT_CHOICE_STB &&
                   open_faces(atlas, &font_engine_freetype, NULL, font_size, error)) ||
                  (choice != FONT_CHOICE_FREETYPE &&
                   open_faces(atlas, &font_engine_stb, NULL, font_size, error));
    if (!opened) {
        return false;
    }
    if (choice == FONT_CHOICE_AUTO && atlas->engine == &font_engine_stb) {
        log_debug(LOG_VHUD, "text is drawn by stb_truetype: %s", error->text);
    }
    atlas->side = 256;
    while (atlas->side < font_size * EMS_PER_SIDE) {
        atlas->side *= 2;
    }
    atlas->pixels = malloc((size_t)atlas->side * (size_t)atlas->side);
    if (!atlas->pixels) {
        atlas_finish(atlas);
        return FAIL(error, "out of memory");
    }
    atlas_clear(atlas);
    return true;
}

void atlas_finish(struct atlas *atlas) {
    for (size_t style = 0; style < FONT_STYLE_COUNT; style++) {
        if (atlas->faces[style]) {
            atlas->engine->close(atlas->faces[style]);
        }
    }
    id_map_finish(&atlas->glyphs, free);
    free(atlas->pixels);
    *atlas = (struct atlas){0};
}

static uint8_t *texel(const struct atlas *atlas, int x, int y) {
    return atlas->pixels + (size_t)y * (size_t)atlas->side + x;
}

void atlas_clear(struct atlas *atlas) {
    id_map_finish(&atlas->glyphs, free);
    memset(atlas->pixels, 0, (size_t)atlas->side * (size_t)atlas->side);
    for (int y = 0; y < ATLAS_SOLID_SIZE; y++) {
        memset(texel(atlas, 0, y), 255, ATLAS_SOLID_SIZE);
    }
    atlas->shelf.x = ATLAS_SOLID_SIZE + 1;
    atlas->shelf.y = 0;
    atlas->shelf.height = ATLAS_SOLID_SIZE;
    atlas->is_full = false;
    atlas->has_changed = true;
}

static void pack(struct atlas *atlas, const struct font_bitmap *bitmap, struct glyph *glyph) {
    if (atlas->shelf.x + bitmap->width > atlas->side) {
        atlas->shelf.x = 0;
        atlas->shelf.y += atlas->shelf.height + 1;
        atlas->shelf.height = 0;
    }
    if (bitmap->width > atlas->side || atlas->shelf.y + bitmap->height > atlas->side) {
        log_debug(LOG_VHUD, "the glyph atlas of %d x %d texels is full", atlas->side, atlas->side);
        atlas->is_full = true;
        return;
    }
    *glyph = (struct glyph){atlas->shelf.x, atlas->shelf.y, bitmap->width,
                            bitmap->height, bitmap->left,   bitmap->top};
    for (int row = 0; row < bitmap->height; row++) {
        memcpy(texel(atlas, glyph->x, glyph->y + row),
               bitmap->pixels + (ptrdiff_t)row * bitmap->pitch, (size_t)bitmap->width);
    }
    atlas->shelf.x += bitmap->width + 1;
    atlas->shelf.height = MAX_OF(atlas->shelf.height, bitmap->height);
    atlas->has_changed = true;
}

const struct glyph *atlas_glyph(struct atlas *atlas, enum font_style style, uint32_t character) {
    static const struct glyph blank;
    assert(atlas->pixels && style < FONT_STYLE_COUNT);
    uint64_t id = (uint64_t)style << 32 | character;
    bool is_new;
    struct glyph *glyph = id_map_get_or_add(&atlas->glyphs, id, sizeof *glyph, &is_new);
    if (!is_new) {
        return glyph ? glyph : &blank;
    }
    struct font_bitmap bitmap;
    if (atlas->engine->rasterize(atlas->faces[style], character, &bitmap) && bitmap.pixels) {
        pack(atlas, &bitmap, glyph);
    }
    return glyph;
}
