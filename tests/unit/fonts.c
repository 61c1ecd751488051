#include "fonts/atlas.h"
#include "tests/unit/unit.h"

#include <stdlib.h>

static long ink_of(struct atlas *atlas, uint32_t character) {
    const struct glyph *glyph = atlas_glyph(atlas, FONT_NORMAL, character);
    long ink = 0;
    for (int y = glyph->y; y < glyph->y + glyph->height; y++) {
        for (int x = glyph->x; x < glyph->x + glyph->width; x++) {
            ink += atlas->pixels[y * atlas->side + x];
        }
    }
    return ink;
}

TEST(both_engines_draw_the_same_letters) {
    struct atlas freetype;
    struct atlas stb;
    struct error error;
    assert_true(atlas_init(&freetype, FONT_CHOICE_FREETYPE, "", 26, &error));
    assert_true(atlas_init(&stb, FONT_CHOICE_STB, "", 26, &error));
    assert_int_equal(freetype.metrics[FONT_NORMAL].advance, stb.metrics[FONT_NORMAL].advance);
    for (uint32_t character = '!'; character <= '~'; character++) {
        long ink = ink_of(&freetype, character);
        assert_true(ink > 0);
        assert_true(labs(ink_of(&stb, character) - ink) < ink / 4);
    }
    assert_int_equal(ink_of(&freetype, ' ') + ink_of(&stb, ' '), 0);
    atlas_finish(&freetype);
    atlas_finish(&stb);
}

TEST(a_full_atlas_says_so_and_recovers) {
    struct atlas atlas;
    struct error error;
    assert_true(atlas_init(&atlas, FONT_CHOICE_AUTO, "", 13, &error));
    for (uint32_t character = 0x100; !atlas.is_full && character < 0x20000; character++) {
        assert_non_null(atlas_glyph(&atlas, FONT_LARGE, character));
    }
    assert_true(atlas.is_full);
    atlas_clear(&atlas);
    assert_true(ink_of(&atlas, 'A') > 0);
    atlas_finish(&atlas);
}
