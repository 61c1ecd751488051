#include "frame_debugger/gl/probe/layer_mask.h"

#include "gl/context.h"
#include "gl/copy/image_copy.h"
#include "gl/formats.h"
#include "gl/own_objects.h"

static bool compares(GLenum function, GLint incoming, GLint stored) {
    /* From GL_NEVER on, the enums have a bit each for less, equal and greater. */
    unsigned outcome = incoming < stored ? 1 : incoming == stored ? 2 : 4;
    return (function - GL_NEVER) & outcome;
}

/* A face for which no value fails passes in the chosen layer too, so it needs no masking. */
static GLint failing_stencil(void) {
    static const GLenum queries[2][3] = {
        {GL_STENCIL_FUNC, GL_STENCIL_REF, GL_STENCIL_VALUE_MASK},
        {GL_STENCIL_BACK_FUNC, GL_STENCIL_BACK_REF, GL_STENCIL_BACK_VALUE_MASK},
    };
    int failures[UINT8_MAX + 1] = {0};
    GLint best = 0;
    for (size_t face = 0; face < COUNT_OF(queries); face++) {
        GLenum function = (GLenum)gl_get_integer(queries[face][0]);
        GLint reference = gl_get_integer(queries[face][1]);
        GLint bits = gl_get_integer(queries[face][2]) & UINT8_MAX;
        for (GLint value = 0; value <= UINT8_MAX; value++) {
            failures[value] += !compares(function, reference & bits, value & bits);
            best = failures[value] > failures[best] ? value : best;
        }
    }
    return best;
}

static GLfloat failing_depth(void) {
    GLint function = gl_get_integer(GL_DEPTH_FUNC);
    return function == GL_GREATER || function == GL_GEQUAL ? 1 : 0;
}

/* Whole, since a scissored clear writes past the last view on llvmpipe, and misses layers on zink.
 */
static void clear(GLfloat depth, GLint stencil) {
    state_set limits = {0};
    state_capture(&state_of_context, STATE_LIMITS, 0, &limits);
    gl_Disable(GL_SCISSOR_TEST);
    gl_DepthMask(true);
    gl_StencilMask(~0U);
    gl_ClearBufferfi(GL_DEPTH_STENCIL, 0, depth, stencil);
    state_put_back(&limits);
}

static bool attach(const struct attachment *depth, const struct attachment *stencil) {
    attachment_write(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth);
    attachment_write(GL_DRAW_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, stencil);
    return gl_CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

/* With neither test in effect, the stencil test is free to do the masking. */
static bool mask_by_stencil(struct layer_mask *mask, const struct frame_image *like, GLint layer) {
    const struct gl_format *format = gl_format_find(GL_DEPTH24_STENCIL8);
    struct gl_level level = like->level;
    level.internal_format = format->internal_format;
    level.format = format->format;
    level.type = format->type;
    const struct attachment none = {0};
    mask->stencil = image_create_layers(&like->attachment, &level);
    struct attachment chosen = attachment_at_layer(&mask->stencil, layer);
    if (!attach(&none, &mask->stencil)) {
        return false;
    }
    clear(0, 0);
    attach(&none, &chosen);
    clear(0, 1);
    if (!state_capture(&state_of_context, STATE_NAMED, 0, &mask->app_state)) {
        return false;
    }
    gl_Enable(GL_STENCIL_TEST);
    gl_StencilFunc(GL_EQUAL, 1, 1);
    return attach(&none, &mask->stencil);
}

static bool copy_layer(const struct frame_image *from, const struct attachment *to, GLint layer) {
    struct frame_image source = frame_image_at_layer(from, frame_image_layers(from).first + layer);
    struct attachment destination = attachment_at_layer(to, layer);
    source.level.target = to->object.target;
    source.level.depth = 1;
    struct transfer transfer;
    transfer_begin(&transfer);
    bool is_copied = image_copy(&transfer, &source.attachment, &destination, &source.level);
    transfer_end(&transfer);
    return is_copied;
}

/* Either image may be NULL, and both may be the same texture. */
static bool mask_by_values(struct layer_mask *mask, const struct frame_image *depth,
                           const struct frame_image *stencil, GLint layer) {
    bool is_shared = depth && stencil && attachment_equal(&depth->attachment, &stencil->attachment);
    if (depth) {
        mask->depth = image_create_layers(&depth->attachment, &depth->level);
    }
    if (stencil && !is_shared) {
        mask->stencil = image_create_layers(&stencil->attachment, &stencil->level);
    }
    if (!attach(&mask->depth, is_shared ? &mask->depth : &mask->stencil)) {
        return false;
    }
    clear(failing_depth(), failing_stencil());
    if (gl_current->quirks.reorders_uploads) {
        gl_Flush();
    }
    return (!depth || copy_layer(depth, &mask->depth, layer)) &&
           (!stencil || is_shared || copy_layer(stencil, &mask->stencil, layer));
}

static const struct frame_image *find_image(const struct frame_attachments *target, GLenum point) {
    for (size_t i = 0; i < target->count; i++) {
        if (target->images[i].point == point) {
            return &target->images[i];
        }
    }
    return NULL;
}

bool layer_mask_begin(struct layer_mask *mask, const struct frame_attachments *target,
                      GLint layer) {
    const struct frame_image *depth = find_image(target, GL_DEPTH_ATTACHMENT);
    const struct frame_image *stencil = find_image(target, GL_STENCIL_ATTACHMENT);
    bool is_flipped = attachment_is_flipped();
    *mask = (struct layer_mask){.framebuffer =
                                    gl_own_create(GL_OBJECT_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER)};
    mask->app_target = gl_object_bind(mask->framebuffer);
    /* Implicit samples would not last from one layer's clear to the draw. */
    if (!mask->framebuffer.name || target->images[0].attachment.samples) {
        return false;
    }
    attachment_set_flipped(is_flipped);
    if ((depth && gl_IsEnabled(GL_DEPTH_TEST)) || (stencil && gl_IsEnabled(GL_STENCIL_TEST))) {
        return mask_by_values(mask, depth, stencil, layer);
    }
    return mask_by_stencil(mask, &target->images[0], layer);
}

void layer_mask_end(struct layer_mask *mask) {
    state_put_back(&mask->app_state);
    if (mask->framebuffer.name) {
        attachment_set_flipped(false);
    }
    gl_object_bind(mask->app_target);
    gl_own_delete(mask->framebuffer);
    gl_object_delete(mask->depth.object);
    gl_object_delete(mask->stencil.object);
}
