#include "tests/programs/scenes/plants.h"

#include "tests/programs/support/scene.h"

#include <err.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum {
    BIG_SIDE = 4096,
    MESH_VERTICES = 300,
    MESH_ROUNDS = 12,
    SMALL_TEXTURES = 4,
    COMPUTE_GROUPS = 64, /* of 64 invocations */
    MIN_IMAGE_SIDE = 256,
    MAX_IMAGE_SIDE = 2048,
    TICK_US = 100, /* the unit of a wait's amount */
};

#define GLSL "#version 300 es\nprecision highp float;\nuniform highp int rounds;\n"
#define VERTEX GLSL "in vec2 corner; uniform vec4 area; out vec2 place;\n"
#define FRAGMENT GLSL "in vec2 place; out vec4 color;\n"

static const char quad_vertex[] = VERTEX
    "void main() {\n"
    "    place = corner;\n"
    "    gl_Position = vec4((area.xy + corner * area.zw) * 2.0 - 1.0, 0.0, 1.0);\n"
    "}";

/* Skinning, as it were, of triangles too small to cover a pixel. */
static const char mesh_vertex[] = VERTEX
    "void main() {\n"
    "    place = vec2(gl_VertexID, gl_InstanceID);\n"
    "    for (int i = 0; i < rounds; i++) { place = sin(place.yx * 2.3 + place); }\n"
    "    gl_Position = vec4(area.xy + place * 0.0005, 0.0, 1.0);\n"
    "}";

static const char plain_fragment[] = FRAGMENT "void main() { color = vec4(0.2, 0.4, 0.8, 0.1); }";

static const char busy_fragment[] = FRAGMENT
    "void main() {\n"
    "    vec2 p = place;\n"
    "    for (int i = 0; i < rounds; i++) { p = sin(p.yx * 2.7 + p); }\n"
    "    color = vec4(p, 0.0, 1.0);\n"
    "}";

static const char cached_fragment[] = FRAGMENT
    "void main() {\n"
    "    vec2 p = place;\n"
    "    for (int i = 0; i < rounds; i++) { p = cos(p.yx * 3.1 + p); }\n"
    "    color = vec4(0.0, p, 1.0);\n"
    "}";

static const char scattering_fragment[] = FRAGMENT
    "uniform sampler2D texels;\n"
    "void main() {\n"
    "    color = vec4(0.0);\n"
    "    for (int i = 0; i < rounds; i++) {\n"
    "        color += texture(texels, place.yx * vec2(61.3, 47.9) + 0.137 * float(i));\n"
    "    }\n"
    "    color /= float(rounds);\n"
    "}";

static const char busy_compute[] =
    "#version 310 es\n"
    "layout(local_size_x = 64) in;\n"
    "layout(std430, binding = 0) writeonly buffer results { vec2 places[]; };\n"
    "uniform int rounds;\n"
    "void main() {\n"
    "    vec2 p = vec2(gl_GlobalInvocationID.xy);\n"
    "    for (int i = 0; i < rounds; i++) { p = sin(p.yx * 2.7 + p); }\n"
    "    places[gl_GlobalInvocationID.x] = p;\n"
    "}";

static GLuint plain;
static GLuint mesh;
static GLuint busy;
static GLuint cached;
static GLuint scattering;
static GLuint simulation;
static GLuint big_texture;
static GLuint small_textures[SMALL_TEXTURES];

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double plants_time_ms(void (*work)(const void *data), const void *data) {
    double best_ms = 1e9;
    for (int i = 0; i < 4; i++) {
        double began_ms = now_ms();
        work(data);
        glFinish();
        double ms = now_ms() - began_ms;
        best_ms = i > 0 && ms < best_ms ? ms : best_ms;
    }
    return best_ms;
}

/* Draws and dispatches */

static void use(GLuint program, struct area area, int rounds) {
    glUseProgram(program);
    glUniform4f(glGetUniformLocation(program, "area"), area.x, area.y, area.width, area.height);
    glUniform1i(glGetUniformLocation(program, "rounds"), rounds);
}

static void draw_mesh(struct area area, int rounds, int copies) {
    use(mesh, area, rounds);
    glDrawArraysInstanced(GL_TRIANGLES, 0, MESH_VERTICES, copies);
}

static void draw_crowd(struct area area, int copies) {
    draw_mesh(area, MESH_ROUNDS, copies);
}

static void draw_busy(struct area area, int rounds) {
    use(busy, area, rounds);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void draw_scattering(struct area area, int taps) {
    glBindTexture(GL_TEXTURE_2D, big_texture);
    use(scattering, area, taps);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void draw_layers(struct area area, int layers) {
    glEnable(GL_BLEND);
    use(plain, area, 0);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, layers);
    glDisable(GL_BLEND);
}

static void draw_specks(struct area area, int count) {
    for (int i = 0; i < count; i++) {
        paint_texture((struct area){area.x, area.y, 0.001F, 0.001F},
                      small_textures[i % SMALL_TEXTURES]);
    }
}

static void make_noise_texture(void) {
    unsigned seed = 1;
    uint32_t *texels = malloc(sizeof *texels * BIG_SIDE * BIG_SIDE);
    for (size_t i = 0; i < (size_t)BIG_SIDE * BIG_SIDE; i++) {
        texels[i] = (uint32_t)rand_r(&seed);
    }
    big_texture = paint_new_texture(1, 1, 0);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, BIG_SIDE, BIG_SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    free(texels);
    scattering = paint_program(quad_vertex, scattering_fragment);
}

static void draw_cached(struct area area, int rounds) {
    use(cached, area, rounds);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static struct {
    GLenum format;
    GLsizei size;
    char bytes[1 << 20];
} binary;

static void fill_cache(const char *path) {
    GLuint program = paint_program(quad_vertex, cached_fragment);
    glGetProgramBinary(program, sizeof binary.bytes, &binary.size, &binary.format, binary.bytes);
    if (binary.size == 0) {
        errx(1, "the driver gives no program binary");
    }
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(&binary, sizeof binary, 1, file) != 1 || fclose(file) != 0) {
        err(1, "%s", path);
    }
}

/* A launch that finds no cache fills it and ends. The next one never sees the shader's source. */
static void load_cached(void) {
    static const char path[] = "shader.cache";
    FILE *file = fopen(path, "rb");
    if (!file) {
        fill_cache(path);
        exit(0);
    }
    GLint is_linked = 0;
    cached = glCreateProgram();
    if (fread(&binary, sizeof binary, 1, file) == 1) {
        glProgramBinary(cached, binary.format, binary.bytes, binary.size);
        glGetProgramiv(cached, GL_LINK_STATUS, &is_linked);
    }
    fclose(file);
    if (!is_linked) {
        errx(1, "the driver refuses %s", path);
    }
}

static void make_simulation(void) {
    simulation = glCreateProgram();
    paint_attach(simulation, GL_COMPUTE_SHADER, busy_compute);
    paint_link(simulation);
    GLsizeiptr size = (GLsizeiptr)sizeof(GLfloat[COMPUTE_GROUPS][64][2]);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0,
                     paint_new_buffer(GL_SHADER_STORAGE_BUFFER, size, NULL));
}

static void dispatch(struct area area, int rounds) {
    (void)area;
    glUseProgram(simulation);
    glUniform1i(glGetUniformLocation(simulation, "rounds"), rounds);
    glDispatchCompute(COMPUTE_GROUPS, 1, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
}

/* Transfers */

static struct {
    int side;
    GLuint texture;
    GLuint target; /* renders to the texture */
    GLuint source;
    void *pixels;
} images;

static GLuint new_source(int samples) {
    GLuint renderbuffer;
    GLuint framebuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, GL_RGBA8, images.side, images.side);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    glViewport(0, 0, images.side, images.side);
    paint_quad(paint_costly_program(3), WHOLE_AREA);
    glViewport(0, 0, scene_width, scene_height);
    return framebuffer;
}

/* A GPU clears whole images by marking them, at no more cost than the call's. */
static void clear(struct area area, int count) {
    (void)area;
    glBindFramebuffer(GL_FRAMEBUFFER, images.target);
    glColorMask(GL_TRUE, GL_FALSE, GL_TRUE, GL_TRUE);
    for (int i = 0; i < count; i++) {
        paint_clear(0x102030U + (unsigned)i);
    }
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void copy_source(int count, int source_side, GLenum filter) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, images.source);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, images.target);
    for (int i = 0; i < count; i++) {
        glBlitFramebuffer(0, 0, source_side, source_side, 0, 0, images.side, images.side,
                          GL_COLOR_BUFFER_BIT, filter);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void blit(struct area area, int count) {
    (void)area;
    copy_source(count, images.side - 7, GL_LINEAR);
}

static void resolve(struct area area, int count) {
    (void)area;
    copy_source(count, images.side, GL_NEAREST);
}

static void make_mipmaps(struct area area, int count) {
    (void)area;
    glBindTexture(GL_TEXTURE_2D, images.texture);
    for (int i = 0; i < count; i++) {
        glGenerateMipmap(GL_TEXTURE_2D);
    }
}

static void upload(struct area area, int count) {
    (void)area;
    glBindTexture(GL_TEXTURE_2D, images.texture);
    for (int i = 0; i < count; i++) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, images.side, images.side, GL_RGB, GL_UNSIGNED_BYTE,
                        images.pixels);
    }
}

static void transfer_once(const void *plant) {
    ((const struct plant *)plant)->run(WHOLE_AREA, 1);
}

/* The images grow until moving their pixels takes far longer than making the call. */
static void make_images(void (*transfer)(struct area area, int count)) {
    const double min_ms = 0.25;
    images.pixels = malloc(sizeof(GLubyte[MAX_IMAGE_SIDE][MAX_IMAGE_SIDE][3]));
    memset(images.pixels, 0x5a, sizeof(GLubyte[MAX_IMAGE_SIDE][MAX_IMAGE_SIDE][3]));
    images.side = MIN_IMAGE_SIDE / 2;
    do {
        images.side *= 2;
        images.texture = paint_new_texture(images.side, images.side, 0x405060);
        images.target = paint_new_framebuffer(images.texture);
        images.source = new_source(transfer == resolve ? 4 : 0);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        if (transfer == upload) {
            glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, images.side, images.side, 0, GL_RGB,
                         GL_UNSIGNED_BYTE, NULL);
        }
    } while (images.side < MAX_IMAGE_SIDE &&
             plants_time_ms(transfer_once, &(struct plant){.run = transfer}) < min_ms);
}

/* The app's own work and waits */

static void compute(struct area area, int thousands) {
    volatile float sum = area.x;
    for (long i = 0; i < 1000L * thousands; i++) {
        sum = sum * 0.5F + 1;
    }
}

static void sleep_ticks(struct area area, int ticks) {
    (void)area;
    usleep((useconds_t)ticks * TICK_US);
}

static double turn_began_ms;

static double ms_to_next_turn(int ticks) {
    return turn_began_ms + ticks * TICK_US / 1e3 - now_ms();
}

static void wait_for_turn(struct area area, int ticks) {
    (void)area;
    double wait_ms = ms_to_next_turn(ticks);
    if (wait_ms > 0) {
        usleep((useconds_t)(wait_ms * 1e3));
    }
    turn_began_ms = now_ms();
}

static void spin_for_turn(struct area area, int ticks) {
    while (ms_to_next_turn(ticks) > 0) {
        compute(area, 1);
    }
    turn_began_ms = now_ms();
}

static struct {
    void (*job)(void);
    int amount;
    sem_t is_due;
    sem_t has_answered;
    pthread_mutex_t lock;
    int sockets[2];
} other = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void *do_jobs(void *unused) {
    while (sem_wait(&other.is_due) == 0) {
        other.job();
    }
    return unused;
}

static void start_other_thread(void) {
    pthread_t thread;
    if (sem_init(&other.is_due, 0, 0) != 0 || sem_init(&other.has_answered, 0, 0) != 0 ||
        socketpair(AF_UNIX, SOCK_STREAM, 0, other.sockets) != 0 ||
        pthread_create(&thread, NULL, do_jobs, NULL) != 0) {
        errx(1, "cannot start a thread");
    }
}

static void hand_over(void (*job)(void), int amount) {
    other.job = job;
    other.amount = amount;
    sem_post(&other.is_due);
}

static void work(void) {
    compute(WHOLE_AREA, other.amount);
    sem_post(&other.has_answered);
}

static void wait_for_worker(struct area area, int thousands) {
    (void)area;
    hand_over(work, thousands);
    sem_wait(&other.has_answered);
}

static void hold_lock(void) {
    pthread_mutex_lock(&other.lock);
    sem_post(&other.has_answered);
    sleep_ticks(WHOLE_AREA, other.amount);
    pthread_mutex_unlock(&other.lock);
}

static void wait_for_lock(struct area area, int ticks) {
    (void)area;
    hand_over(hold_lock, ticks);
    sem_wait(&other.has_answered);
    pthread_mutex_lock(&other.lock);
    pthread_mutex_unlock(&other.lock);
}

static void answer_slowly(void) {
    sleep_ticks(WHOLE_AREA, other.amount);
    if (write(other.sockets[1], "!", 1) != 1) {
        err(1, "write");
    }
}

static void read_slow_server(struct area area, int ticks) {
    (void)area;
    char answer;
    hand_over(answer_slowly, ticks);
    if (read(other.sockets[0], &answer, 1) != 1) {
        err(1, "read");
    }
}

static const struct plant plants[] = {
    {"vertex", draw_crowd},
    {"fragment", draw_busy},
    {"texture", draw_scattering, make_noise_texture},
    {"raster", draw_layers},
    {"cached", draw_cached, load_cached},
    {"compute", dispatch, make_simulation},
    {"clear", clear, .moves_images = true},
    {"blit", blit, .moves_images = true},
    {"resolve", resolve, .moves_images = true},
    {"mipmap", make_mipmaps, .moves_images = true},
    {"upload", upload, .moves_images = true},
    {"driver", draw_specks},
    {"cpu", compute},
    {"worker", wait_for_worker, start_other_thread},
    {"sleep", sleep_ticks},
    {"lock", wait_for_lock, start_other_thread},
    {"io", read_slow_server, start_other_thread},
    {"limiter", wait_for_turn, .is_cap = true},
    {"spin", spin_for_turn, .is_cap = true},
};

const struct plant *plants_choose(const char *variable) {
    const struct plant *plant = NULL;
    for (size_t i = 0; i < COUNT_OF(plants); i++) {
        plant = scene_is_told(variable, plants[i].name) ? &plants[i] : plant;
    }
    if (!plant && getenv(variable)) {
        errx(1, "%s names no bottleneck", variable);
    }
    if (plant && plant->set_up) {
        plant->set_up();
    }
    if (plant && plant->moves_images) {
        make_images(plant->run);
    }
    return plant;
}

void plants_set_up(void) {
    plain = paint_program(quad_vertex, plain_fragment);
    mesh = paint_program(mesh_vertex, plain_fragment);
    busy = paint_program(quad_vertex, busy_fragment);
    for (unsigned i = 0; i < SMALL_TEXTURES; i++) {
        small_textures[i] = paint_new_texture(64, 64, 0xc04020U + 0x3040U * i);
    }
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glViewport(0, 0, scene_width, scene_height);
}

void plants_draw_filler(struct area area, unsigned *seed) {
    switch (rand_r(seed) % 5) {
    case 0:
        paint_fill(area, (unsigned)rand_r(seed));
        break;
    case 1:
        paint_texture(area, small_textures[rand_r(seed) % SMALL_TEXTURES]);
        break;
    case 2:
        draw_mesh(area, MESH_ROUNDS, 1 + rand_r(seed) % 8);
        break;
    case 3:
        draw_busy(area, 1 + rand_r(seed) % 6);
        break;
    default:
        draw_layers(area, 1 + rand_r(seed) % 3);
    }
}
