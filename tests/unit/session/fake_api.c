#include "tests/unit/session/fake_api.h"

#include "inject/api/experiment_mask.h"
#include "inject/launch/handover.h"
#include "inject/session/parts/lock.h"
#include "inject/session/parts/process.h"

#include <stdlib.h>

struct fake_api fake;
struct surface fake_surfaces[2];

static void note(const char *name, bool needs_lock) {
    assert_int_equal(session_is_locked(), needs_lock);
    text_append(&fake.calls, "%s ", name);
}

static void open_frame(struct captured_frame *frame) {
    (void)frame;
    note("open", true);
}

static void close_frame(struct captured_frame *frame) {
    (void)frame;
    note("close", true);
}

static void step(struct captured_frame *frame, struct step_request request, struct step *step) {
    (void)frame;
    (void)request;
    assert_true(pixels_allocate(&step->pixels, FAKE_WIDTH, FAKE_HEIGHT, PIXEL_RGBA8));
}

static void find_warnings(struct captured_frame *frame, struct warnings *warnings) {
    (void)frame;
    (void)warnings;
}

static struct captured_frame *capture(void) {
    static const struct frame_ops ops = {
        .open = open_frame,
        .close = close_frame,
        .step = step,
        .find_warnings = find_warnings,
    };
    static struct frame_target target = {"window", .attachments = 1, FAKE_WIDTH, FAKE_HEIGHT};
    static struct frame_event events[FAKE_DRAWS];
    static size_t draws[FAKE_DRAWS];
    for (size_t i = 0; i < FAKE_DRAWS; i++) {
        events[i] = (struct frame_event){FRAME_EVENT_DRAW, "draw", "", "", "", i + 1, 10};
        draws[i] = i;
    }
    struct captured_frame *frame = malloc(sizeof *frame);
    assert_non_null(frame);
    *frame = (struct captured_frame){
        &ops,
        {.events = {events, FAKE_DRAWS}, .targets = {&target, 1}, .draws = {draws, FAKE_DRAWS}}};
    struct frame_caveats *caveats = &frame->summary.caveats;
    text_format(caveats->left_out, sizeof caveats->left_out, "%s",
                fake.left_out ? fake.left_out : "");
    caveats->left_out_draws = fake.extra_draws;
    fake.captures_alive++;
    return frame;
}

static void release_capture(struct captured_frame *frame) {
    note("release_capture", true);
    fake.captures_alive--;
    free(frame);
}

static enum gpu_timing gpu_timing(enum timer_kind timer) {
    (void)timer;
    return fake.gpu_timing;
}

static void begin_frame(struct surface *surface, const struct frame_plan *plan) {
    (void)surface;
    note("begin_frame", true);
    fake.plan = *plan;
    fake.captures_planned += plan->captures;
}

static bool change_capture(const struct frame_plan *plan) {
    note("change_capture", true);
    fake.plan.captures = plan->captures;
    fake.captures_planned += plan->captures;
    return plan->captures;
}

static void end_drawing(struct surface *surface) {
    (void)surface;
    note("end_drawing", false);
}

/* A frame takes the GPU 10 ns for each unit of its serial, which is shorter than any frame. */
static void report_gpu_time(const struct report_request *request, struct frame_report *report) {
    static struct gpu_scopes scopes;
    uint64_t serial = request->serial - fake.gpu_latency;
    scopes = (struct gpu_scopes){GPU_BY_QUERIES, serial, .frame_ms = (double)serial / 1e5};
    report->gpu_times[0] = &scopes;
    report->gpu_time_count =
        fake.plan.gpu_method == GPU_BY_QUERIES && request->serial > fake.gpu_latency;
}

static void collect(struct surface *surface, const struct report_request *request,
                    struct frame_report *report) {
    (void)surface;
    note("collect", true);
    report->experiments = experiment_mask_effective();
    report->knows_persistence = true;
    report->tally.counts[TALLY_DRAWS] = FAKE_DRAWS + fake.extra_draws;
    report->tally.counts[TALLY_TRIANGLES] = UINT64_C(10) * FAKE_DRAWS;
    report_gpu_time(request, report);
    report->capture.outcome = CAPTURE_PENDING;
    if (fake.plan.captures && fake.refusal) {
        report->capture.outcome = CAPTURE_REFUSED;
        error_format(&report->capture.refusal, "%s", fake.refusal);
    } else if (fake.plan.captures) {
        report->capture.outcome = CAPTURE_DONE;
        report->capture.frame = capture();
    }
}

static void discard_counts(void) {
    note("discard_counts", false);
}

static double wait_idle(void) {
    return 0;
}

static void identify(struct device_identity *identity) {
    *identity = (struct device_identity){"Fake GPU", "Fake driver", "Fake 1.0"};
}

static size_t count_shader_edits(void) {
    return 0;
}

static void stop(void) {
    note("stop", true);
}

static void abandon_frame(struct surface *surface) {
    (void)surface;
    note("abandon_frame", false);
}

static const struct api_ops api_ops = {
    .name = "Fake",
    .experiments = (EXPERIMENT_BIT(EXPERIMENT_COUNT) - 1) & ~EXPERIMENT_BIT(EXPERIMENT_WIREFRAME),
    .gpu_timing = gpu_timing,
    .begin_frame = begin_frame,
    .end_drawing = end_drawing,
    .collect = collect,
    .discard_counts = discard_counts,
    .change_capture = change_capture,
    .release_capture = release_capture,
    .wait_idle = wait_idle,
    .identify = identify,
    .count_shader_edits = count_shader_edits,
    .stop = stop,
    .abandon_frame = abandon_frame,
};

static void update(struct surface *surface, int64_t max_age_ns) {
    (void)max_age_ns;
    surface->width = FAKE_WIDTH;
    surface->height = FAKE_HEIGHT;
}

static bool can_draw_hud(const struct surface *surface) {
    (void)surface;
    return true;
}

static void draw_hud(struct surface *surface, const struct hud_layer *hud) {
    note("draw_hud", true);
    assert_int_equal(hud->list->width, surface->width);
    assert_null(hud->backdrop);
    fake.huds_drawn++;
}

static bool present_frozen(struct surface *surface, const struct hud_layer *hud) {
    note("present_frozen", true);
    if (fake.while_frozen) {
        fake.while_frozen();
    }
    assert_int_equal(hud->backdrop->width, surface->width);
    return true;
}

static void set_frozen(struct surface *surface, bool is_frozen) {
    (void)surface;
    note(is_frozen ? "freeze" : "resume", true);
}

static int swap_interval(struct surface *surface) {
    (void)surface;
    return 0;
}

static void set_vsync_off(struct surface *surface, bool is_off) {
    (void)surface;
    fake.vsync_is_off = is_off;
}

static void end_present(struct surface *surface, bool has_succeeded) {
    (void)surface;
    assert_int_equal(has_succeeded, !fake.fails_to_present);
    note("end_present", false);
}

static bool keep_frame(struct surface *surface) {
    (void)surface;
    fake.frames_kept++;
    return true;
}

static bool read_kept_frame(struct surface *surface, struct image *image) {
    return image_allocate(image, surface->width, surface->height);
}

static void do_nothing(struct surface *surface) {
    (void)surface;
}

static const struct surface_ops surface_ops = {
    .keep_frame = keep_frame,
    .stop_keeping = do_nothing,
    .read_kept_frame = read_kept_frame,
    .leave_window = do_nothing,
    .update = update,
    .can_draw_hud = can_draw_hud,
    .draw_hud = draw_hud,
    .present_frozen = present_frozen,
    .set_frozen = set_frozen,
    .swap_interval = swap_interval,
    .set_vsync_off = set_vsync_off,
    .end_present = end_present,
};

void fake_start_with(const char *const *options) {
    if (process_has_started()) {
        fail_msg("each of these tests needs a process of its own; name one");
    }
    static char *const no_input[] = {"--set", "input=none"};
    struct options parsed;
    struct error error;
    if (!options_parse(&parsed, (char *const *)options, ".", &error) ||
        !handover_send(&parsed, no_input, COUNT_OF(no_input), (char *const *)options, &error)) {
        fail_msg("%s", error.text);
    }
    options_finish(&parsed);
    for (size_t i = 0; i < COUNT_OF(fake_surfaces); i++) {
        fake_surfaces[i].api = &api_ops;
        fake_surfaces[i].ops = &surface_ops;
        identify(&fake_surfaces[i].device);
    }
    session_start(&api_ops);
}

static bool driver_present(void *unused) {
    (void)unused;
    note("PRESENT", false);
    return !fake.fails_to_present;
}

bool fake_present_on(struct surface *surface) {
    return session_present(surface, driver_present, NULL);
}

void fake_present(int frames) {
    for (int i = 0; i < frames; i++) {
        assert_true(fake_present_on(&fake_surfaces[0]));
    }
}

struct request *fake_post(const char *commands) {
    struct error error;
    struct request *request = request_parse(commands, ".", true, &error);
    if (!request) {
        fail_msg("%s", error.text);
    }
    request_post(request);
    return request;
}

const char *fake_answer(const struct request *request, size_t index) {
    const struct answer *answer = &request->answers[index];
    return answer->is_given ? text_string(&answer->line) : NULL;
}
