#include "base/array.h"
#include "base/file.h"
#include "base/number.h"
#include "base/symbol.h"
#include "fonts/engine.h"

#include <ft2build.h>
#include FT_FREETYPE_H

#include <stdlib.h>

#define FUNCTIONS(X)                                                                               \
    X(FT_Init_FreeType)                                                                            \
    X(FT_Done_FreeType)                                                                            \
    X(FT_New_Memory_Face)                                                                          \
    X(FT_Set_Pixel_Sizes)                                                                          \
    X(FT_Get_Char_Index)                                                                           \
    X(FT_Load_Char)

static struct { FUNCTIONS(SYMBOL_FIELD) } lib;

/* A library of its own, so that nothing is shared with the app's use of FreeType. */
struct face {
    FT_Library library;
    FT_Face face;
    struct text file;
};

static int whole_pixels(FT_Pos sixty_fourths) {
    return number_round((double)sixty_fourths / 64);
}

static void close_face(void *data) {
    struct face *face = data;
    lib.FT_Done_FreeType(face->library);
    text_finish(&face->file);
    free(face);
}

static bool has_one_width(FT_Face face) {
    FT_Pos width = 0;
    for (const char *letter = "iW0"; *letter; letter++) {
        if (!lib.FT_Get_Char_Index(face, (FT_ULong)*letter) ||
            lib.FT_Load_Char(face, (FT_ULong)*letter, FT_LOAD_TARGET_LIGHT) != 0 ||
            (width && face->glyph->advance.x != width)) {
            return false;
        }
        width = face->glyph->advance.x;
    }
    return whole_pixels(width) > 1 && face->size->metrics.ascender > face->size->metrics.descender;
}

/* Leaves the glyph of "0" loaded. */
static bool load_font(struct face *face, const char *path, int size, struct error *error) {
    const size_t max_bytes = 64 << 20;
    /* Read whole, since a mapped file that is then replaced would crash the app. */
    if (path && !file_load_bytes(path, max_bytes, &face->file, error)) {
        return false;
    }
    const FT_Byte *bytes = path ? (const FT_Byte *)face->file.data : font_file;
    FT_Long length = path ? (FT_Long)face->file.length : font_file_end - font_file;
    if (lib.FT_New_Memory_Face(face->library, bytes, length, 0, &face->face) != 0 ||
        !FT_IS_SCALABLE(face->face) || lib.FT_Set_Pixel_Sizes(face->face, 0, (FT_UInt)size) != 0) {
        return FAIL(error, "'%.400s' is no scalable font", path ? path : "built-in");
    }
    return has_one_width(face->face) ||
           FAIL(error, "'%.400s' is not monospaced", path ? path : "built-in");
}

static void *open_face(const char *path, int size, struct font_metrics *metrics,
                       struct error *error) {
    const struct symbol_slot slots[] = {FUNCTIONS(SYMBOL_SLOT)};
    if (!symbol_load_library("libfreetype.so.6", slots, COUNT_OF(slots), error)) {
        return NULL;
    }
    struct face *face = calloc(1, sizeof *face);
    if (!face || lib.FT_Init_FreeType(&face->library) != 0) {
        error_format(error, "FreeType would not start");
        free(face);
        return NULL;
    }
    if (!load_font(face, path, size, error)) {
        close_face(face);
        return NULL;
    }
    const FT_Size_Metrics *sized = &face->face->size->metrics;
    metrics->advance = whole_pixels(face->face->glyph->advance.x);
    metrics->ascent = whole_pixels(sized->ascender);
    metrics->line_height = whole_pixels(sized->ascender - sized->descender);
    return face;
}

static bool rasterize(void *data, uint32_t character, struct font_bitmap *bitmap) {
    FT_Face face = ((struct face *)data)->face;
    if (lib.FT_Load_Char(face, character,
                         FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT | FT_LOAD_NO_BITMAP) != 0) {
        return false;
    }
    *bitmap = (struct font_bitmap){
        .pixels = face->glyph->bitmap.buffer,
        .pitch = face->glyph->bitmap.pitch,
        .width = (int)face->glyph->bitmap.width,
        .height = (int)face->glyph->bitmap.rows,
        .left = face->glyph->bitmap_left,
        .top = face->glyph->bitmap_top,
    };
    return true;
}

const struct font_engine font_engine_freetype = {open_face, rasterize, close_face};
