/* The antipattern that TEST_ANTIPATTERN names. With TEST_MENDED=yes it does as the advice says. */
#include "tests/programs/support/scene.h"

#include <err.h>

static const struct area speck = {0, 0, 0.1F, 0.1F};
static const GLfloat corners[] = {0, 0, 1, 0, 0, 1, 1, 1};
static bool is_mended;
static GLuint texture;
static GLuint framebuffer;
static GLuint buffer;
static GLuint query;

static void small_batches(int frame) {
    (void)frame;
    for (int i = 0; i < 300; i++) {
        paint_use_flat(speck, (unsigned)i);
        glDrawArrays(is_mended ? GL_POINTS : GL_TRIANGLES, 4, is_mended ? 300 : 3);
    }
}

static void mergeable(int frame) {
    (void)frame;
    paint_use_flat(speck, 0);
    for (int i = 0; i < 20; i++) {
        glDepthFunc(is_mended && i % 2 ? GL_LESS : GL_LEQUAL);
        glDrawArrays(GL_TRIANGLES, 3 * i, 3);
    }
}

static void redundant_state(int frame) {
    (void)frame;
    for (int i = 0; i < 150; i++) {
        glCullFace(is_mended && i % 2 ? GL_FRONT : GL_BACK);
    }
}

static void late_shader(int frame) {
    if (frame == (is_mended ? 2 : 35)) {
        paint_program(NULL, NULL);
    }
}

static void late_texture(int frame) {
    if (frame == (is_mended ? 2 : 35)) {
        paint_new_texture(4, 4, 0);
    }
}

static void finish(int frame) {
    paint_fill(speck, (unsigned)frame);
    (is_mended ? glFlush : glFinish)();
}

static void read_back(int frame) {
    (void)frame;
    glBindBuffer(GL_PIXEL_PACK_BUFFER, is_mended ? buffer : 0);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, is_mended ? NULL : (GLubyte[4]){0});
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

static void query_wait(int frame) {
    GLuint result;
    if (is_mended && frame > 1) {
        glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result);
    }
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    paint_fill(speck, 0);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    if (!is_mended) {
        glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result);
    }
}

static void rewritten_buffer(int frame) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    paint_fill(speck, (unsigned)frame);
    if (is_mended) {
        glBufferData(GL_ARRAY_BUFFER, sizeof corners, NULL, GL_STREAM_DRAW);
    }
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof corners, corners);
}

static void rewritten_texture(int frame) {
    for (int turn = 0; turn < 2; turn++) {
        if (turn == is_mended) {
            paint_texture(WHOLE_AREA, texture);
        } else {
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &frame);
        }
    }
}

static void minified(int frame) {
    if (is_mended && frame == 1) {
        glGenerateMipmap(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    }
    paint_texture(speck, texture);
}

/* Mended, it shows a part of the texture at its own size, as with an atlas. */
static void minified_atlas(int frame) {
    (void)frame;
    paint_texture(is_mended ? (struct area){0, 0, 2, 2} : speck, texture);
}

static void uncompressed(int frame) {
    if (frame == 1 && is_mended) {
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_COMPRESSED_RGBA8_ETC2_EAC, 2048, 2048);
    } else if (frame == 1) {
        paint_new_texture(1024, 1024, 0);
    }
}

static void client_arrays(int frame) {
    if (!is_mended) {
        glBindBuffer(GL_ARRAY_BUFFER, 0);
        glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    }
    paint_fill(speck, (unsigned)frame);
}

static void uncleared(int frame) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    if (is_mended) {
        glInvalidateFramebuffer(GL_FRAMEBUFFER, 1, (GLenum[]){GL_COLOR_ATTACHMENT0});
    }
    paint_fill(speck, (unsigned)frame);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void bound_twice(int frame) {
    if (!is_mended) {
        paint_fill(speck, 0);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    paint_clear(0);
    paint_fill(speck, (unsigned)frame);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    paint_fill(speck, 0);
}

static void leak(int frame) {
    (void)frame;
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (is_mended) {
        glDeleteSync(fence);
    }
}

#define ANTIPATTERN(name)                                                                          \
    { #name, name }

static const struct antipattern {
    const char *name;
    void (*draw)(int frame);
} antipatterns[] = {
    ANTIPATTERN(small_batches),     ANTIPATTERN(mergeable),     ANTIPATTERN(redundant_state),
    ANTIPATTERN(late_shader),       ANTIPATTERN(late_texture),  ANTIPATTERN(finish),
    ANTIPATTERN(read_back),         ANTIPATTERN(query_wait),    ANTIPATTERN(rewritten_buffer),
    ANTIPATTERN(rewritten_texture), ANTIPATTERN(minified),      ANTIPATTERN(minified_atlas),
    ANTIPATTERN(uncompressed),      ANTIPATTERN(client_arrays), ANTIPATTERN(uncleared),
    ANTIPATTERN(bound_twice),       ANTIPATTERN(leak),
};
static const struct antipattern *antipattern;

static void set_up(void) {
    for (size_t i = 0; i < COUNT_OF(antipatterns); i++) {
        antipattern = scene_is_told("TEST_ANTIPATTERN", antipatterns[i].name) ? &antipatterns[i]
                                                                              : antipattern;
    }
    if (!antipattern) {
        errx(1, "TEST_ANTIPATTERN names no antipattern");
    }
    is_mended = scene_is_told("TEST_MENDED", "yes");
    framebuffer = paint_new_framebuffer(paint_new_texture(16, 16, 0));
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    texture = paint_new_texture(256, 256, 0x808080);
    buffer = paint_new_buffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    glGenQueries(1, &query);
}

static void draw(int frame) {
    paint_clear(0);
    antipattern->draw(frame);
}

const struct scene scene = {set_up, draw};
