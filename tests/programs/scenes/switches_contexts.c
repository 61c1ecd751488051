/*
 * As a toolkit does: a second context, with no surface, adds to a texture that the window then
 * shows. With TEST_SHARING=image it is shown through an EGLImage.
 */
#include "tests/programs/support/scene.h"

#include <EGL/eglext.h>

static EGLContext second;
static GLuint texture;
static GLuint shown;

static void switch_to(EGLContext context) {
    EGLSurface surface = context == second ? EGL_NO_SURFACE : window_egl_surface(scene_window);
    glFinish();
    eglMakeCurrent(window_egl_display(scene_window), surface, surface, context);
}

static GLuint import(GLuint source) {
    EGLImage image =
        eglCreateImage(window_egl_display(scene_window), window_egl_context(scene_window),
                       EGL_GL_TEXTURE_2D, (EGLClientBuffer)(uintptr_t)source, NULL);
    GLuint imported = paint_new_texture(1, 1, 0);
    SCENE_EXTENSION(glEGLImageTargetTexture2DOES)(GL_TEXTURE_2D, image);
    return imported;
}

static void set_up(void) {
    texture = paint_new_texture(16, 16, 0x000040);
    shown = scene_is_told("TEST_SHARING", "image") ? import(texture) : texture;
    second = eglCreateContext(window_egl_display(scene_window), window_egl_config(scene_window),
                              window_egl_context(scene_window),
                              (EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE});
    switch_to(second);
    paint_bind_square();
    paint_new_framebuffer(texture);
    glViewport(0, 0, 16, 16);
    glBlendFunc(GL_ONE, GL_ONE);
    glEnable(GL_BLEND);
    switch_to(window_egl_context(scene_window));
}

static void draw(int frame) {
    (void)frame;
    paint_clear(0);
    paint_texture((struct area){0, 0, 0.5F, 1}, shown);
    switch_to(second);
    paint_fill(WHOLE_AREA, 0x100000);
    switch_to(window_egl_context(scene_window));
    paint_texture((struct area){0.5F, 0, 0.5F, 1}, shown);
}

const struct scene scene = {set_up, draw};
