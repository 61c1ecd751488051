#include "hud/bindings.h"
#include "hud/command.h"
#include "hud/widgets.h"
#include "tests/unit/unit.h"

TEST(a_script_splits_at_semicolons_outside_quotes) {
    command_list list = {0};
    struct error error;
    assert_true(
        command_list_parse(&list, " freeze ;; target a b.png ; inspect 'c;d'", "/x", &error));
    assert_int_equal(list.count, 3);
    assert_string_equal(list.items[1].path, "/x/a b.png");
    assert_string_equal(list.items[2].path, "/x/c;d");
    command_list_finish(&list);
}

TEST(every_key_runs_a_valid_script) {
    for (size_t i = 0; i < binding_count; i++) {
        command_list list = {0};
        struct error error;
        assert_true(command_list_parse(&list, bindings[i].commands, "/", &error));
        assert_ptr_equal(binding_find(bindings[i].keysym), &bindings[i]);
        command_list_finish(&list);
    }
}

TEST(figures_read_well_and_unknown_is_not_zero) {
    assert_string_equal(figure_count(1234567).text, "1,234,567");
    assert_string_equal(figure_ms(16.66).text, "16.7 ms");
    assert_string_equal(figure_ms(0.0123).text, "0.012 ms");
    assert_string_equal(figure_ms(UNKNOWN).text, "n/a");
    assert_string_equal(figure_fps(0).text, "n/a");
}

static bool is_in_a_region(const struct draw_list *list, const struct draw_vertex *vertex) {
    ARRAY_FOR_EACH (region, &list->regions) {
        if (vertex->x >= region->x && vertex->x <= region->x + region->width &&
            vertex->y >= region->y && vertex->y <= region->y + region->height) {
            return true;
        }
    }
    return false;
}

/* Panels that overlapped would have been merged into one region. */
TEST(a_full_dashboard_fits_with_no_overlap) {
    static const int sizes[][2] = {{640, 480}, {1280, 720}, {1080, 1920}, {3840, 2160}};
    static struct history history;
    static struct unit_loads unit_loads;
    history_add(&history, &(struct tally){{5, 1}}, 1);
    history_set_time(&history, 16);
    struct view view = view_default(MODE_DASHBOARD);
    view.panels |= PANEL_BIT(PANEL_BATCHES);
    struct hud_model model = {&view, "a renderer", "an API", &history, 1, KEYBOARD_HELD};
    model.unit_loads = &unit_loads;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct atlas atlas;
        struct error error;
        struct draw_list list = {0};
        int font_size = hud_font_size(sizes[i][0], sizes[i][1], 1);
        assert_true(atlas_init(&atlas, FONT_CHOICE_AUTO, font_size, &error));
        draw_list_begin(&list, &atlas, sizes[i][0], sizes[i][1]);
        hotspot_list hotspots = {0};
        hud_build(&list, &hotspots, &model);
        ARRAY_FINISH(&hotspots);
        assert_int_equal(list.regions.count, 7);
        ARRAY_FOR_EACH (vertex, &list.vertices) {
            assert_true(is_in_a_region(&list, vertex));
        }
        draw_list_finish(&list);
        atlas_finish(&atlas);
    }
}
