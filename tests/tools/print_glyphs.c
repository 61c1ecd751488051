/*
 * Usage: print_glyphs WIDTH HEIGHT TEXT. Prints the HUD's glyphs for a surface of that size, so
 * that tests can read screenshots: the cell's width and height, then each cell's coverage.
 */
#include "hud/hud.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

static void print_cell(struct atlas *atlas, uint32_t character) {
    const struct font_metrics *metrics = &atlas->metrics[FONT_NORMAL];
    const struct glyph *glyph = atlas_glyph(atlas, FONT_NORMAL, character);
    for (int row = 0; row < metrics->line_height; row++) {
        for (int column = 0; column < metrics->advance; column++) {
            int x = column - glyph->left;
            int y = row - metrics->ascent + glyph->top;
            bool is_inside = x >= 0 && x < glyph->width && y >= 0 && y < glyph->height;
            printf("%d ",
                   is_inside ? atlas->pixels[(glyph->y + y) * atlas->side + glyph->x + x] : 0);
        }
    }
}

int main(int argc, char **argv) {
    struct atlas atlas;
    struct error error = {"needs WIDTH HEIGHT TEXT"};
    if (argc != 4 || !atlas_init(&atlas, FONT_CHOICE_AUTO, "",
                                 hud_font_size(atoi(argv[1]), atoi(argv[2]), 1), &error)) {
        errx(1, "%s", error.text);
    }
    printf("%d %d\n", atlas.metrics[FONT_NORMAL].advance, atlas.metrics[FONT_NORMAL].line_height);
    for (const char *text = argv[3]; *text;) {
        print_cell(&atlas, text_next_character(&text));
    }
    atlas_finish(&atlas);
    return 0;
}
