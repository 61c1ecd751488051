/* When the debugger replays, and what it keeps, on a fake API that counts its calls. */
#include "frame_debugger/debugger.h"
#include "tests/unit/unit.h"

enum {
    DRAWS = 3,
    SIDE = 4,
};

struct fake_frame {
    struct captured_frame base;
    bool is_open;
    int steps;
    int warning_searches;
};

static void fake_open(struct captured_frame *frame) {
    ((struct fake_frame *)frame)->is_open = true;
}

static void fake_close(struct captured_frame *frame) {
    ((struct fake_frame *)frame)->is_open = false;
}

/* The first pixel's red is the draw's number. */
static void fake_step(struct captured_frame *frame, struct step_request request,
                      struct step *step) {
    ((struct fake_frame *)frame)->steps++;
    assert_true(pixels_allocate(&step->pixels, SIDE, SIDE, PIXEL_RGBA8));
    *(uint8_t *)step->pixels.data = (uint8_t)request.draw_number;
}

static void fake_find_warnings(struct captured_frame *frame, struct warnings *warnings) {
    ((struct fake_frame *)frame)->warning_searches++;
    warnings_add(warnings, (struct mistake){"rule", "the same mistake", 1});
    warnings_add(warnings, (struct mistake){"rule", "the same mistake", 2});
    warnings_add(warnings, (struct mistake){"rule", "another mistake", 3});
}

static const struct frame_ops fake_ops = {
    .open = fake_open,
    .close = fake_close,
    .step = fake_step,
    .find_warnings = fake_find_warnings,
};

static struct frame_event fake_event;
static size_t fake_draws[DRAWS];

#define FAKE_FRAME                                                                                 \
    {                                                                                              \
        .base = {                                                                                  \
            .ops = &fake_ops,                                                                      \
            .summary = {.events = {&fake_event, 1}, .draws = {fake_draws, DRAWS}}                  \
        }                                                                                          \
    }

static const struct debugger_display plain = {0};

static int drawn_number(const struct debugger *debugger) {
    return (int)pixels_value(&debugger_step(debugger)->pixels, 0).components[0];
}

TEST(the_debugger_replays_only_when_the_step_would_differ) {
    struct fake_frame frame = FAKE_FRAME;
    struct debugger *debugger = debugger_open(&frame.base);
    assert_true(frame.is_open);
    debugger_update_step(debugger, (struct debugger_display){.shows_outline = true});
    debugger_update_step(debugger, plain);
    assert_int_equal(frame.steps, 1);
    assert_int_equal(drawn_number(debugger), DRAWS);

    debugger_select(debugger, 1);
    debugger_update_step(debugger, plain);
    assert_int_equal(frame.steps, 2);
    assert_int_equal(drawn_number(debugger), 1);

    debugger_note_shader_edit(debugger);
    debugger_update_step(debugger, plain);
    assert_int_equal(frame.steps, 3);
    debugger_update_step(debugger, (struct debugger_display){.experiments = 1});
    assert_int_equal(frame.steps, 4);
    debugger_close(debugger);
    assert_false(frame.is_open);
}

TEST(another_channel_or_frame_gives_a_new_image_revision) {
    struct fake_frame frame = FAKE_FRAME;
    struct debugger *debugger = debugger_open(&frame.base);
    assert_true(debugger_update_image(debugger, plain, 0));
    uint64_t first = debugger_image_revision(debugger);
    debugger_update_image(debugger, plain, 0);
    assert_int_equal(debugger_image_revision(debugger), first);

    debugger_viewer(debugger)->channel = CHANNEL_RED;
    debugger_update_image(debugger, plain, 0);
    uint64_t second = debugger_image_revision(debugger);
    assert_true(second > first);
    assert_int_equal(frame.steps, 1);
    debugger_close(debugger);

    debugger = debugger_open(&frame.base);
    debugger_update_image(debugger, plain, 0);
    assert_true(debugger_image_revision(debugger) > second);
    debugger_close(debugger);
}

TEST(warnings_are_found_once_and_merged_by_their_text) {
    struct fake_frame frame = FAKE_FRAME;
    struct debugger *debugger = debugger_open(&frame.base);
    assert_false(debugger_has_found_warnings(debugger));
    debugger_find_warnings(debugger);
    debugger_find_warnings(debugger);
    assert_int_equal(frame.warning_searches, 1);
    assert_int_equal(debugger_warning_count(debugger), 2);
    debugger_close(debugger);
}

TEST(a_draws_name_is_short_enough_for_a_list) {
    static const char *const cases[][2] = {
        {"draw_fog", "draw_fog"},
        {"Mesh::draw", "Mesh::draw"},
        {"game::gfx::Mesh<a::B, c::D>::draw", "Mesh<a::B, c::D>::draw"},
        {"(anonymous namespace)::Sky::operator()", "Sky::operator()"},
        {NULL, "libgame-1.2+0x47"},
    };
    code_address address = code_address_make(modules_add("/lib/libgame-1.2.so.3", "1"), 0x47);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct origin origin = {.site = {address, {cases[i][0]}}};
        assert_string_equal(origin_name(&origin).text, cases[i][1]);
    }
}
