#include "hud/widgets.h"
#include "tests/unit/busy_hud.h"
#include "tests/unit/unit.h"

#include <stdlib.h>
#include <string.h>

static struct rect quad_at(const struct draw_list *list, size_t first) {
    const struct draw_vertex *corners = &list->vertices.items[first];
    return (struct rect){(int)corners[0].x, (int)corners[0].y, (int)(corners[5].x - corners[0].x),
                         (int)(corners[5].y - corners[0].y)};
}

static bool is_in_a_region(const struct draw_list *list, struct rect quad) {
    ARRAY_FOR_EACH (region, &list->regions) {
        struct rect shared = rect_intersection(*region, quad);
        if (shared.width == quad.width && shared.height == quad.height) {
            return true;
        }
    }
    return false;
}

/* What one build leaves. It starts zeroed. */
struct screen {
    struct atlas atlas;
    struct draw_list list;
    hotspot_list hotspots;
    struct text words; /* in the order of drawing, with a space at each gap */
};

static void screen_finish(struct screen *screen) {
    atlas_finish(&screen->atlas);
    draw_list_finish(&screen->list);
    ARRAY_FINISH(&screen->hotspots);
    text_finish(&screen->words);
}

/* Letters are told by their place in the atlas. Of those beyond ASCII, an ellipsis reads "~". */
static void read_words(struct screen *screen) {
    const uint32_t ellipsis = 0x2026;
    const struct glyph *glyphs['~' + 1];
    for (uint32_t letter = '!'; letter <= '~'; letter++) {
        glyphs[letter] =
            atlas_glyph(&screen->atlas, FONT_NORMAL, letter == '~' ? ellipsis : letter);
    }
    text_finish(&screen->words);
    int next_x = 0;
    for (size_t first = 0; first < screen->list.vertices.count; first += 6) {
        const struct draw_vertex *vertex = &screen->list.vertices.items[first];
        for (int letter = '!'; letter <= '~' && vertex->texel[0] != vertex[5].texel[0]; letter++) {
            if (glyphs[letter]->x == vertex->texel[0] && glyphs[letter]->y == vertex->texel[1]) {
                int x = (int)vertex->x - glyphs[letter]->left;
                text_append(&screen->words, "%s%c", x == next_x ? "" : " ", letter);
                next_x = x + screen->atlas.metrics[FONT_NORMAL].advance;
            }
        }
    }
}

/* Each panel's background, and each letter, must have its middle to itself. */
static void assert_no_overlap(struct screen *screen) {
    const struct draw_list *list = &screen->list;
    uint8_t *covered = calloc((size_t)list->width, (size_t)list->height);
    assert_non_null(covered);
    for (size_t first = 0; covered && first < list->vertices.count; first += 6) {
        const struct draw_vertex *vertex = &list->vertices.items[first];
        struct rect quad = quad_at(list, first);
        bool is_letter = vertex->texel[0] != vertex[5].texel[0];
        bool is_panel = !is_letter && vertex->rgba[2] == (uint8_t)(COLOR_PANEL >> 8);
        uint8_t mark = is_letter ? 1 : is_panel ? 2 : 0;
        int rim = is_letter ? 1 : 0;
        assert_true(is_in_a_region(list, quad));
        for (int y = quad.y + rim; mark && y < quad.y + quad.height - rim; y++) {
            for (int x = quad.x + rim; x < quad.x + quad.width - rim; x++) {
                if (covered[(size_t)y * list->width + x] & mark) {
                    read_words(screen);
                    fail_msg("overlap at %d, %d of %dx%d: %s", x, y, list->width, list->height,
                             text_string(&screen->words));
                }
                covered[(size_t)y * list->width + x] |= mark;
            }
        }
    }
    free(covered);
}

static struct page_look build(struct screen *screen, const struct hud_model *model, int width,
                              int height) {
    int font_size = hud_font_size(width, height, 1);
    if (screen->atlas.font_size != font_size) {
        atlas_finish(&screen->atlas);
        assert_true(
            atlas_init(&screen->atlas, FONT_CHOICE_AUTO, "", font_size, &(struct error){0}));
    }
    draw_list_begin(&screen->list, &screen->atlas, width, height);
    struct page_look look = hud_build(&screen->list, &screen->hotspots, model);
    assert_no_overlap(screen);
    return look;
}

/* As the session does. */
static void follow(struct view *view, const struct hud_model *model) {
    pages_follow(view, &(struct page_facts){
                           .graphs = model->style->graphs[0].count > 0,
                           .experiments = model->experiments,
                           .has_condition = model->condition.text,
                           .has_other_notes = model->frozen,
                           .frozen_frame = model->frozen ? model->frozen->summary->number : 0,
                           .profiled_frame = model->profile ? model->profile->frame : 0,
                           .has_what_if = model->profile,
                       });
}

static void turn(struct view *view, enum movement movement, uint64_t number) {
    struct command command = {COMMAND_PAGE, .movement = movement, .number = number};
    assert_true(pages_turn(view, &command, &(struct error){0}));
}

static unsigned usual_panels(void) {
    unsigned panels = 0;
    for (enum panel panel = 0; panel < PANEL_HELP; panel++) {
        panels |=
            strstr(VIEW_USUAL_PANELS, choices_name(&panel_choices, panel)) ? PANEL_BIT(panel) : 0;
    }
    return panels;
}

TEST(nothing_overlaps_at_any_size_with_any_panels) {
    static const enum mode modes[] = {MODE_DASHBOARD, MODE_DASHBOARD, MODE_DASHBOARD, MODE_CONSOLE,
                                      MODE_COMPACT,   MODE_DEBUGGER,  MODE_PROFILER};
    struct screen screen = {0};
    struct profile *profile = busy_profile();
    unsigned seed = 1;
    for (int i = 0; i < 1500; i++) {
        struct view view = view_default(modes[i % COUNT_OF(modes)], (unsigned)rand_r(&seed));
        struct hud_style style = {i % 4, 1};
        view.panels &= i % 16 ? ~PANEL_BIT(PANEL_HELP) : ~0U;
        view.uses_touch = i % 5 < 2;
        style.graphs[0].count = (size_t)rand_r(&seed) % (GRAPH_MAX_COUNTERS + 1);
        for (size_t line = 0; line < GRAPH_MAX_COUNTERS; line++) {
            style.graphs[0].counters[line] =
                (enum counter_id)(rand_r(&seed) % BUILTIN_COUNTER_COUNT);
        }
        struct hud_model model = busy_model(&view, &style);
        model.experiments =
            i % 3 ? 0 : (unsigned)(rand_r(&seed) & rand_r(&seed) >> 1) % (1U << EXPERIMENT_COUNT);
        if (mode_is_for_frozen_frames(view.mode)) {
            model.frozen = busy_frozen_frame(rand_r(&seed) % INSPECTOR_COUNT, i % 2);
            model.profile = profile;
            model.profile_cursor = 1;
        }
        follow(&view, &model);
        for (int turns = rand_r(&seed) % 12; turns > 0; turns--) {
            turn(&view, MOVE_NEXT, 0);
        }
        int reach = i < 1450 ? 500 : 3000;
        int width = 480 + (i < 100 ? 0 : rand_r(&seed) % reach);
        int height = 272 + (i < 100 ? 0 : rand_r(&seed) % reach);
        build(&screen, &model, i % 11 ? width : height, i % 11 ? height : width);
    }
    profile_destroy(profile);
    screen_finish(&screen);
}

TEST(the_usual_dashboard_has_all_its_panels_from_800_by_600) {
    static const int sizes[][2] = {{800, 600}, {1024, 600}, {1280, 720}, {1080, 1920}};
    struct screen screen = {0};
    struct view view = view_default(MODE_DASHBOARD, usual_panels());
    struct hud_style style = {.opacity = 1};
    struct hud_model model = busy_model(&view, &style);
    model.hitches = NULL;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_int_equal(build(&screen, &model, sizes[i][0], sizes[i][1]).part_count, 0);
        assert_int_equal(screen.list.regions.count, 9);
    }
    screen_finish(&screen);
}

static const struct board {
    int width;
    int height;
    int finger;
} boards[] = {{480, 272, 36}, {800, 480, 44}, {480, 800, 44}, {640, 480, 44}, {272, 480, 36}};

TEST(the_usual_pages_leave_most_of_a_small_screen_to_the_app) {
    struct screen screen = {0};
    struct view view = view_default(MODE_DASHBOARD, usual_panels());
    struct hud_style style = {.opacity = 1};
    struct hud_model model = busy_model(&view, &style);
    model.hitches = NULL;
    model.device_loads = NULL;
    model.renderer = model.api = "Mali-G52";
    model.keyboard = KEYBOARD_WITH_APP;
    for (const struct board *board = boards; board < boards + COUNT_OF(boards); board++) {
        for (int page = 1; page <= pages_find_open(&view).count; page++) {
            turn(&view, MOVE_TO, page);
            build(&screen, &model, board->width, board->height);
            int covered = 0;
            ARRAY_FOR_EACH (region, &screen.list.regions) {
                covered += region->width * region->height;
            }
            /* The header, the page's number, one panel and the hint. */
            assert_int_equal(screen.list.regions.count, 4);
            assert_in_range(covered, 1, board->width * board->height / 2);
        }
    }
    screen_finish(&screen);
}

static void assert_hotspots_can_be_hit(const struct screen *screen, int least_side) {
    struct rect surface = {0, 0, screen->list.width, screen->list.height};
    ARRAY_FOR_EACH (spot, &screen->hotspots) {
        struct rect shown = rect_intersection(spot->area, surface);
        assert_memory_equal(&shown, &spot->area, sizeof shown);
        if (MIN_OF(shown.width, shown.height) < least_side ||
            (spot->kind < HOTSPOT_INSPECTOR &&
             hotspot_at(&screen->hotspots, shown.x + shown.width / 2, shown.y + shown.height / 2,
                        ~0U) != spot)) {
            fail_msg("a hotspot of %dx%d is too small or covered, in: %s", shown.width,
                     shown.height, text_string(&screen->words));
        }
    }
}

static void assert_words_are_whole(const struct screen *screen) {
    const char *words = text_string(&screen->words);
    bool is_whole = !strstr(words, "no room");
    for (const char *cut = words; (cut = strchr(cut + 1, '~'));) {
        is_whole &= !strchr("0123456789", cut[-1]);
    }
    if (!is_whole) {
        fail_msg("something is missing from %dx%d: %s", screen->list.width, screen->list.height,
                 words);
    }
}

typedef void page_visitor(const struct screen *screen, void *data);

/* Turns through every part of every page, as a person would, and checks that each is whole. */
static void leaf_through(struct screen *screen, struct view *view, const struct hud_model *model,
                         struct board board, page_visitor *visit, void *data) {
    struct open_page open;
    follow(view, model);
    turn(view, MOVE_TO, 1);
    do {
        pages_note_look(view, build(screen, model, board.width, board.height));
        read_words(screen);
        assert_words_are_whole(screen);
        assert_hotspots_can_be_hit(screen, view->uses_touch ? board.finger : 1);
        visit(screen, data);
        turn(view, MOVE_NEXT, 0);
        open = pages_find_open(view);
    } while (open.number > 1 || open.part > 0);
}

static void assert_page_is_there(const struct screen *screen, void *view) {
    static const char *const words[PAGE_NONE + 1] = {
        [PAGE_DIAGNOSIS] = "diagnosis",
        [PAGE_MEMORY] = "memory",
        [PAGE_SCOPES] = "scopes",
        [PAGE_CALLS] = "GL calls",
        [PAGE_BATCHES] = "batch sizes",
        [PAGE_TIMING] = "hitch",
        [PAGE_GRAPH] = "max",
        [PAGE_DRAWS] = "max",
        [PAGE_UNITS] = "unit loads",
        [PAGE_HISTOGRAM] = "frames by ms",
        [PAGE_RESOURCES] = "FBO",
        [PAGE_INFO] = "elapsed",
        [PAGE_CONSOLE] = "clear each frame",
        [PAGE_EVENTS] = " 11900 ",
        [PAGE_INSPECTOR] = "warnings",
        [PAGE_RANKING] = "draw 1 ",
        [PAGE_UNIT_BARS] = "estimated frame bucket",
        [PAGE_WHAT_IF] = "what if",
        [PAGE_TOTALS] = "targets",
        [PAGE_SUMMARY] = "whole frame",
        [PAGE_NONE] = "1% low",
    };
    struct open_page open = pages_find_open(view);
    if (open.page == PAGE_PICTURE) {
        assert_in_range(screen->list.backdrop.height,
                        MIN_OF(screen->list.width, screen->list.height) / 4, screen->list.height);
    } else if (open.part == 0 && words[open.page] &&
               !strstr(text_string(&screen->words), words[open.page])) {
        fail_msg("'%s' is not in: %s", words[open.page], text_string(&screen->words));
    }
}

TEST(each_page_of_each_screen_is_whole_on_a_small_surface) {
    struct screen screen = {0};
    struct profile *profile = busy_profile();
    struct hud_style style = {.opacity = 1, .graphs = {{2, {COUNTER_DRAWS, COUNTER_TRIANGLES}}}};
    for (size_t i = 0; i < COUNT_OF(boards) * 8; i++) {
        for (int variant = 0; variant < MODE_HIDDEN + INSPECTOR_COUNT; variant++) {
            enum mode mode = variant < MODE_HIDDEN ? variant : MODE_DEBUGGER;
            bool has_help = i % 4 == 3;
            struct view view = view_default(mode, PANEL_BIT(PANEL_HELP + has_help) - 1);
            struct hud_model model = busy_model(&view, &style);
            view.uses_touch = i / 4 % 2;
            if (i % 4 == 1) {
                model.experiments = (1U << EXPERIMENT_COUNT) - 1;
                model.condition = (struct hud_condition){"frame_ms > 33", 1.5};
                model.notice = "The screenshot is saved as vhud-1.png.";
            } else if (i % 4 == 2) {
                model.task = (struct hud_task){"waiting for the app's next frame", 0.5};
            }
            if (mode_is_for_frozen_frames(mode)) {
                model.frozen = busy_frozen_frame(MAX_OF(variant - MODE_HIDDEN, 0), variant % 2);
                model.profile = profile;
                model.profile_cursor = 1;
            }
            leaf_through(&screen, &view, &model, boards[i / 8], assert_page_is_there, &view);
        }
    }
    profile_destroy(profile);
    screen_finish(&screen);
}

static void gather_words(const struct screen *screen, void *all) {
    text_append(all, "%s ", text_string(&screen->words));
}

TEST(a_long_page_loses_no_word_between_its_parts) {
    static const enum panel panels[] = {PANEL_DIAGNOSIS, PANEL_MEMORY, PANEL_UNITS, PANEL_BATCHES};
    struct screen screen = {0};
    struct hud_style style = {.opacity = 1};
    for (size_t i = 0; i < COUNT_OF(panels); i++) {
        struct view view =
            view_default(MODE_DASHBOARD, PANEL_BIT(panels[i]) | PANEL_BIT(PANEL_INFO));
        struct hud_model model = busy_model(&view, &style);
        struct text parts = {0};
        view.uses_touch = true;
        model.notice = "This takes some of the room.";
        assert_true(build(&screen, &model, boards[0].width, boards[0].height).part_count > 1);
        leaf_through(&screen, &view, &model, boards[0], gather_words, &parts);
        view = view_default(MODE_DASHBOARD, PANEL_BIT(panels[i]));
        model.keyboard = KEYBOARD_HELD;
        view.uses_touch = true;
        build(&screen, &model, 1280, 720);
        read_words(&screen);
        char *rest = screen.words.data;
        for (const char *word; (word = strsep(&rest, " "));) {
            if (!strstr(text_string(&parts), word)) {
                fail_msg("'%s' is in no part of: %s", word, text_string(&parts));
            }
        }
        text_finish(&parts);
    }
    screen_finish(&screen);
}

/* Two keys may run the same commands. */
static void note_actions(const struct screen *screen, void *data) {
    bool *is_reached = data;
    ARRAY_FOR_EACH (spot, &screen->hotspots) {
        bool is_chosen = spot->command.id == COMMAND_PAGE && spot->command.choice == PAGE_CHOOSE;
        const struct binding *binding = is_chosen ? &bindings[spot->command.number] : spot->binding;
        for (size_t i = 0; binding && i < binding_count; i++) {
            is_reached[i] |= strcmp(bindings[i].commands, binding->commands) == 0;
        }
    }
}

TEST(a_finger_reaches_every_action_through_the_bar_and_the_menu) {
    static const struct board sizes[] = {
        {480, 272, 36}, {800, 480, 44}, {272, 480, 36}, {1920, 1080, 44}};
    static const enum mode modes[] = {MODE_CONSOLE, MODE_DEBUGGER};
    struct screen screen = {0};
    struct hud_style style = {.opacity = 1};
    for (size_t size = 0; size < COUNT_OF(sizes); size++) {
        bool is_reached[BINDINGS_MAX_ACTIONS] = {0};
        for (size_t i = 0; i < COUNT_OF(modes); i++) {
            struct view view = view_default(modes[i], usual_panels() | PANEL_BIT(PANEL_HELP));
            struct hud_model model = busy_model(&view, &style);
            model.frozen = modes[i] == MODE_DEBUGGER ? busy_frozen_frame(INSPECTOR_DRAW, 0) : NULL;
            view.uses_touch = true;
            leaf_through(&screen, &view, &model, sizes[size], note_actions, is_reached);
        }
        for (size_t i = 0; i < binding_count; i++) {
            if (!is_reached[i]) {
                fail_msg("no button runs %s at %dx%d", bindings[i].name, sizes[size].width,
                         sizes[size].height);
            }
        }
    }
    screen_finish(&screen);
}

TEST(the_menu_says_what_is_on_and_a_task_can_be_cancelled) {
    struct screen screen = {0};
    struct hud_style style = {.opacity = 1};
    struct view view =
        view_default(MODE_DASHBOARD, PANEL_BIT(PANEL_MEMORY) | PANEL_BIT(PANEL_HELP));
    struct hud_model model = busy_model(&view, &style);
    view.uses_touch = true;
    model.experiments = EXPERIMENT_BIT(EXPERIMENT_WIREFRAME);
    build(&screen, &model, 800, 480);
    read_words(&screen);
    assert_non_null(strstr(text_string(&screen.words), "unit loads off memory on"));
    assert_non_null(strstr(text_string(&screen.words), "wireframe on overdraw off"));
    model.task = (struct hud_task){"diagnosing"};
    model.shows_task_alone = true;
    build(&screen, &model, 800, 480);
    read_words(&screen);
    assert_string_equal(text_string(&screen.words), " Cancel Done diagnosing");
    assert_int_equal(screen.hotspots.items[0].command.id, COMMAND_CANCEL);
    screen_finish(&screen);
}

static void assert_has_words(struct screen *screen, const char *words) {
    read_words(screen);
    if (!strstr(text_string(&screen->words), words)) {
        fail_msg("'%s' is not in: %s", words, text_string(&screen->words));
    }
}

TEST(the_hints_name_a_finger_wherever_there_may_be_no_keyboard) {
    static const struct {
        int width;
        bool uses_touch;
        bool offers_touch;
        enum keyboard_state keyboard;
        const char *words;
    } cases[] = {
        {1280, false, true, KEYBOARD_WITH_APP, " F9 controls or hold the top left corner"},
        {272, false, true, KEYBOARD_WITH_APP, " hold top left corner for controls"},
        {1280, true, true, KEYBOARD_WITH_APP, " hold top left corner for controls"},
        {272, false, true, KEYBOARD_HELD, " tap for buttons Esc back to app"},
    };
    struct screen screen = {0};
    struct hud_style style = {.opacity = 1};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct view view = view_default(MODE_DASHBOARD, 0);
        struct hud_model model = busy_model(&view, &style);
        view.uses_touch = cases[i].uses_touch;
        view.offers_touch = cases[i].offers_touch;
        model.keyboard = cases[i].keyboard;
        build(&screen, &model, cases[i].width, 600);
        assert_has_words(&screen, cases[i].words);
    }
    screen_finish(&screen);
}

TEST(advice_names_the_button_or_the_key_as_it_is_bound) {
    struct key_settings keys = {0};
    keys.actions[binding_named("profile") - bindings].keysym = 'x';
    keys.actions[binding_named("profile") - bindings].serial = 1;
    bindings_apply(&keys);
    assert_string_equal(binding_advice("freeze", true).text, "tap Freeze");
    assert_string_equal(binding_advice("what-if", true).text, "tap Menu and then 'what if'");
    assert_string_equal(binding_advice("profile", false).text, "press X");
    assert_string_equal(binding_advice("texture", false).text, "use 'texture next'");
}

TEST(a_screen_with_no_pages_has_no_box_for_their_number_and_says_what_to_tap) {
    struct screen screen = {0};
    struct hud_style style = {.opacity = 1};
    struct view view = view_default(MODE_PROFILER, PANEL_BIT(PANEL_INFO));
    struct hud_model model = busy_model(&view, &style);
    view.uses_touch = true;
    build(&screen, &model, 800, 480);
    assert_has_words(&screen, "by time: tap Menu and then 'profile'.");
    /* The bar, the header and that advice. */
    assert_int_equal(screen.list.regions.count, 3);
    screen_finish(&screen);
}
