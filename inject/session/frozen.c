#include "inject/session/frozen.h"

#include "frame_debugger/gl/probe/outline.h"
#include "frame_debugger/picture.h"
#include "profiler/gl/experiments/flat_colors.h"
#include "profiler/gl/experiments/override.h"
#include "profiler/gl/experiments/picture.h"

void frozen_enter(struct frozen *frozen, const struct captured *captured) {
    *frozen = (struct frozen){
        .captured = captured,
        .selected = captured->frame->base.summary.draws.count,
        .viewer = {.selector = {FRAME_MAIN_ATTACHMENT}, .highlights = true, .zoom = 1},
        .image_revision = frozen->image_revision,
    };
    frame_begin_guards(captured->frame);
    replay_verify(captured->frame, override_visitor(&captured->experiments));
}

void frozen_leave(struct frozen *frozen) {
    replay_hand_back(frozen->captured->frame, override_visitor(&frozen->captured->experiments));
    frame_end_guards(frozen->captured->frame);
    step_finish(&frozen->step);
    warnings_finish(&frozen->warnings);
    image_finish(&frozen->image);
    frozen->captured = NULL;
}

const struct frame_summary *frozen_summary(const struct frozen *frozen) {
    return &frozen->captured->frame->base.summary;
}

static bool serves(const struct frozen_key *taken, const struct frozen_key *wanted) {
    const struct image_selector *had = &taken->request.selector;
    const struct image_selector *selector = &wanted->request.selector;
    return taken->experiments == wanted->experiments && taken->edits == wanted->edits &&
           taken->request.draw_number == wanted->request.draw_number &&
           taken->request.wants_mesh >= wanted->request.wants_mesh &&
           taken->request.wants_outline >= wanted->request.wants_outline &&
           had->attachment == selector->attachment && had->texture == selector->texture &&
           had->level == selector->level && had->layer == selector->layer;
}

static bool shows_outline(const struct frozen *frozen, enum mode mode) {
    return frozen->viewer.highlights && mode_is_for_frozen_frames(mode);
}

static void add_warnings_of_draw(struct frozen *frozen) {
    if (frozen->has_step && frozen->has_warnings && frozen->taken.request.draw_number) {
        warnings_describe(&frozen->warnings, frozen->taken.request.draw_number,
                          &frozen->step.view.inspectors[INSPECTOR_DRAW]);
    }
}

static void describe_colors(struct frozen *frozen) {
    picture_describe(&frozen->legend);
    bool has_layers = (frozen->taken.experiments & EXPERIMENT_BIT(EXPERIMENT_OVERDRAW)) &&
                      !frozen->legend.uncolored;
    frozen->legend.overdraw =
        has_layers ? flat_colors_count_layers(&frozen->step.pixels) : (struct overdraw){UNKNOWN};
}

void frozen_update_step(struct frozen *frozen, enum mode mode) {
    const struct viewer *viewer = &frozen->viewer;
    struct frozen_key wanted = {
        {frozen->selected, viewer->selector, shows_outline(frozen, mode),
         viewer->inspector == INSPECTOR_ASSEMBLY},
        capture_live_experiments,
        gl_edits_revision(),
    };
    if (frozen->has_step && serves(&frozen->taken, &wanted)) {
        return;
    }
    frozen->taken = wanted;
    frozen->has_step = true;
    step_take(&frozen->step, frozen->captured->frame, wanted.request,
              override_visitor(&frozen->taken.experiments));
    add_warnings_of_draw(frozen);
    describe_colors(frozen);
    image_finish(&frozen->image);
    frozen->image_revision++;
}

/* Thin lines would be lost where the picture is shown at a fraction of its size. */
static int outline_thickness(const struct frozen *frozen, int surface_width) {
    int shown_width = surface_width * frozen->viewer.zoom;
    return 1 + (shown_width ? frozen->step.pixels.width * 3 / 2 / shown_width : 0);
}

bool frozen_update_image(struct frozen *frozen, enum mode mode, int surface_width) {
    frozen_update_step(frozen, mode);
    const struct pixels *pixels = &frozen->step.pixels;
    int thickness = shows_outline(frozen, mode) ? outline_thickness(frozen, surface_width) : 0;
    bool is_made = frozen->image.pixels && frozen->image_channel == frozen->viewer.channel &&
                   frozen->image_thickness == thickness;
    if (!is_made && pixels->data && picture_make(&frozen->image, pixels, frozen->viewer.channel)) {
        outline_paint(&frozen->image, &frozen->step.outline, thickness);
        frozen->image_channel = frozen->viewer.channel;
        frozen->image_thickness = thickness;
        frozen->image_revision++;
    }
    return frozen->image.pixels != NULL;
}

void frozen_find_warnings(struct frozen *frozen) {
    /* No rule looks at pixels. */
    static const unsigned without_pixels = EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT);
    if (!frozen->has_warnings) {
        frozen->has_warnings = true;
        warnings_find(&frozen->warnings, frozen->captured->frame,
                      override_visitor(&without_pixels));
        warnings_describe(&frozen->warnings, 0, &frozen->step.view.inspectors[INSPECTOR_WARNINGS]);
        add_warnings_of_draw(frozen);
    }
}

bool frozen_read_target(const struct frozen *frozen, struct image *image, struct error *error) {
    const struct frame *frame = frozen->captured->frame;
    unsigned experiment_mask = capture_live_experiments;
    struct frame_image target;
    struct pixels pixels = {0};
    replay_rewind(frame);
    replay_play(frame, frozen->selected, override_visitor(&experiment_mask));
    bool is_read =
        replay_find_image(frame, frozen->selected, FRAME_MAIN_ATTACHMENT, &target, error) &&
        replay_read_image(frame, &target, &pixels, error) &&
        (picture_make(image, &pixels, CHANNEL_RGB) || FAIL(error, "out of memory"));
    pixels_finish(&pixels);
    return is_read;
}

struct hud_readout frozen_read_out(const struct frozen *frozen, int x, int y) {
    const struct pixels *pixels = &frozen->step.pixels;
    if (!pixels->data || x < 0 || x >= pixels->width || y < 0 || y >= pixels->height) {
        return (struct hud_readout){0};
    }
    struct pixel_value value =
        pixels_value(pixels, (size_t)(pixels->height - 1 - y) * pixels->width + x);
    struct hud_readout readout = {true, x, y, .swatch = picture_color_of(&value)};
    picture_format_value(&value, readout.value, sizeof readout.value);
    text_format_more(readout.value, sizeof readout.value, "%s",
                     pixels->is_rounded ? " (as 8 bits)" : "");
    return readout;
}
