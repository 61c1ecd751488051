#include "frame_debugger/gl/probe/outline.h"

#include "base/number.h"
#include "frame_debugger/gl/probe/wireframe.h"
#include "gl/copy/image_copy.h"
#include "gl/copy/pixels.h"
#include "gl/edits.h"
#include "gl/feedback.h"

#include <assert.h>
#include <string.h>

/* Whatever a shader writes, it is not likely to be this. */
static const uint8_t blank[4] = {1, 2, 3, 4};

/* Returns whether it is a wireframe, and not filled. */
static bool draw_wireframe(const struct frame *frame, const struct frame_event *event) {
    const struct gl_draw *draw = &event->draw->draw;
    struct gl_feedback_pause feedback = gl_feedback_pause();
    struct gl_edit_use edit = gl_edit_begin();
    GLuint app_program = 0;
    bool is_flat = gl_program_variant_use_flat(&app_program) == VARIANT_NOT_REFUSED;
    bool is_wireframe = gl_has(GL_FEATURE_DESKTOP) || draw->mode == GL_POINTS;
    gl_LineWidth(1);
    if (gl_has(GL_FEATURE_DESKTOP)) {
        gl_PolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    }
    if (!is_wireframe && wireframe_draw(draw)) {
        is_wireframe = true;
    } else {
        replay_issue(frame, event);
    }
    if (is_flat) {
        gl_UseProgram(app_program);
    }
    gl_edit_end(edit);
    gl_feedback_resume(feedback);
    return is_wireframe;
}

/* Alpha marks the edges. Of a filled draw only the silhouette is kept. */
static void mark_edges(struct image *outline, const uint8_t *drawn, bool is_wireframe) {
    ptrdiff_t row = (ptrdiff_t)outline->width * 4;
    const ptrdiff_t neighbours[] = {-4, 4, -row, row};
    for (int y = 0; y < outline->height; y++) {
        for (int x = 0; x < outline->width; x++) {
            ptrdiff_t at = y * row + (ptrdiff_t)x * 4;
            if (memcmp(drawn + at, blank, sizeof blank) == 0) {
                continue;
            }
            bool is_edge =
                is_wireframe || !x || !y || x == outline->width - 1 || y == outline->height - 1;
            for (size_t i = 0; !is_edge && i < COUNT_OF(neighbours); i++) {
                is_edge = memcmp(drawn + at + neighbours[i], blank, sizeof blank) == 0;
            }
            outline->pixels[at + 3] = is_edge;
        }
    }
}

/* Bound, and with the layers of the draw's target. Named 0 on failure. */
static struct attachment create_canvas(struct transfer *transfer,
                                       const struct frame_image *target) {
    struct gl_level level = {
        GL_TEXTURE_2D, 0,       target->level.width, target->level.height, target->level.depth, 0,
        GL_RGBA,       GL_RGBA, GL_UNSIGNED_BYTE};
    struct attachment canvas = attachment_has_layers(&target->attachment)
                                   ? image_create_layers(&target->attachment, &level)
                                   : image_create_like(&level);
    if (canvas.object.name) {
        transfer_attach(transfer, GL_FRAMEBUFFER, &canvas, GL_COLOR_BUFFER_BIT);
        attachment_write(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, &canvas);
    }
    return canvas;
}

void outline_trace(struct image *outline, const struct frame *frame,
                   const struct frame_event *event, GLint layer) {
    assert(frame->has_guards && event->draw);
    const struct frame_attachments *all = &frame->target_images.items[event->target];
    const struct frame_image *target = &all->images[all->main_image];
    struct gl_level size = {.width = target->level.width, .height = target->level.height};
    state_set app_state = {0};
    state_set unused = {0};
    image_finish(outline);
    bool is_flipped = attachment_is_flipped();
    struct transfer transfer;
    transfer_begin(&transfer);
    struct attachment canvas = create_canvas(&transfer, target);
    if (canvas.object.name && state_capture(&state_of_context, STATE_ALL, 0, &app_state)) {
        state_neutralize(&state_of_context, STATE_DRAWING, &unused);
        gl_ClearColor(blank[0] / 255.0F, blank[1] / 255.0F, blank[2] / 255.0F, blank[3] / 255.0F);
        gl_Clear(GL_COLOR_BUFFER_BIT);
        attachment_set_flipped(is_flipped);
        bool is_wireframe = draw_wireframe(frame, event);
        attachment_set_flipped(false);
        state_restore(&app_state);
        struct layer_range layers = frame_image_layers(target);
        canvas.layer = CLAMP(layer - layers.first, 0, layers.count - 1);
        struct pixels drawn = {0};
        if (transfer_attach(&transfer, GL_FRAMEBUFFER, &canvas, GL_COLOR_BUFFER_BIT) &&
            pixels_read_bound(&drawn, &size, &(struct error){0}) &&
            image_allocate(outline, size.width, size.height)) {
            mark_edges(outline, drawn.data, is_wireframe);
        }
        pixels_finish(&drawn);
    }
    transfer_end(&transfer);
    gl_object_delete(canvas.object);
    ARRAY_FINISH(&app_state);
    ARRAY_FINISH(&unused);
}
