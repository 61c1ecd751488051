/* Five red stripes: from a 2D, a cube, a 3D and an array texture, and from one of integers. */
#include "tests/programs/support/scene.h"

#include <stdio.h>

static const struct {
    GLenum target;
    GLenum format;
    const char *sampler;
    const char *lookup;
} kinds[] = {
    {GL_TEXTURE_2D, GL_RGBA8, "sampler2D", "texture(texels, vec2(0.1))"},
    {GL_TEXTURE_CUBE_MAP, GL_RGBA8, "samplerCube", "texture(texels, vec3(1.0, 0.1, 0.1))"},
    {GL_TEXTURE_3D, GL_RGBA8, "sampler3D", "texture(texels, vec3(0.1))"},
    {GL_TEXTURE_2D_ARRAY, GL_RGBA8, "sampler2DArray", "texture(texels, vec3(0.1))"},
    {GL_TEXTURE_2D, GL_RGBA8UI, "usampler2D", "vec4(texture(texels, vec2(0.1))) / 255.0"},
};
static GLuint programs[COUNT_OF(kinds)];

static void upload(GLenum target, GLenum format) {
    static const GLubyte red[] = {255, 0, 0, 255};
    GLenum layout = format == GL_RGBA8 ? GL_RGBA : GL_RGBA_INTEGER;
    if (target == GL_TEXTURE_CUBE_MAP) {
        for (GLenum face = 0; face < 6; face++) {
            glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, format, 1, 1, 0, layout,
                         GL_UNSIGNED_BYTE, red);
        }
    } else if (target == GL_TEXTURE_2D) {
        glTexImage2D(target, 0, format, 1, 1, 0, layout, GL_UNSIGNED_BYTE, red);
    } else {
        glTexImage3D(target, 0, format, 1, 1, 1, 0, layout, GL_UNSIGNED_BYTE, red);
    }
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

static void set_up(void) {
    static const char vertex[] =
        "#version 300 es\n"
        "in vec2 corner; uniform vec4 area;\n"
        "void main() { gl_Position = vec4((area.xy + corner * area.zw) * 2.0 - 1.0, 0.0, 1.0); }";
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        char fragment[300];
        snprintf(fragment, sizeof fragment,
                 "#version 300 es\n"
                 "precision highp float; uniform highp %s texels; out vec4 color;\n"
                 "void main() { color = %s; }",
                 kinds[i].sampler, kinds[i].lookup);
        programs[i] = paint_program(vertex, fragment);
        glUseProgram(programs[i]);
        glUniform1i(glGetUniformLocation(programs[i], "texels"), i);
        GLuint texture;
        glGenTextures(1, &texture);
        glActiveTexture(GL_TEXTURE0 + i);
        glBindTexture(kinds[i].target, texture);
        upload(kinds[i].target, kinds[i].format);
    }
}

static void draw(int frame) {
    (void)frame;
    paint_clear(0x000080);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        paint_quad(programs[i], (struct area){i / 5.0F, 0, 0.2F, 1});
    }
}

const struct scene scene = {set_up, draw};
