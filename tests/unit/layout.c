#include "hud/widgets.h"
#include "tests/unit/durations.h"
#include "tests/unit/unit.h"

#include <stdlib.h>
#include <string.h>

static const char long_name[] = "a name that goes on and on, well past any column that it is given";

static const struct history *busy_history(void) {
    static struct history history;
    struct tally tally = {0};
    for (size_t i = TALLY_DRAWS; i < TALLY_COUNT; i++) {
        tally.counts[i] = i < TALLY_UNKNOWN_VERTICES || i >= TALLY_CALLS ? 12345678 : 0;
    }
    while (history.added < 1200) {
        history_add(&history, &tally, 0);
        for (enum counter_id id = 0; id < BUILTIN_COUNTER_COUNT; id++) {
            sample_set(history_newest(&history), id,
                       counter_get(id)->unit == COUNTER_UNIT_MS ? 0.123 : 987654321);
        }
        history_set_time(&history, BUSY_FRAME(0.456));
    }
    return &history;
}

static struct hud_model busy_model(const struct view *view, const struct hud_style *style) {
    static struct unit_loads unit_loads;
    static struct call_row rows[40];
    static struct call_table calls = {true, {rows, COUNT_OF(rows)}};
    static struct gpu_scopes scopes = {GPU_BY_QUERIES, 30, true, 100, 30};
    static struct hud_memory memory = {LOAD_SOURCE_NVML, COUNT_OF(memory.largest)};
    static struct picture_legend legend = {{31, true}, .left_alone = 1, .program_count = 100};
    static struct message message = {MESSAGE_RESOURCE, 1, 123456789, 1, 123456789,
                                     (char *)long_name};
    static struct message_list messages = {{&message, 1}, 123456789};
    static struct device_loads device = {1, {{LOAD_SOURCE_FDINFO, "vertex-tiler", 100}}};
    static struct verdict verdict = {1234567, .judgement = {100, 100, 100, 100, .peer = COST_APP}};
    for (enum cost cost = 0; cost < COST_COUNT; cost++) {
        verdict.judgement.parts[cost] = (struct estimate){12.34, 12.34};
        verdict.judgement.weights_ms[cost] = 12.34;
        verdict.culprits[cost].ms = 12.34;
        text_format(verdict.culprits[cost].name, sizeof verdict.culprits[0].name, "%s", long_name);
    }
    verdict_put_in_words(&verdict);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        rows[i] = (struct call_row){long_name, 1234567, 0.123};
        scopes.items[i] = (struct gpu_scope){.depth = (int)i % 3, .start_ms = 29, .ms = 0.999};
        text_format(scopes.items[i].name, GPU_SCOPE_NAME_SIZE, "%s", long_name);
        struct hud_object *object = &memory.largest[i % COUNT_OF(memory.largest)];
        *object =
            (struct hud_object){.description = "4096×4096×6 COMPRESSED_RGB8_ETC2", .bytes = 1e9};
        text_format(object->name, sizeof object->name, "%s", long_name);
        text_format(legend.programs[i % LEGEND_PROGRAM_COLORS], sizeof legend.programs[0], "%s",
                    long_name);
    }
    bindings_apply(&(struct key_settings){0});
    return (struct hud_model){view,
                              long_name,
                              long_name,
                              busy_history(),
                              .keyboard = KEYBOARD_HELD,
                              .unit_loads = &unit_loads,
                              .device_loads = &device,
                              .verdict = &verdict,
                              .style = style,
                              .calls = &calls,
                              .scopes = &scopes,
                              .memory = &memory,
                              .limit = {"the GPU (fragment), and the app waiting outside GL", 1},
                              .legend = &legend,
                              .messages = &messages};
}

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

/* Each panel's background, and each letter, must have its middle to itself. */
static void assert_no_overlap(const struct draw_list *list) {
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
                    fail_msg("overlap at %d, %d of %dx%d", x, y, list->width, list->height);
                }
                covered[(size_t)y * list->width + x] |= mark;
            }
        }
    }
    free(covered);
}

/* Returns how many panels there are. */
static size_t check_layout(const struct hud_model *model, struct atlas *atlas, int width,
                           int height) {
    struct draw_list list = {0};
    hotspot_list hotspots = {0};
    int font_size = hud_font_size(width, height, 1);
    if (atlas->font_size != font_size) {
        atlas_finish(atlas);
        assert_true(atlas_init(atlas, FONT_CHOICE_AUTO, "", font_size, &(struct error){0}));
    }
    draw_list_begin(&list, atlas, width, height);
    hud_build(&list, &hotspots, model);
    assert_no_overlap(&list);
    size_t count = list.regions.count;
    ARRAY_FINISH(&hotspots);
    draw_list_finish(&list);
    return count;
}

TEST(nothing_overlaps_at_any_size_with_any_panels) {
    static const enum mode modes[] = {MODE_DASHBOARD, MODE_DASHBOARD, MODE_DASHBOARD, MODE_CONSOLE,
                                      MODE_COMPACT};
    struct atlas atlas = {0};
    unsigned seed = 1;
    for (int i = 0; i < 1500; i++) {
        struct view view = view_default(modes[i % COUNT_OF(modes)], (unsigned)rand_r(&seed));
        struct hud_style style = {i % 4, 1};
        view.panels &= i % 16 ? ~PANEL_BIT(PANEL_HELP) : ~0U;
        style.graphs[0].count = (size_t)rand_r(&seed) % (GRAPH_MAX_COUNTERS + 1);
        for (size_t line = 0; line < GRAPH_MAX_COUNTERS; line++) {
            style.graphs[0].counters[line] =
                (enum counter_id)(rand_r(&seed) % BUILTIN_COUNTER_COUNT);
        }
        struct hud_model model = busy_model(&view, &style);
        model.experiments =
            i % 3 ? 0 : (unsigned)(rand_r(&seed) & rand_r(&seed) >> 1) % (1U << EXPERIMENT_COUNT);
        int reach = i < 1450 ? 500 : 3000;
        check_layout(&model, &atlas, 480 + (i < 100 ? 0 : rand_r(&seed) % reach),
                     272 + (i < 100 ? 0 : rand_r(&seed) % reach));
    }
    atlas_finish(&atlas);
}

TEST(the_usual_dashboard_is_whole_from_640_by_480_and_has_a_graph_in_less) {
    static const int sizes[][3] = {{480, 272, 5}, {640, 480, 9}, {1280, 720, 9}, {1080, 1920, 9}};
    struct atlas atlas = {0};
    struct view view = view_default(MODE_DASHBOARD, 0);
    for (enum panel panel = 0; panel < PANEL_HELP; panel++) {
        view.panels |=
            strstr(VIEW_USUAL_PANELS, choices_name(&panel_choices, panel)) ? PANEL_BIT(panel) : 0;
    }
    struct hud_style style = {.opacity = 1};
    struct hud_model model = busy_model(&view, &style);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_in_range(check_layout(&model, &atlas, sizes[i][0], sizes[i][1]), sizes[i][2], 9);
    }
    atlas_finish(&atlas);
}
