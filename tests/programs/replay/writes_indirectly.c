/*
 * Ways to write to an object other than by drawing to it. Each frame builds on the last and shows
 * the result, so a write that is repeated or lost changes every later picture.
 */
#include "tests/programs/replay/tools.h"
#include "tests/programs/support/observe.h"

#include <stdio.h>

static const struct tools_case *chosen;
static GLuint adder;
static GLuint shower;
static GLuint buffers[2];
static GLuint texture;
static GLuint view;
static GLuint framebuffer;
static GLuint feedbacks[2];
static GLuint list;

#define ADDER(image, at)                                                                           \
    TOOLS_GLSL                                                                                     \
    "layout(local_size_x = 1) in;\n"                                                               \
    "layout(r32ui, binding = 0) uniform highp uimage" image                                        \
    " image;\n"                                                                                    \
    "void main() { imageStore(image, " at ", imageLoad(image, " at ") + 10u); }"
#define SHOWER(sampler, at)                                                                        \
    TOOLS_GLSL "uniform highp usampler" sampler                                                    \
               " texels; out vec4 color;\n"                                                        \
               "void main() { color = vec4(texelFetch(texels, " at ").x % 256u) / 255.0; }"

static void add_and_show(int frame) {
    (void)frame;
    glUseProgram(adder);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    paint_quad(shower, WHOLE_AREA);
}

static void bind_image(GLuint name) {
    glBindImageTexture(0, name, 0, GL_TRUE, 0, GL_READ_WRITE, GL_R32UI);
}

static void make_buffer_texture(void) {
    static const GLuint zeros[256];
    adder = tools_compute_program(ADDER("Buffer", "0"));
    shower = tools_fragment_program(SHOWER("Buffer", "0"));
    buffers[1] = paint_new_buffer(GL_TEXTURE_BUFFER, sizeof zeros, zeros);
    buffers[0] = paint_new_buffer(GL_TEXTURE_BUFFER, sizeof zeros, zeros);
    texture = tools_new_texture(GL_TEXTURE_BUFFER);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, buffers[0]);
}

static void make_buffer_image(void) {
    make_buffer_texture();
    bind_image(texture);
}

static void swap_the_images_buffer(int frame) {
    glTexBufferRange(GL_TEXTURE_BUFFER, GL_R32UI, buffers[1], 256, 256);
    add_and_show(frame);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, buffers[0]);
}

static void bind_many_images(int frame) {
    glBindImageTextures(0, 1, &texture);
    glTextureBuffer(texture, GL_R32UI, buffers[frame % 2]);
    add_and_show(frame);
    glBindImageTextures(0, 1, NULL);
}

static void make_orphaned_image(void) {
    make_buffer_image();
    glDeleteBuffers(1, &buffers[0]);
}

static void make_layers(void) {
    static const GLuint zeros[3];
    adder = tools_compute_program(ADDER("2DArray", "ivec3(0, 0, 1)"));
    shower = tools_fragment_program(SHOWER("2DArray", "ivec3(0, 0, 1), 0"));
    texture = tools_new_texture(GL_TEXTURE_2D_ARRAY);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_R32UI, 1, 1, 3);
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, 1, 1, 3, GL_RED_INTEGER, GL_UNSIGNED_INT,
                    zeros);
    bind_image(texture);
}

static void make_rows(void) {
    static const GLuint zeros[3];
    adder = tools_compute_program(
        "#version 430\nlayout(local_size_x = 1) in; layout(r32ui) uniform uimage1DArray image;\n"
        "void main() { imageAtomicAdd(image, ivec2(0, 2), 10u); }");
    texture = tools_new_texture(GL_TEXTURE_1D_ARRAY);
    glTexImage2D(GL_TEXTURE_1D_ARRAY, 0, GL_R32UI, 1, 3, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, zeros);
    bind_image(texture);
}

static void fill_with(GLuint value) {
    paint_fill(WHOLE_AREA, value);
}

static void add_to_a_row(int frame) {
    GLuint rows[3];
    (void)frame;
    glUseProgram(adder);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glGetTexImage(GL_TEXTURE_1D_ARRAY, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, rows);
    fill_with(rows[2]);
}

static void brighten(void) {
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    fill_with(0x030201);
    glDisable(GL_BLEND);
}

static void make_view(void) {
    PFNGLTEXTUREVIEWPROC make = (PFNGLTEXTUREVIEWPROC)eglGetProcAddress(
        tools_is_es() ? "glTextureViewOES" : "glTextureView");
    texture = tools_new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 2, 2);
    glGenTextures(1, &view);
    make(view, GL_TEXTURE_2D, texture, GL_RGBA8, 0, 1, 0, 1);
    framebuffer = paint_new_framebuffer(view);
    paint_clear(0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void draw_through_view(int frame) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    brighten();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &frame);
    paint_texture(WHOLE_AREA, texture);
}

static void add_to_late_storage(int frame) {
    GLuint total;
    glGetNamedBufferSubData(buffers[0], 0, sizeof total, &total);
    glGenBuffers(1, &buffers[0]);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffers[0]);
    glBufferStorage(GL_SHADER_STORAGE_BUFFER, sizeof total, &total, 0);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, buffers[0]);
    add_and_show(frame);
}

static void make_late_storage(void) {
    make_buffer_texture();
    adder = tools_compute_program(
        TOOLS_GLSL
        "layout(local_size_x = 1) in; layout(std430, binding = 0) buffer Storage { uint total; };\n"
        "void main() { total += 10u; }");
}

static void pack_results(int frame) {
    static GLuint query;
    const GLuint zeros[2] = {0};
    if (!query) {
        glGenQueries(1, &query);
    }
    glNamedBufferSubData(buffers[0], 0, sizeof zeros, zeros);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    paint_fill((struct area){0, 0, (GLfloat)frame / 16, 0.1F}, 0);
    glEndQuery(GL_SAMPLES_PASSED);
    glBindBuffer(GL_QUERY_BUFFER, buffers[0]);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, NULL);
    glBindBuffer(GL_QUERY_BUFFER, 0);
    paint_quad(shower, (struct area){0, 0, 0.5F, 1});

    GLuint source = paint_new_texture(1, 1, (unsigned)frame << 20);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffers[0]);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glDeleteTextures(1, &source);
    paint_quad(shower, (struct area){0.5F, 0, 0.5F, 1});
}

static void make_feedbacks(void) {
    adder = glCreateProgram();
    paint_attach(adder, GL_VERTEX_SHADER, TOOLS_GLSL "out float kept; void main() { kept = 1.0; }");
    paint_attach(adder, GL_FRAGMENT_SHADER, TOOLS_GLSL "void main() {}");
    glTransformFeedbackVaryings(adder, 1, &(const char *){"kept"}, GL_INTERLEAVED_ATTRIBS);
    glUseProgram(paint_link(adder));
    glGenTransformFeedbacks(2, feedbacks);
    for (int i = 0; i < 2; i++) {
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedbacks[i]);
        buffers[i] = paint_new_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, 4096, (char[4096]){0});
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffers[i]);
        glBeginTransformFeedback(GL_POINTS);
        glDrawArrays(GL_POINTS, 0, 1);
        glEndTransformFeedback();
    }
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
}

static void show_feedback(GLuint buffer) {
    GLfloat kept[1024];
    glGetNamedBufferSubData(buffer, 0, sizeof kept, kept);
    fill_with(observe_bytes(1, kept, sizeof kept));
}

/* One more vertex than the other has. */
static void grow_feedback(int index) {
    glUseProgram(adder);
    glEnable(GL_RASTERIZER_DISCARD);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedbacks[index]);
    glBeginTransformFeedback(GL_POINTS);
    glDrawTransformFeedback(GL_POINTS, feedbacks[!index]);
    glPauseTransformFeedback();
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
    glDrawArrays(GL_POINTS, 0, 1);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedbacks[index]);
    glResumeTransformFeedback();
    glDrawArrays(GL_POINTS, 0, 1);
    glEndTransformFeedback();
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
    glDisable(GL_RASTERIZER_DISCARD);
    show_feedback(buffers[index]);
}

static void grow_one_feedback(int frame) {
    grow_feedback(frame % 2);
}

static void grow_both_feedbacks(int frame) {
    (void)frame;
    grow_feedback(0);
    grow_feedback(1);
}

static void append_to_feedback(int frame) {
    glUseProgram(adder);
    glEnable(GL_RASTERIZER_DISCARD);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedbacks[0]);
    if (frame == 1) {
        glBeginTransformFeedback(GL_POINTS);
    } else {
        glResumeTransformFeedback();
    }
    glDrawArrays(GL_POINTS, 0, 1);
    glPauseTransformFeedback();
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
    glDisable(GL_RASTERIZER_DISCARD);
    show_feedback(buffers[0]);
}

static void make_copying_list(void) {
    texture = paint_new_texture(4, 4, 0);
    list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, 4, 4);
    glEndList();
}

static void copy_by_list(int frame) {
    (void)frame;
    paint_texture(WHOLE_AREA, texture);
    brighten();
    glCallList(list);
}

static void make_pixel_list(void) {
    texture = paint_new_texture(1, 1, 0);
    framebuffer = paint_new_framebuffer(texture);
    list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    glWindowPos2i(0, 0);
    glDrawPixels(1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[]){9, 5, 3, 0});
    glEndList();
    glBlendFunc(GL_ONE, GL_ONE);
}

static void draw_pixels_by_list(int frame) {
    (void)frame;
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glUseProgram(0);
    glEnable(GL_BLEND);
    glCallList(list);
    glDisable(GL_BLEND);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    paint_texture(WHOLE_AREA, texture);
}

static void draw_to_the_front(int frame) {
    glDrawBuffer(GL_FRONT);
    glReadBuffer(GL_FRONT);
    if (frame == 1) {
        paint_clear(0);
    }
    brighten();
    printf("front %08x\n", observe_pixels(1, 1));
    glDrawBuffer(GL_BACK);
    glReadBuffer(GL_BACK);
    paint_clear(0);
}

static void make_automatic_mipmaps(void) {
    texture = paint_new_texture(4, 4, 0);
    glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, GL_TRUE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_LOD, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, (GLuint[16]){0});
}

static void copy_with_mipmaps(int frame) {
    (void)frame;
    paint_texture(WHOLE_AREA, texture);
    brighten();
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, 4, 4);
}

static void draw_from_client_commands(int frame) {
    GLuint *command = tools_before_guard_page(4 * sizeof(GLuint), 0);
    command[0] = 4;
    command[1] = 1;
    command[2] = 0;
    command[3] = 0;
    paint_use_flat(WHOLE_AREA, (unsigned)frame);
    glDrawArraysIndirect(GL_TRIANGLE_STRIP, command);
    command[0] = 0;
}

static void delete_buffer(void) {
    glDeleteBuffers(1, &buffers[0]);
}

static void pack_into_a_doomed_buffer(int frame) {
    fill_with((GLuint)frame);
    buffers[0] = paint_new_buffer(GL_PIXEL_PACK_BUFFER, 64, NULL);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (void *)16);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    tools_in_shared_context(delete_buffer);
}

static void delete_texture(void) {
    glDeleteTextures(1, &texture);
}

static void make_orphaned_binding(void) {
    texture = paint_new_texture(1, 1, 0x00ff00);
    shower = paint_program(
        NULL,
        "uniform sampler2D texels; void main() { gl_FragColor = texture2D(texels, vec2(0)); }");
    tools_in_shared_context(delete_texture);
}

static void show_bound_texture(int frame) {
    (void)frame;
    paint_quad(shower, WHOLE_AREA);
}

static void make_unlinked_program(void) {
    shower = paint_program(NULL, "void main() { gl_FragColor = vec4(0, 1, 0, 1); }");
    paint_quad(shower, WHOLE_AREA);
    glTransformFeedbackVaryings(shower, 1, &(const char *){"missing"}, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(shower);
}

static void draw_as_bound(int frame) {
    paint_clear((unsigned)frame);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

/* The vertex array keeps both buffers alive. */
static void make_arrays_of_deleted_buffers(void) {
    GLuint arrays;
    glGenVertexArrays(1, &arrays);
    glBindVertexArray(arrays);
    buffers[0] = paint_new_buffer(GL_ARRAY_BUFFER, 32, (GLfloat[]){0, 0, 1, 0, 0, 1, 1, 1});
    buffers[1] = paint_new_buffer(GL_ELEMENT_ARRAY_BUFFER, 3, (GLubyte[]){1, 2, 3});
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glBindVertexArray(0);
    glDeleteBuffers(2, buffers);
    glBindVertexArray(arrays);
}

static void draw_from_deleted_buffers(int frame) {
    paint_clear(0);
    paint_use_flat(WHOLE_AREA, (unsigned)frame << 4);
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, NULL);
    paint_fill((struct area){0, 0, 0.25F, 0.25F}, 0xff0000);
}

static void show_through_an_image(int frame) {
    static EGLImage image;
    EGLDisplay display = eglGetCurrentDisplay();
    paint_clear(0);
    if (image) {
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &frame);
        GLuint sibling = tools_new_texture(GL_TEXTURE_2D);
        SCENE_EXTENSION(glEGLImageTargetTexture2DOES)(GL_TEXTURE_2D, image);
        paint_texture(WHOLE_AREA, sibling);
        eglDestroyImage(display, image);
    }
    texture = paint_new_texture(1, 1, 0);
    image = eglCreateImage(display, eglGetCurrentContext(), EGL_GL_TEXTURE_2D,
                           (EGLClientBuffer)(uintptr_t)texture, NULL);
    glBindTexture(GL_TEXTURE_2D, 0);
}

static void read_from_another_surface(void) {
    EGLDisplay display = eglGetCurrentDisplay();
    EGLint wanted[] = {EGL_CONFIG_ID, 0, EGL_NONE};
    EGLConfig config;
    EGLint count;
    eglQueryContext(display, eglGetCurrentContext(), EGL_CONFIG_ID, &wanted[1]);
    eglChooseConfig(display, wanted, &config, 1, &count);
    const EGLint size[] = {EGL_WIDTH, scene_width, EGL_HEIGHT, scene_height, EGL_NONE};
    EGLSurface other = eglCreatePbufferSurface(display, config, size);
    EGLSurface own = eglGetCurrentSurface(EGL_DRAW);
    eglMakeCurrent(display, other, other, eglGetCurrentContext());
    paint_clear(0x808080);
    eglMakeCurrent(display, own, other, eglGetCurrentContext());
    paint_clear(0);
}

static void brighten_unseen(int frame) {
    EGLSurface own = eglGetCurrentSurface(EGL_DRAW);
    EGLSurface other = eglGetCurrentSurface(EGL_READ);
    brighten();
    eglMakeCurrent(eglGetCurrentDisplay(), own, own, eglGetCurrentContext());
    printf("frame %d draws %08x\n", frame, observe_pixels(1, 1));
    eglMakeCurrent(eglGetCurrentDisplay(), own, other, eglGetCurrentContext());
}

static void set_up(void) {
    static const struct tools_case cases[] = {
        {"buffer image", make_buffer_image, add_and_show},
        {"swapped buffer image", make_buffer_image, swap_the_images_buffer},
        {"many images", make_buffer_texture, bind_many_images},
        {"orphaned buffer image", make_orphaned_image, add_and_show},
        {"layered image", make_layers, add_and_show},
        {"array of rows", make_rows, add_to_a_row},
        {"view", make_view, draw_through_view},
        {"late storage", make_late_storage, add_to_late_storage},
        {"packed results", make_buffer_texture, pack_results},
        {"feedback in turns", make_feedbacks, grow_one_feedback},
        {"feedback count", make_feedbacks, grow_both_feedbacks},
        {"paused feedback", make_feedbacks, append_to_feedback},
        {"copying list", make_copying_list, copy_by_list},
        {"pixel list", make_pixel_list, draw_pixels_by_list},
        {"front buffer", NULL, draw_to_the_front},
        {"automatic mipmaps", make_automatic_mipmaps, copy_with_mipmaps},
        {"client commands", NULL, draw_from_client_commands},
        {"deleted by a thread", NULL, pack_into_a_doomed_buffer},
        {"orphaned binding", make_orphaned_binding, show_bound_texture},
        {"failed link", make_unlinked_program, draw_as_bound},
        {"deleted buffers", make_arrays_of_deleted_buffers, draw_from_deleted_buffers},
        {"exported image", NULL, show_through_an_image},
        {"two surfaces", read_from_another_surface, brighten_unseen},
    };
    chosen = tools_start_case(cases, COUNT_OF(cases));
}

static void draw(int frame) {
    chosen->draw(frame);
}

const struct scene scene = {set_up, draw};
