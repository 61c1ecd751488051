/*
 * A second thread feeds each frame, in the way that TEST_WORK names. Unless it says otherwise, it
 * adds 10 to the red of a shared texture, and sleeps while the main thread shows that.
 *   draws       with a fence between the two
 *   uploads     fills the texture between two of the main thread's draws
 *   streams     fills it before the only draw, for which the main thread does not unbind it
 *   reads_back  shares nothing, and renews a framebuffer to read its pixels from
 *   exports     shares nothing but an EGLImage
 *   copies      draws to a pbuffer of its own, and copies that
 *   exits       is a new thread with a new context in each frame
 *   borrows     uses the main thread's context
 *   runs_free   never waits for the main thread, and checks its own results
 *   stays_open  sleeps between glBegin and glEnd
 *   relinks     does what no capture can take
 *   presents    swaps a pbuffer of its own too
 *   locks       runs a debug callback that needs a lock, which the main thread holds across calls
 */
#include "tests/programs/support/scene.h"

#include <EGL/eglext.h>
#include <dlfcn.h>
#include <err.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SIDE = 16,
    GLX_FBCONFIG_ID = 0x8013,
    GLX_RGBA_TYPE = 0x8014,
};

#define GLX(result, name, ...) ((result(*)(__VA_ARGS__))dlsym(RTLD_DEFAULT, #name))

static void *display;
static void *main_context;
static void *context;
static EGLConfig config;
static EGLSurface main_surface;
static EGLSurface pbuffer;
static GLuint shown;
static GLuint canvas;
static GLuint canvas_framebuffer;
static GLuint arrays;
static GLuint program;
static GLsync fence;
static EGLImage image;
static GLubyte pixels[SIDE * SIDE * 4];
static pthread_t thread;
static sem_t go;
static sem_t done;
static pthread_mutex_t log_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int current_frame;
static atomic_bool is_over;

static bool work_is(const char *name) {
    return scene_is_told("TEST_WORK", name);
}

static bool shares(void) {
    return !work_is("reads_back") && !work_is("exports");
}

static void create_glx_context(void) {
    int wanted[] = {GLX_FBCONFIG_ID, 0, 0};
    GLX(int, glXQueryContext, void *, void *, int, int *)
    (display, main_context, wanted[0], &wanted[1]);
    void **configs =
        GLX(void **, glXChooseFBConfig, void *, int, int *, int *)(display, 0, wanted, &(int){0});
    context = GLX(void *, glXCreateNewContext, void *, void *, int, void *,
                  int)(display, configs[0], GLX_RGBA_TYPE, shares() ? main_context : NULL, true);
    free(configs);
}

static void create_context(void) {
    if (!scene_window) {
        create_glx_context();
        return;
    }
    bool is_es = !getenv("TEST_API") || scene_is_told("TEST_API", "es");
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION,
                              is_es ? 0 : 3, EGL_NONE};
    eglBindAPI(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    context = eglCreateContext(display, config, shares() ? main_context : NULL,
                               scene_is_told("TEST_API", "compat") ? NULL : version);
}

static void bind(void *wanted, EGLSurface surface) {
    if (scene_window ? !eglMakeCurrent(display, surface, surface, wanted)
                     : !GLX(int, glXMakeContextCurrent, void *, void *, void *,
                            void *)(display, surface, surface, wanted)) {
        errx(1, "the context cannot be made current");
    }
}

static void log_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                        const GLchar *text, const void *data) {
    (void)source, (void)type, (void)severity, (void)length, (void)text, (void)data;
    if (id == SIDE) {
        sem_post(&done);
        pthread_mutex_lock(&log_lock);
        pthread_mutex_unlock(&log_lock);
    }
}

/* Its containers and its state are set once, so a replay can have them only from a copy. */
static void set_up_worker(void) {
    create_context();
    bind(context, pbuffer);
    GLuint spare[3];
    glGenVertexArrays(COUNT_OF(spare), spare);
    glGenVertexArrays(1, &arrays);
    glBindVertexArray(arrays);
    paint_set_up();
    program = paint_program(NULL, "void main() { gl_FragColor = vec4(10.0 / 255.0, 0, 0, 0); }");
    canvas = shares() ? shown : paint_new_texture(SIDE, SIDE, 0);
    glBindTexture(GL_TEXTURE_2D, canvas);
    if (work_is("copies")) {
        paint_clear(0);
    } else if (!work_is("streams")) {
        canvas_framebuffer = paint_new_framebuffer(canvas);
    }
    if (work_is("exports")) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        image =
            eglCreateImage(display, context, EGL_GL_TEXTURE_2D, (void *)(uintptr_t)canvas, NULL);
    }
    if (work_is("locks")) {
        glDebugMessageCallback(log_message, NULL);
        glEnable(GL_DEBUG_OUTPUT);
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    }
    glViewport(0, 0, SIDE, SIDE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glFinish();
}

static void read_back(void) {
    for (int i = 0; i < 2; i++) {
        GLuint copy = paint_new_texture(SIDE, SIDE, 0);
        GLuint framebuffer = paint_new_framebuffer(copy);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas_framebuffer);
        glBlitFramebuffer(0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
        glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        glDeleteFramebuffers(1, &framebuffer);
        glDeleteTextures(1, &copy);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, canvas_framebuffer);
}

static void upload(int red) {
    for (size_t i = 0; i < sizeof pixels; i += 4) {
        pixels[i] = (GLubyte)red;
        pixels[i + 3] = 255;
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

static void stay_open(void) {
    if (current_frame > 1) {
        eglGetProcAddress("glEnd")();
    }
    ((void (*)(GLenum))eglGetProcAddress("glBegin"))(GL_POINTS);
}

static void work(void) {
    if (work_is("presents")) {
        eglSwapBuffers(display, pbuffer);
    }
    if (work_is("uploads") || work_is("streams")) {
        upload(10 * current_frame);
    } else if (work_is("stays_open")) {
        stay_open();
        return;
    } else {
        paint_quad(program, WHOLE_AREA);
    }
    if (work_is("reads_back")) {
        read_back();
    } else if (work_is("copies")) {
        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, SIDE, SIDE);
    } else if (work_is("relinks")) {
        paint_link(program);
    } else if (work_is("locks") && current_frame == 3) {
        glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_OTHER, SIDE,
                             GL_DEBUG_SEVERITY_HIGH, -1, "drawn");
    }
    if (work_is("draws")) {
        fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        glFlush();
    } else {
        glFinish();
    }
    if (glGetError()) {
        puts("the worker has an error");
    }
}

/* The vertices and the target get new storage, and are then used with no further bind. */
static void run_free(void) {
    static const GLfloat corners[64][2] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}};
    static const GLfloat nowhere[4][2];
    canvas_framebuffer = paint_new_framebuffer(paint_new_texture(SIDE, SIDE, 0));
    for (int round = 0; !is_over; round++) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, SIDE + round % 7, SIDE, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, NULL);
        paint_clear(0);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)sizeof nowhere * (1 + round % 16), corners,
                     GL_DYNAMIC_DRAW);
        paint_quad(program, WHOLE_AREA);
        for (int i = 0; i < 8; i++) {
            glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof nowhere, i % 2 ? corners : nowhere);
            glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        }
        glReadPixels(1, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        if (pixels[0] != 50 || glGetError()) {
            printf("the worker drew %d\n", pixels[0]);
        }
        sem_post(&done);
    }
}

static void *run_worker(void *unused) {
    set_up_worker();
    sem_post(&done);
    if (work_is("runs_free")) {
        run_free();
    }
    while (!is_over && sem_wait(&go) == 0 && !is_over) {
        work();
        sem_post(&done);
    }
    if (work_is("stays_open")) {
        eglGetProcAddress("glEnd")();
    }
    bind(NULL, NULL);
    return unused;
}

static void *work_once(void *unused) {
    set_up_worker();
    work();
    glDeleteFramebuffers(1, &canvas_framebuffer);
    glDeleteProgram(program);
    bind(NULL, NULL);
    eglDestroyContext(display, context);
    return unused;
}

static void *work_in_main_context(void *unused) {
    bind(main_context, NULL);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas_framebuffer);
    paint_quad(program, WHOLE_AREA);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    bind(NULL, NULL);
    return unused;
}

static void run_to_end(void *(*run)(void *unused)) {
    pthread_create(&thread, NULL, run, NULL);
    pthread_join(thread, NULL);
}

static void find_main_context(void) {
    if (!scene_window) {
        dlopen("libGLX.so.0", RTLD_NOW | RTLD_GLOBAL);
        display = GLX(void *, glXGetCurrentDisplay, void)();
        main_context = GLX(void *, glXGetCurrentContext, void)();
        main_surface = GLX(void *, glXGetCurrentDrawable, void)();
        return;
    }
    display = eglGetCurrentDisplay();
    main_context = eglGetCurrentContext();
    main_surface = eglGetCurrentSurface(EGL_DRAW);
    EGLint wanted[] = {EGL_CONFIG_ID, 0, EGL_NONE};
    eglQuerySurface(display, main_surface, EGL_CONFIG_ID, &wanted[1]);
    eglChooseConfig(display, wanted, &config, 1, &(EGLint){0});
    if (work_is("copies") || work_is("presents")) {
        pbuffer = eglCreatePbufferSurface(display, config,
                                          (EGLint[]){EGL_WIDTH, SIDE, EGL_HEIGHT, SIDE, EGL_NONE});
    }
}

static bool has_lasting_worker(void) {
    return !work_is("exits") && !work_is("borrows");
}

static void set_up(void) {
    find_main_context();
    shown = paint_new_texture(SIDE, SIDE, 0);
    if (work_is("copies")) {
        /* GLES copies no alpha from a pbuffer that has none. */
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, SIDE, SIDE, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL);
    } else if (work_is("borrows")) {
        program =
            paint_program(NULL, "void main() { gl_FragColor = vec4(30.0 / 255.0, 0, 0, 1); }");
        canvas_framebuffer = paint_new_framebuffer(shown);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
    }
    glFinish();
    sem_init(&go, 0, 0);
    sem_init(&done, 0, 0);
    if (has_lasting_worker()) {
        pthread_create(&thread, NULL, run_worker, NULL);
        sem_wait(&done);
    }
    if (image) {
        SCENE_EXTENSION(glEGLImageTargetTexture2DOES)(GL_TEXTURE_2D, image);
    }
}

static void wait_for_work(int frame) {
    if (work_is("exits")) {
        run_to_end(work_once);
    } else if (work_is("borrows")) {
        bind(NULL, NULL);
        run_to_end(work_in_main_context);
        bind(main_context, main_surface);
    } else if (work_is("runs_free")) {
        while (sem_trywait(&done) == 0) {
        }
        sem_wait(&done);
        sem_wait(&done);
    } else if (work_is("locks") && frame == 3) {
        pthread_mutex_lock(&log_lock);
        sem_post(&go);
        sem_wait(&done);
        glFlush();
        pthread_mutex_unlock(&log_lock);
        sem_wait(&done);
    } else {
        sem_post(&go);
        sem_wait(&done);
    }
}

static void draw(int frame) {
    current_frame = frame;
    paint_clear(0);
    if (work_is("uploads")) {
        paint_texture((struct area){0, 0, 0.25F, 1}, shown);
        glFinish();
    }
    wait_for_work(frame);
    if (fence) {
        glWaitSync(fence, 0, GL_TIMEOUT_IGNORED);
        glDeleteSync(fence);
    }
    if (work_is("reads_back")) {
        upload(pixels[0]);
    }
    if (!work_is("streams")) {
        glBindTexture(GL_TEXTURE_2D, 0);
    }
    paint_texture((struct area){0.25F, 0, 0.75F, 1}, shown);
    glFinish();
}

static void present(int frame) {
    scene_swap();
    if (frame == scene_told_number("TEST_FRAMES", 8) && has_lasting_worker()) {
        is_over = true;
        sem_post(&go);
        pthread_join(thread, NULL);
    }
}

const struct scene scene = {set_up, draw, present};
