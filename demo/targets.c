#include "demo/targets.h"

#include "demo/debug.h"
#include "demo/textures.h"

#include <err.h>
#include <stdlib.h>

// lit.frag spaces its taps by this size.
enum {
    SHADOW_MAP_SIZE = 1024
};

// Leaves the framebuffer and its texture bound.
static struct target target_create(const char *label, GLenum attachment, GLenum format, int width,
                                   int height) {
    struct target target = {.width = width, .height = height};
    target.texture = texture_create(label, format, 1, width, height);
    texture_clamp();
    glGenFramebuffers(1, &target.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    debug_label(GL_FRAMEBUFFER, target.framebuffer, label);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, target.texture, 0);
    return target;
}

static void target_check(const struct target *target) {
    const GLenum status = glCheckFramebufferStatus(GL_FRAMEBUFFER);
    if (status != GL_FRAMEBUFFER_COMPLETE) {
        errx(EXIT_FAILURE, "cannot render to a %dx%d target (framebuffer status 0x%x)",
             target->width, target->height, status);
    }
}

struct target target_create_shadow_map(void) {
    const struct target target = target_create(
        "Shadow map", GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, SHADOW_MAP_SIZE, SHADOW_MAP_SIZE);
    texture_set_filters(GL_LINEAR, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glDrawBuffers(1, (const GLenum[]){GL_NONE});
    glReadBuffer(GL_NONE);
    target_check(&target);
    return target;
}

struct target target_create_scene(int width, int height) {
    struct target target = target_create("Scene", GL_COLOR_ATTACHMENT0, GL_RGBA8, width, height);
    texture_set_filters(GL_NEAREST, GL_NEAREST);
    glGenRenderbuffers(1, &target.depth_buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, target.depth_buffer);
    debug_label(GL_RENDERBUFFER, target.depth_buffer, "Scene depth");
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                              target.depth_buffer);
    target_check(&target);
    return target;
}

void target_destroy(const struct target *target) {
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteRenderbuffers(1, &target->depth_buffer);
    glDeleteTextures(1, &target->texture);
}

void target_bind(const struct target *target) {
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, target->width, target->height);
}
