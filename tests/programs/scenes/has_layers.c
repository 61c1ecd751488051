/*
 * On blue, four quarters: red; red under see-through green; a large texture made small; and two
 * texels, black and white, stretched. TEST_POST=yes draws them offscreen and copies that, inverted,
 * to the window. TEST_SAMPLER=yes filters with a sampler object.
 */
#include "tests/programs/support/scene.h"

#include <stdio.h>

static GLuint glass;
static GLuint inverting;
static GLuint large;
static GLuint stripes;
static GLuint picture;
static GLuint framebuffer;
static GLuint sampler;
static GLuint cache;
static GLuint cache_framebuffer;

static void set_up(void) {
    glass = paint_program(NULL, "void main() { gl_FragColor = vec4(0.0, 1.0, 0.0, 0.5); }");
    inverting = paint_program(NULL,
                              "uniform sampler2D texels; varying vec2 place;\n"
                              "void main() { gl_FragColor = 1.0 - texture2D(texels, place); }");
    large = paint_new_texture(256, 256, 0x808080);
    stripes = paint_new_texture(2, 1, 0);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 1, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &(GLuint){~0U});
    if (scene_is_told("TEST_SAMPLER", "yes")) {
        glGenSamplers(1, &sampler);
        glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glBindSampler(0, sampler);
    } else {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    }
    cache = paint_new_texture(4, 4, 0x123456);
    cache_framebuffer = paint_new_framebuffer(cache);
    if (scene_is_told("TEST_POST", "yes")) {
        picture = paint_new_texture(scene_width, scene_height, 0);
        framebuffer = paint_new_framebuffer(picture);
    }
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
}

static void print_state(void) {
    static const GLenum queries[] = {
        GL_BLEND,           GL_BLEND_SRC_RGB,      GL_BLEND_DST_ALPHA,
        GL_CURRENT_PROGRAM, GL_TEXTURE_BINDING_2D, GL_ELEMENT_ARRAY_BUFFER_BINDING};
    GLint values[4] = {0};
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        glGetIntegerv(queries[i], values);
        printf("%x ", values[0]);
    }
    glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, &values[0]);
    if (sampler) {
        glGetSamplerParameteriv(sampler, GL_TEXTURE_MAG_FILTER, &values[1]);
        glGetIntegerv(GL_SAMPLER_BINDING, &values[2]);
    }
    printf("%x %x %x error %x\n", values[0], values[1], values[2], glGetError());
}

/* What the app adds to a target that it keeps, as to a cache of glyphs, must never be spoilt. */
static void keep_cache(int frame) {
    GLubyte texels[2][4];
    glBindFramebuffer(GL_FRAMEBUFFER, cache_framebuffer);
    glViewport(0, 0, 1, 4);
    paint_fill(WHOLE_AREA, (unsigned)frame);
    glReadPixels(0, 0, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    printf("cache %d %d\n", texels[0][2], texels[1][2]);
    glViewport(0, 0, scene_width, scene_height);
}

static void draw(int frame) {
    keep_cache(frame);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    paint_clear(0x0000ff);
    paint_fill((struct area){0, 0, 1, 0.5F}, 0xff0000);
    glEnable(GL_BLEND);
    paint_quad(glass, (struct area){0.5F, 0, 0.5F, 0.5F});
    print_state();
    glDisable(GL_BLEND);
    paint_texture((struct area){0, 0.5F, 0.5F, 0.5F}, large);
    paint_texture((struct area){0.5F, 0.5F, 0.5F, 0.5F}, stripes);
    print_state();
    if (framebuffer) {
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glBindTexture(GL_TEXTURE_2D, picture);
        paint_quad(inverting, WHOLE_AREA);
    }
}

const struct scene scene = {set_up, draw};
