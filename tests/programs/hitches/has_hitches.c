/*
 * Every TEST_EVERY'th frame has a hitch of about TEST_MS, in the next of the ways that TEST_WAYS
 * lists. Each way has a function of its own, and the program prints "hitch FRAME WAY". Every frame
 * also works for TEST_WORK_US, uploads a little, and ends as TEST_END says: finish, read or swap.
 */
#include "tests/programs/support/scene.h"

#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    SIDE = 1024,
    BYTES = 4 * SIDE * SIDE,
};

static double length_ms;
static char *texels;
static GLuint texture;
static GLuint framebuffer;
static GLuint buffer;
static GLuint costly_program;
static int costly_draws;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t is_locked;
static volatile unsigned sink;

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

#define FOR_MS(ms) for (double end_ms = now_ms() + (ms); now_ms() < end_ms;)
#define WORK_FOR_MS(ms)                                                                            \
    FOR_MS(ms) {                                                                                   \
        for (unsigned i = 0; i < 1000; i++) {                                                      \
            sink = sink * 31 + i;                                                                  \
        }                                                                                          \
    }

/* No shader cache has seen these. */
static void load_material(void) {
    FOR_MS(length_ms) {
        char source[256];
        snprintf(source, sizeof source,
                 "precision highp float; varying vec2 place;"
                 "void main() { gl_FragColor = vec4(sin(place * %.6f), 0, 1); }",
                 now_ms() - 1e3 * (double)(long)(now_ms() / 1e3));
        GLuint program = paint_program(paint_vertex_shader, source);
        paint_quad(program, (struct area){0, 0, 0.1F, 0.1F});
        glDeleteProgram(program);
    }
}

static void stream_textures(void) {
    glBindTexture(GL_TEXTURE_2D, texture);
    FOR_MS(length_ms) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    }
}

static void stream_vertices(void) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    FOR_MS(length_ms) {
        glBufferSubData(GL_ARRAY_BUFFER, 0, BYTES / 16, texels);
    }
}

static void take_photo(void) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    FOR_MS(length_ms) {
        glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void find_paths(void) {
    WORK_FOR_MS(length_ms)
}

static void copy_level(void) {
    FOR_MS(length_ms) {
        memmove(texels, texels + 1 + sink % 2, BYTES - 2);
    }
}

static void take_a_nap(void) {
    usleep((useconds_t)(length_ms * 1000));
}

static void *hold_lock(void *unused) {
    pthread_mutex_lock(&lock);
    sem_post(&is_locked);
    usleep((useconds_t)(length_ms * 1000));
    pthread_mutex_unlock(&lock);
    return unused;
}

static void lock_world(void) {
    pthread_t holder;
    pthread_create(&holder, NULL, hold_lock, NULL);
    sem_wait(&is_locked);
    pthread_mutex_lock(&lock);
    pthread_mutex_unlock(&lock);
    pthread_join(holder, NULL);
}

static void *decode(void *unused) {
    pthread_setname_np(pthread_self(), "decoder");
    WORK_FOR_MS(length_ms)
    return unused;
}

static void await_decoder(void) {
    pthread_t worker;
    pthread_create(&worker, NULL, decode, NULL);
    pthread_join(worker, NULL);
}

static void save_game(void) {
    int fd = open("saved-game", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    FOR_MS(length_ms) {
        if (pwrite(fd, texels, BYTES / 16, 0) < 0 || fsync(fd) != 0) {
            err(1, "saved-game");
        }
    }
    close(fd);
}

static void *feed_pipe(void *fd) {
    usleep((useconds_t)(length_ms * 1000));
    close(*(int *)fd);
    return NULL;
}

static void read_slow_stream(void) {
    int ends[2];
    pthread_t feeder;
    if (pipe(ends) != 0) {
        err(1, "pipe");
    }
    pthread_create(&feeder, NULL, feed_pipe, &ends[1]);
    sink = (unsigned)read(ends[0], texels, 1);
    close(ends[0]);
    pthread_join(feeder, NULL);
}

static void draw_explosion(void) {
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    for (int i = 0; i < costly_draws; i++) {
        paint_quad(costly_program, WHOLE_AREA);
    }
    glDisable(GL_BLEND);
}

/* Its code is gone again before the frame ends. */
static void run_plug_in(void) {
    void *library = dlopen(getenv("TEST_PLUG_IN"), RTLD_NOW);
    if (!library) {
        errx(1, "%s", dlerror());
    }
    ((void (*)(double))dlsym(library, "run_script"))(length_ms);
    dlclose(library);
}

static void answer_tap(void) {
    struct pollfd none = {-1, POLLIN};
    poll(&none, 1, (int)(2 * length_ms));
    find_paths();
}

/* No one cause holds half of this. */
static void do_everything(void) {
    length_ms /= 3;
    stream_textures();
    find_paths();
    take_a_nap();
    length_ms *= 3;
}

static const struct {
    const char *name;
    void (*run)(void);
} ways[] = {
    {"compile", load_material}, {"upload", stream_textures}, {"small-uploads", stream_vertices},
    {"readback", take_photo},   {"cpu", find_paths},         {"memcpy", copy_level},
    {"sleep", take_a_nap},      {"lock", lock_world},        {"worker", await_decoder},
    {"file", save_game},        {"pipe", read_slow_stream},  {"gpu", draw_explosion},
    {"plug-in", run_plug_in},   {"idle-cpu", answer_tap},    {"mixed", do_everything},
};

static void size_explosion(void) {
    costly_program = paint_costly_program(scene_told_number("TEST_TURNS", 40));
    double ms = 0;
    /* The first compiles, and a GPU's clock takes a while to rise. */
    for (int round = 0; round < 3; round++) {
        costly_draws = round ? 1 + (int)(costly_draws * length_ms / ms) : 1;
        glFinish();
        double began_ms = now_ms();
        draw_explosion();
        glFinish();
        ms = now_ms() - began_ms;
    }
    costly_draws = 1 + (int)(costly_draws * length_ms / ms);
}

static void set_up(void) {
    const char *told = getenv("TEST_WAYS");
    length_ms = scene_told_number("TEST_MS", 60);
    texels = malloc(BYTES);
    if (!texels) {
        err(1, "malloc");
    }
    memset(texels, 1, BYTES);
    framebuffer = paint_new_framebuffer(paint_new_texture(SIDE, SIDE, 0x102030));
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    texture = paint_new_texture(SIDE, SIDE, 0x102030);
    buffer = paint_new_buffer(GL_ARRAY_BUFFER, BYTES, texels);
    sem_init(&is_locked, 0, 0);
    paint_bind_square();
    if (told && strstr(told, "gpu")) {
        size_explosion();
    }
}

static void plant(int frame) {
    static char list[1024];
    static char *rest;
    if (!rest) {
        snprintf(list, sizeof list, "%s", getenv("TEST_WAYS") ? getenv("TEST_WAYS") : "cpu");
        rest = list;
    }
    const char *name = strsep(&rest, ",");
    printf("hitch %d %s\n", frame, name);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        if (strcmp(ways[i].name, name) == 0) {
            ways[i].run();
            return;
        }
    }
    errx(1, "no way is called %s", name);
}

static __attribute__((noinline)) void simulate(void) {
    WORK_FOR_MS(scene_told_number("TEST_WORK_US", 1000) / 1e3)
}

static void draw(int frame) {
    paint_clear(0x203040);
    if (frame % scene_told_number("TEST_EVERY", 20) == 0) {
        plant(frame);
    }
    simulate();
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferSubData(GL_ARRAY_BUFFER, 0, 1024, texels);
    paint_bind_square();
    paint_fill((struct area){0.5F, 0.5F, 0.3F, 0.3F}, 0xc08040);
}

static void end_frame(int frame) {
    (void)frame;
    if (scene_is_told("TEST_END", "read")) {
        glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    } else if (!scene_is_told("TEST_END", "swap")) {
        glFinish();
    }
    scene_swap();
}

const struct scene scene = {set_up, draw, end_frame, .never_rests = true};
