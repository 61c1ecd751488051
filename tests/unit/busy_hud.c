#include "tests/unit/busy_hud.h"

#include "profiler/hitch/list.h"
#include "tests/unit/durations.h"
#include "tests/unit/unit.h"

enum {
    DRAW_COUNT = 12000,
    ROW_COUNT = 40,
};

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

struct hud_model busy_model(const struct view *view, const struct hud_style *style) {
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
    static struct hitch_list hitches = {
        .sentence =
            "Frame 1,234,567 took 123 ms. Of that, 100 ms went to compiling shaders, in a function with a long name.",
        .source = long_name};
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
            (struct hud_object){.description = "4096×4096×6 COMPRESSED_RGB_ETC", .bytes = 1e9};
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
                              .hitches = &hitches,
                              .calls = &calls,
                              .scopes = &scopes,
                              .memory = &memory,
                              .limit = {"the GPU (fragment), and the app waiting outside GL", 1},
                              .legend = &legend,
                              .messages = &messages};
}

static const struct frame_summary *busy_summary(void) {
    static struct frame_event events[DRAW_COUNT];
    static size_t draws[DRAW_COUNT];
    static struct frame_target target = {
        .attachments = 1 | 1 << FRAME_DEPTH_ATTACHMENT, 4096, 4096};
    static struct frame_summary summary = {
        1234567,
        "gles",
        {events, DRAW_COUNT},
        {&target, 1},
        {draws, DRAW_COUNT},
        .differing_pixels = 1234567,
        .caveats = {
            "3 draws of another thread, because it used a command that cannot be captured"}};
    text_format(target.name, sizeof target.name, "%s", long_name);
    for (size_t i = 0; i < DRAW_COUNT; i++) {
        draws[i] = i;
        events[i] = (struct frame_event){FRAME_EVENT_DRAW,
                                         "glDrawElements",
                                         long_name,
                                         long_name,
                                         i % 3 ? long_name : "",
                                         i + 1,
                                         123456};
    }
    return &summary;
}

const struct hud_frozen *busy_frozen_frame(enum inspector inspector, size_t texture) {
    static struct inspector_row rows[ROW_COUNT];
    static struct viewer viewer = {.zoom = 1};
    static struct draw_view view = {.texture_count = 5, .level_count = 13, .last_layer = 11};
    static struct hud_frozen frozen = {
        .selected = DRAW_COUNT - 100, &viewer, &view, .warning_count = 1, 4096, 4096};
    frozen.summary = frozen.summary ? frozen.summary : busy_summary();
    viewer.inspector = inspector;
    view.selector.texture = texture;
    view.inspectors[inspector] = (struct inspector_rows){{rows, ROW_COUNT}, .change_count = 1};
    text_format(view.title, sizeof view.title, "shadows");
    for (size_t i = 0; i < ROW_COUNT; i++) {
        rows[i] = (struct inspector_row){i % (INSPECTOR_ROW_ENTRY + 1), "label",
                                         i % 2 ? long_name : "short", .draw_number = i};
        text_format(view.textures[i % view.texture_count].name, FRAME_NAME_SIZE, "%s", long_name);
    }
    return &frozen;
}

struct profile *busy_profile(void) {
    const size_t label_count = 20;
    struct profile *profile = profile_create(1234567, DRAW_COUNT);
    for (size_t i = 0; i < LABEL_KIND_COUNT * label_count; i++) {
        struct profile_label *label = profile_add_label(profile, i / label_count);
        text_format(label->name, sizeof label->name, "%s", long_name);
        text_format(label->innermost, sizeof label->innermost, "%s", long_name);
        label->area = 1000;
        for (size_t draw = i % label_count; draw < DRAW_COUNT; draw += label_count) {
            profile->draws[draw].labels[label->kind] = label;
            profile->draws[draw].cost =
                (struct profile_cost){0.123, {0.01, 0.02, 0.03, 0.04}, 12, 1};
        }
    }
    profile->frame_ms = 1476;
    assert_true(profile_rank(profile, STATE_CRITERIA));
    profile->what_if = (struct profile_what_if){profile->draws[0].bucket, {123, 122, 100, 90, 150}};
    return profile;
}
