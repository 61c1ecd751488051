#include "inject/gl/frame_ops.h"

#include "base/number.h"
#include "frame_debugger/gl/inspect/file.h"
#include "frame_debugger/gl/inspect/step.h"
#include "frame_debugger/gl/inspect/warnings.h"
#include "frame_debugger/gl/probe/pixel_history.h"
#include "frame_debugger/gl/shaders.h"
#include "profiler/gl/experiments/override.h"
#include "profiler/gl/experiments/picture.h"

static void open_frame(struct captured_frame *base) {
    frame_begin_guards(gl_frame_of(base));
    replay_verify(gl_frame_of(base), override_visitor(&base->experiments));
}

static void close_frame(struct captured_frame *base) {
    replay_restore_final_state(gl_frame_of(base), override_visitor(&base->experiments));
    frame_end_guards(gl_frame_of(base));
}

static void destroy(struct captured_frame *base) {
    frame_destroy(gl_frame_of(base));
}

static void take_step(struct captured_frame *base, struct step_request request, struct step *step) {
    step_take(step, gl_frame_of(base), request, override_visitor(&request.experiments));
    picture_describe(&step->legend);
    bool has_layers = (request.experiments & EXPERIMENT_BIT(EXPERIMENT_OVERDRAW)) &&
                      !step->legend.uncolored.count;
    step->legend.overdraw =
        has_layers ? legend_count_layers(&step->pixels) : (struct overdraw){UNKNOWN};
}

static bool read_target(struct captured_frame *base, size_t draw_number, int layer,
                        unsigned experiment_mask, struct pixels *pixels, struct error *error) {
    const struct frame *frame = gl_frame_of(base);
    struct frame_image target;
    replay_rewind(frame);
    replay_play(frame, draw_number, override_visitor(&experiment_mask));
    if (!replay_find_image(frame, draw_number, FRAME_MAIN_ATTACHMENT, &target, error)) {
        return false;
    }
    target = frame_image_at_layer(&target, layer);
    return replay_read_image(frame, &target, pixels, error);
}

static void find_warnings(struct captured_frame *base, struct warnings *warnings) {
    /* No rule looks at pixels, so the replay need not shade any. */
    const unsigned without_pixels = EXPERIMENT_BIT(EXPERIMENT_NULL_VIEWPORT);
    warnings_find(warnings, gl_frame_of(base), override_visitor(&without_pixels));
}

static bool trace_pixel(struct captured_frame *base, struct pixel_history *history,
                        struct error *error) {
    const unsigned no_experiments = 0;
    return pixel_history_trace(history, gl_frame_of(base), override_visitor(&no_experiments),
                               error);
}

static void write_draw(struct captured_frame *base, size_t draw_number,
                       const struct draw_view *view, struct json *json) {
    inspect_write_draw(json, gl_frame_of(base), draw_number, view,
                       override_visitor(&base->experiments));
}

static bool read_shaders(struct captured_frame *base, struct draw_shaders *shaders,
                         struct error *error) {
    return shaders_read(gl_frame_of(base), shaders, error);
}

static bool edit_shaders(struct captured_frame *base, size_t draw_number,
                         const struct shader_sources *sources, struct error *error) {
    return shaders_edit(gl_frame_of(base), draw_number, sources, error);
}

const struct frame_ops gl_frame_ops = {
    .open = open_frame,
    .close = close_frame,
    .destroy = destroy,
    .step = take_step,
    .read_target = read_target,
    .find_warnings = find_warnings,
    .trace_pixel = trace_pixel,
    .write_draw = write_draw,
    .read_shaders = read_shaders,
    .edit_shaders = edit_shaders,
};
