#include "gl/copy/transfer.h"

#include "gl/context.h"
#include "gl/guard.h"
#include "gl/own_objects.h"

#include <assert.h>

/* What is read from the window is later drawn back to it. */
static void read_where_window_draws(struct transfer *transfer) {
    if (!gl_has(GL_FEATURE_ES3) && !gl_has(GL_FEATURE_DESKTOP)) {
        return;
    }
    GLenum drawn = (GLenum)gl_get_integer(GL_DRAW_BUFFER0);
    transfer->app_read_buffer = (GLenum)gl_get_integer(GL_READ_BUFFER);
    transfer->has_set_read_buffer = drawn != GL_NONE && drawn != transfer->app_read_buffer;
    if (transfer->has_set_read_buffer) {
        gl_ReadBuffer(drawn);
    }
}

void transfer_begin(struct transfer *transfer) {
    assert(gl_guard_is_active());
    /* Read first: on GLES 2, binding for drawing binds for reading too. */
    static const struct gl_object cleared[COUNT_OF(transfer->app_bindings)] = {
        {GL_OBJECT_FRAMEBUFFER, 0, GL_READ_FRAMEBUFFER},
        {GL_OBJECT_FRAMEBUFFER, 0, GL_DRAW_FRAMEBUFFER},
        {GL_OBJECT_BUFFER, 0, GL_PIXEL_PACK_BUFFER},
        {GL_OBJECT_BUFFER, 0, GL_PIXEL_UNPACK_BUFFER},
    };
    *transfer = (struct transfer){0};
    state_neutralize(&state_of_context, STATE_TRANSFER, &transfer->app_state);
    for (size_t i = 0; i < COUNT_OF(cleared); i++) {
        transfer->app_bindings[i] = gl_object_bind(cleared[i]);
    }
    read_where_window_draws(transfer);
    gl_guard_failed();
}

void transfer_end(struct transfer *transfer) {
    for (size_t i = 0; i < COUNT_OF(transfer->framebuffers); i++) {
        gl_own_delete((struct gl_object){GL_OBJECT_FRAMEBUFFER, transfer->framebuffers[i],
                                         GL_DRAW_FRAMEBUFFER});
    }
    if (transfer->has_set_read_buffer) {
        gl_object_bind((struct gl_object){GL_OBJECT_FRAMEBUFFER, 0, GL_READ_FRAMEBUFFER});
        gl_ReadBuffer(transfer->app_read_buffer);
    }
    for (size_t i = 0; i < COUNT_OF(transfer->app_bindings); i++) {
        gl_object_bind(transfer->app_bindings[i]);
    }
    state_put_back(&transfer->app_state);
}

bool transfer_attach(struct transfer *transfer, GLenum binding, const struct attachment *image,
                     GLbitfield aspects) {
    static const struct {
        GLbitfield aspect;
        GLenum point;
    } points[] = {
        {GL_COLOR_BUFFER_BIT, GL_COLOR_ATTACHMENT0},
        {GL_DEPTH_BUFFER_BIT, GL_DEPTH_ATTACHMENT},
        {GL_STENCIL_BUFFER_BIT, GL_STENCIL_ATTACHMENT},
    };
    if (!image->object.name) {
        gl_BindFramebuffer(binding, 0);
        return true;
    }
    GLuint *framebuffer = &transfer->framebuffers[binding == GL_DRAW_FRAMEBUFFER];
    if (!*framebuffer) {
        *framebuffer = gl_own_create(GL_OBJECT_FRAMEBUFFER, binding).name;
    }
    gl_BindFramebuffer(binding, *framebuffer);
    struct attachment one_layer = *image;
    one_layer.is_layered = false;
    one_layer.views = 0;
    one_layer.samples = 0;
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        bool wanted = aspects & points[i].aspect;
        attachment_write(binding, points[i].point, wanted ? &one_layer : &(struct attachment){0});
    }
    return gl_CheckFramebufferStatus(binding) == GL_FRAMEBUFFER_COMPLETE;
}
