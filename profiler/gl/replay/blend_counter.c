#include "profiler/gl/replay/blend_counter.h"

#include "base/log.h"
#include "base/number.h"
#include "gl/copy/image_copy.h"
#include "gl/formats.h"
#include "gl/state/state.h"
#include "profiler/gl/experiments/override.h"

#include <assert.h>

static void attach_depth(struct blend_counter *counter, const struct frame_attachments *all) {
    for (size_t i = 0; i < all->count; i++) {
        const struct frame_image *image = &all->images[i];
        if (attachment_aspect(image->point) == GL_COLOR_BUFFER_BIT) {
            continue;
        }
        bool is_attachable = image->attachment.object.name && !image->level.samples;
        if (!is_attachable && !counter->own_depth.object.name) {
            struct gl_level level = {GL_RENDERBUFFER,
                                     0,
                                     image->level.width,
                                     image->level.height,
                                     1,
                                     0,
                                     image->level.internal_format};
            counter->own_depth = image_create_like(&level);
        }
        attachment_write(GL_FRAMEBUFFER, image->point,
                         is_attachable ? &image->attachment : &counter->own_depth);
    }
}

static void set_up(struct blend_counter *counter, const struct frame_attachments *all) {
    const struct frame_image *shown = &all->images[all->main_image];
    counter->binding = shown->binding;
    /* An image of one layer cannot stand in for several. */
    if (attachment_has_layers(&shown->attachment)) {
        return;
    }
    struct transfer transfer;
    transfer_begin(&transfer);
    counter->color = scratch_create_bound(&transfer, &shown->level);
    if (scratch_exists(&counter->color)) {
        struct attachment color = scratch_image(&counter->color);
        gl_GenFramebuffers(1, &counter->framebuffer);
        gl_BindFramebuffer(GL_FRAMEBUFFER, counter->framebuffer);
        attachment_write(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, &color);
        attach_depth(counter, all);
        if (gl_guard_failed() ||
            gl_CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
            log_debug(LOG_DRIVER, "it refused a framebuffer for counting a target's pixels");
            gl_DeleteFramebuffers(1, &counter->framebuffer);
            counter->framebuffer = 0;
        }
    }
    transfer_end(&transfer);
}

/* A pixel that has reached 255 may have been shaded more often than that. */
static double sum_channel(const struct pixels *pixels, size_t channel) {
    const uint8_t *bytes = pixels->data;
    uint64_t sum = 0;
    bool is_saturated = false;
    for (size_t i = channel; i < pixels_count(pixels) * BLEND_COUNTER_CHANNELS;
         i += BLEND_COUNTER_CHANNELS) {
        sum += bytes[i];
        is_saturated |= bytes[i] == UINT8_MAX;
    }
    return is_saturated ? UNKNOWN : (double)sum;
}

static void read_pending(struct blend_counter *counter) {
    if (counter->pending_count == 0) {
        return;
    }
    struct pixels pixels = {0};
    scratch_read(&counter->color, &pixels);
    bool is_read = pixels.data && pixels.format == PIXEL_RGBA8;
    for (size_t i = 0; is_read && i < counter->pending_count; i++) {
        *counter->pending[i] = sum_channel(&pixels, i);
    }
    pixels_finish(&pixels);
    counter->pending_count = 0;
}

static struct gl_object bind_counter(const struct blend_counter *counter) {
    return gl_object_bind(
        (struct gl_object){GL_OBJECT_FRAMEBUFFER, counter->framebuffer, GL_DRAW_FRAMEBUFFER});
}

static void clear_color(void) {
    GLfloat app_color[4] = {0};
    gl_GetFloatv(GL_COLOR_CLEAR_VALUE, app_color);
    bool is_scissored = gl_IsEnabled(GL_SCISSOR_TEST);
    gl_Disable(GL_SCISSOR_TEST);
    gl_ColorMask(true, true, true, true);
    gl_ClearColor(0, 0, 0, 0);
    gl_Clear(GL_COLOR_BUFFER_BIT);
    gl_ClearColor(app_color[0], app_color[1], app_color[2], app_color[3]);
    gl_set_enabled(GL_SCISSOR_TEST, is_scissored);
}

/* The flat shader writes colours of 1/2 and an alpha of about 1, so each fragment adds 1/255. */
static void blend_ones(size_t channel) {
    const GLfloat two_steps = 2.0F / UINT8_MAX;
    gl_ColorMask(channel == 0, channel == 1, channel == 2, channel == 3);
    gl_Enable(GL_BLEND);
    gl_BlendEquation(GL_FUNC_ADD);
    gl_BlendColor(two_steps, two_steps, two_steps, two_steps / 2);
    gl_BlendFunc(GL_CONSTANT_COLOR, GL_ONE);
    gl_Disable(GL_DITHER);
    gl_Disable(GL_SAMPLE_ALPHA_TO_COVERAGE);
}

/* Draws to the bound counter. False, with nothing drawn, if the draw cannot have a flat shader. */
static bool count_draw(struct blend_counter *counter, const struct frame *frame,
                       const struct frame_event *event, struct counted_draw draw) {
    struct override override;
    override_begin_event(&override, EXPERIMENT_BIT(EXPERIMENT_FLAT_SHADER), event);
    if (override.altered.is_flat) {
        if (counter->pending_count == 0) {
            clear_color();
        }
        blend_ones(counter->pending_count);
        counter->pending[counter->pending_count++] = draw.pixels;
        if (draw.may_discard) {
            gl_DepthMask(false);
            gl_StencilMask(0);
        }
        replay_issue(frame, event);
    }
    override_end(&override);
    return override.altered.is_flat;
}

/* Later draws may depend on what the event writes. */
static void replay_uncounted(struct blend_counter *counter, const struct frame *frame,
                             const struct frame_event *event) {
    bool is_diverted = counter->framebuffer && counter->own_depth.object.name;
    struct gl_object app_target = {0};
    if (is_diverted) {
        read_pending(counter);
        app_target = bind_counter(counter);
        counter->own_depth_is_defined |= !event->draw;
    }
    override_replay(0, frame, event);
    if (is_diverted) {
        gl_object_bind(app_target);
    }
}

void blend_counter_replay(struct blend_counter *counter, const struct frame *frame,
                          const struct frame_event *event, struct counted_draw draw) {
    assert(gl_guard_is_active());
    const struct frame_attachments *all = &frame->target_images.items[event->target];
    if (!counter->binding && all->count > 0) {
        set_up(counter, all);
    }
    if (draw.pixels && state_is_enabled(GL_RASTERIZER_DISCARD)) {
        *draw.pixels = 0;
        draw.pixels = NULL;
    }
    bool is_tested = gl_IsEnabled(GL_DEPTH_TEST) || gl_IsEnabled(GL_STENCIL_TEST);
    bool has_own_depth = counter->own_depth.object.name;
    bool is_counted = draw.pixels && counter->framebuffer &&
                      !(is_tested && has_own_depth && !counter->own_depth_is_defined);
    if (is_counted) {
        state_set app_state = {0};
        state_capture(&state_of_context, STATE_LIMITS | STATE_NAMED, 0, &app_state);
        struct gl_object app_target = bind_counter(counter);
        is_counted = count_draw(counter, frame, event, draw);
        gl_object_bind(app_target);
        state_put_back(&app_state);
    }
    /* A counted draw that has written depth or stencil is not repeated, since that would change
     * them. */
    if (!is_counted || draw.may_discard || (!is_tested && !has_own_depth)) {
        replay_uncounted(counter, frame, event);
    }
    if (counter->pending_count == BLEND_COUNTER_CHANNELS) {
        read_pending(counter);
    }
}

void blend_counter_finish(struct blend_counter *counter) {
    if (counter->binding && frame_make_current(counter->binding)) {
        read_pending(counter);
        gl_DeleteFramebuffers(1, &counter->framebuffer);
        scratch_delete(&counter->color);
        gl_object_delete(counter->own_depth.object);
    }
}
