/*
 * Two indexed draws into two colour attachments, with depth and stencil, from textures of each
 * kind. The red of a texel says which layer it is in, and the green which level.
 */
#include "tests/programs/support/scene.h"

#include <stddef.h>

enum {
    SIDE = 64,
    TEXELS = 4,
};

static GLuint program;
static GLuint framebuffer;
static GLuint block;

static const char vertex_shader[] =
    "#version 300 es\n"
    "layout(location = 0) in vec2 position;\n"
    "layout(location = 1) in vec4 shade;\n"
    "layout(std140) uniform Placing { layout(row_major) mat2 turn; vec2 shifts[2]; };\n"
    "uniform int which;\n"
    "out vec4 ink;\n"
    "void main() { gl_Position = vec4(turn * position + shifts[which], 0.5, 1.0); ink = shade; }\n";

static const char fragment_shader[] =
    "#version 300 es\n"
    "precision highp float;\n"
    "uniform samplerCube cube;\n"
    "uniform highp sampler2DArray layers;\n"
    "uniform highp sampler3D volume;\n"
    "uniform sampler2D packed_texels;\n"
    "uniform float weight;\n"
    "in vec4 ink;\n"
    "layout(location = 0) out vec4 color;\n"
    "layout(location = 1) out vec4 wide;\n"
    "void main() {\n"
    "    vec4 sum = texture(cube, ink.xyz) + texture(layers, ink.xyz) + texture(volume, ink.xyz);\n"
    "    color = ink + weight * (sum + texture(packed_texels, ink.xy));\n"
    "    wide = vec4(2.5, -1.0, 0.25, 1.0);\n"
    "}\n";

static void new_texture(GLenum unit, GLenum target, const char *sampler) {
    GLuint texture;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, texture);
    glObjectLabel(GL_TEXTURE, texture, -1, sampler);
    glUniform1i(glGetUniformLocation(program, sampler), (GLint)unit);
}

/* TEST_TEXELS=unrenderable takes a format that can only be sampled. */
static void fill_layers(GLenum target, GLsizei layers) {
    GLenum format = scene_is_told("TEST_TEXELS", "unrenderable") ? GL_RGB9_E5 : GL_RGBA16F;
    if (target == GL_TEXTURE_CUBE_MAP) {
        glTexStorage2D(target, 2, format, TEXELS, TEXELS);
    } else {
        glTexStorage3D(target, 2, format, TEXELS, TEXELS, layers);
    }
    for (int i = 0; i < 2 * layers; i++) {
        int level = i / layers;
        int layer = i % layers;
        size_t size = format == GL_RGB9_E5 ? 3 : 4;
        GLenum order = format == GL_RGB9_E5 ? GL_RGB : GL_RGBA;
        GLfloat texels[TEXELS * TEXELS * 4] = {0};
        for (size_t texel = 0; texel < (size_t)TEXELS * TEXELS; texel++) {
            texels[texel * size] = (GLfloat)layer / 8;
            texels[texel * size + 1] = (GLfloat)level;
            texels[texel * size + 2] = texel == 0;
        }
        GLsizei side = TEXELS >> level;
        if (target == GL_TEXTURE_CUBE_MAP) {
            glTexSubImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer, level, 0, 0, side, side, order,
                            GL_FLOAT, texels);
        } else if (target != GL_TEXTURE_3D || layer < layers >> level) {
            glTexSubImage3D(target, level, 0, 0, layer, side, side, 1, order, GL_FLOAT, texels);
        }
    }
}

static void make_textures(void) {
    static const GLubyte nearly_red[8] = {0xff, 0, 0, 0, 0, 0, 0, 0};
    new_texture(0, GL_TEXTURE_CUBE_MAP, "cube");
    fill_layers(GL_TEXTURE_CUBE_MAP, 6);
    new_texture(1, GL_TEXTURE_2D_ARRAY, "layers");
    fill_layers(GL_TEXTURE_2D_ARRAY, 3);
    new_texture(2, GL_TEXTURE_3D, "volume");
    fill_layers(GL_TEXTURE_3D, 4);
    new_texture(3, GL_TEXTURE_2D, "packed_texels");
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGB8_ETC2, 4, 4, 0, sizeof nearly_red,
                           nearly_red);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

static void attach(GLenum point, GLenum format) {
    GLuint image;
    glGenRenderbuffers(1, &image);
    glBindRenderbuffer(GL_RENDERBUFFER, image);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, scene_is_told("TEST_SAMPLES", "4") ? 4 : 0,
                                     format, SIDE, SIDE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, image);
}

static void set_up(void) {
    static const struct vertex {
        GLfloat position[2];
        GLubyte shade[4];
    } vertices[] = {
        {{0, 0}, {0, 255, 0, 255}}, {{1, 0}, {0, 255, 0, 255}}, {{0, 1}, {0, 255, 0, 51}}};
    static const GLushort indices[] = {9, 2, 0, 1};
    static const GLfloat placing[] = {0.75F,   0,       0, 0, 0.125F, 0.75F,  0, 0,
                                      -0.875F, -0.875F, 0, 0, 0.125F, 0.125F, 0, 0};
    program = paint_program(vertex_shader, fragment_shader);
    glObjectLabel(GL_PROGRAM, program, -1, "inked");
    glUseProgram(program);
    make_textures();
    block = paint_new_buffer(GL_UNIFORM_BUFFER, sizeof placing, placing);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, block);
    paint_new_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    paint_new_buffer(GL_ARRAY_BUFFER, sizeof vertices, vertices);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof vertices[0], NULL);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof vertices[0],
                          (void *)offsetof(struct vertex, shade));
    glEnableVertexAttribArray(1);
    framebuffer = paint_new_framebuffer(0);
    glObjectLabel(GL_FRAMEBUFFER, framebuffer, -1, "G-buffer");
    attach(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    attach(GL_COLOR_ATTACHMENT1, GL_RGBA16F);
    attach(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8);
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
}

static void draw(int frame) {
    (void)frame;
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, SIDE, SIDE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "triangles");
    for (int which = 0; which < 2; which++) {
        glUniform1i(glGetUniformLocation(program, "which"), which);
        glStencilFunc(GL_ALWAYS, 200 + which, 0xff);
        glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, (void *)sizeof(GLushort));
    }
    glPopDebugGroup();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClear(GL_COLOR_BUFFER_BIT);
}

const struct scene scene = {set_up, draw};
