#include "tests/programs/replay/tools.h"

#include <EGL/eglext.h>
#include <err.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

const struct tools_case *tools_start_case(const struct tools_case *cases, size_t count) {
    for (const struct tools_case *each = cases; each < cases + count; each++) {
        if (scene_is_told("TEST_CASE", each->name)) {
            if (each->set_up) {
                each->set_up();
            }
            return each;
        }
    }
    errx(1, "TEST_CASE names no case");
}

bool tools_is_es(void) {
    return strstr((const char *)glGetString(GL_VERSION), "OpenGL ES");
}

GLuint tools_compute_program(const char *source) {
    GLuint program = glCreateProgram();
    paint_attach(program, GL_COMPUTE_SHADER, source);
    return paint_link(program);
}

GLuint tools_fragment_program(const char *source) {
    return paint_program(TOOLS_GLSL
                         "in vec2 corner; uniform vec4 area; out vec2 place;\n"
                         "void main() {\n"
                         "    gl_Position = vec4((area.xy + corner * area.zw) * 2.0 - 1.0, 0, 1);\n"
                         "    place = corner;\n"
                         "}",
                         source);
}

GLuint tools_new_storage(GLenum target, GLsizeiptr size, GLbitfield flags) {
    PFNGLBUFFERSTORAGEPROC store = (PFNGLBUFFERSTORAGEPROC)eglGetProcAddress(
        tools_is_es() ? "glBufferStorageEXT" : "glBufferStorage");
    void *zeros = calloc(1, (size_t)size);
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    store(target, size, zeros, flags);
    free(zeros);
    return buffer;
}

GLuint tools_new_texture(GLenum target) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    if (target != GL_TEXTURE_BUFFER) {
        glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    return texture;
}

void *tools_before_guard_page(size_t size, int seed) {
    const size_t room = 1 << 20;
    static GLubyte *pages;
    if (!pages) {
        pages = mmap(NULL, 2 * room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        mprotect(pages + room, room, PROT_NONE);
    }
    GLubyte *bytes = pages + room - size;
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (GLubyte)((i + (size_t)seed * 31 + 1) * 2654435761U >> 13);
    }
    return bytes;
}

struct errand {
    EGLDisplay display;
    EGLenum api;
    EGLContext context;
    void (*function)(void);
};

static void *run_errand(void *data) {
    const struct errand *errand = data;
    eglBindAPI(errand->api);
    if (!eglMakeCurrent(errand->display, EGL_NO_SURFACE, EGL_NO_SURFACE, errand->context)) {
        errx(1, "no second context");
    }
    errand->function();
    glFinish();
    eglMakeCurrent(errand->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    return NULL;
}

void tools_in_shared_context(void (*function)(void)) {
    static EGLContext shared;
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetCurrentDisplay();
    if (!shared) {
        shared = eglCreateContext(display, EGL_NO_CONFIG_KHR, eglGetCurrentContext(), version);
    }
    struct errand errand = {display, eglQueryAPI(), shared, function};
    pthread_t thread;
    glFinish();
    pthread_create(&thread, NULL, run_errand, &errand);
    pthread_join(thread, NULL);
}
