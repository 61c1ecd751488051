#include "tests/programs/support/paint.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char paint_vertex_shader[] =
    "attribute vec2 corner;\n"
    "uniform vec4 area;\n"
    "varying vec2 place;\n"
    "void main() {\n"
    "    vec2 at = area.xy + corner * area.zw;\n"
    "    gl_Position = vec4(at.x * 2.0 - 1.0, 1.0 - at.y * 2.0, 0.0, 1.0);\n"
    "    place = vec2(corner.x, 1.0 - corner.y);\n"
    "}\n";

static _Thread_local GLuint square;
static _Thread_local GLuint flat;
static _Thread_local GLuint textured;

void paint_attach(GLuint program, GLenum stage, const char *source) {
    const char *parts[] = {source[0] == '#' ? "" : "#version 100\nprecision highp float;\n",
                           source};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, COUNT_OF(parts), parts, NULL);
    glCompileShader(shader);
    GLint is_compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    if (!is_compiled) {
        char log[1000];
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        errx(1, "%s", log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint paint_link(GLuint program) {
    glBindAttribLocation(program, 0, "corner");
    glLinkProgram(program);
    GLint is_linked;
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (!is_linked) {
        char log[1000];
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        errx(1, "%s", log);
    }
    return program;
}

GLuint paint_program(const char *vertex, const char *fragment) {
    GLuint program = glCreateProgram();
    paint_attach(program, GL_VERTEX_SHADER, vertex ? vertex : paint_vertex_shader);
    paint_attach(program, GL_FRAGMENT_SHADER,
                 fragment ? fragment
                          : "uniform vec3 ink; void main() { gl_FragColor = vec4(ink, 1.0); }");
    return paint_link(program);
}

GLuint paint_costly_program(int turns) {
    char source[256];
    snprintf(source, sizeof source,
             "varying vec2 place;\n"
             "void main() {\n"
             "    vec2 p = place;\n"
             "    for (int i = 0; i < %d; i++) { p = sin(p.yx * 2.7 + p); }\n"
             "    gl_FragColor = vec4(p, 0.0, 1.0);\n"
             "}",
             turns);
    return paint_program(NULL, source);
}

void paint_bind_square(void) {
    glBindBuffer(GL_ARRAY_BUFFER, square);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

void paint_set_up(void) {
    /* Past the square, vertices for draws that are only there to be counted. */
    static const GLfloat corners[4096][2] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}};
    square = paint_new_buffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    paint_bind_square();
    flat = paint_program(NULL, NULL);
    textured = paint_program(NULL,
                             "uniform sampler2D texels; varying vec2 place;\n"
                             "void main() { gl_FragColor = texture2D(texels, place); }");
}

static GLfloat channel(unsigned rgb, int index) {
    return (GLfloat)(rgb >> (16 - 8 * index) & 0xff) / 255;
}

static void use(GLuint program, struct area area) {
    glUseProgram(program);
    glUniform4f(glGetUniformLocation(program, "area"), area.x, area.y, area.width, area.height);
}

void paint_use_flat(struct area area, unsigned rgb) {
    use(flat, area);
    glUniform3f(glGetUniformLocation(flat, "ink"), channel(rgb, 0), channel(rgb, 1),
                channel(rgb, 2));
}

void paint_quad(GLuint program, struct area area) {
    use(program, area);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void paint_fill(struct area area, unsigned rgb) {
    paint_use_flat(area, rgb);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void paint_texture(struct area area, GLuint texture) {
    glBindTexture(GL_TEXTURE_2D, texture);
    paint_quad(textured, area);
}

void paint_clear(unsigned rgb) {
    glClearColor(channel(rgb, 0), channel(rgb, 1), channel(rgb, 2), 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

GLuint paint_new_texture(int width, int height, unsigned rgb) {
    const GLubyte texel[4] = {rgb >> 16, rgb >> 8, rgb, 255};
    size_t count = (size_t)width * height;
    GLubyte *texels = malloc(count * sizeof texel);
    for (size_t i = 0; i < count; i++) {
        memcpy(texels + i * sizeof texel, texel, sizeof texel);
    }
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    free(texels);
    return texture;
}

GLuint paint_new_framebuffer(GLuint texture) {
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    return framebuffer;
}

GLuint paint_new_buffer(GLenum target, GLsizeiptr size, const void *data) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, size, data, GL_DYNAMIC_DRAW);
    return buffer;
}
