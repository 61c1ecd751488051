/*
 * Every TEST_EVERY frames it prints what the process holds.
 *   TEST_COMMAND  what it has vhud run in each frame
 *   TEST_RENEW    "yes" for a new context in each frame
 */
#include "include/vhud.h"
#include "tests/programs/support/scene.h"

#include <dirent.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static GLuint texture;
static GLuint framebuffer;

static void set_up(void) {
    texture = paint_new_texture(8, 8, 0x102030);
    framebuffer = paint_new_framebuffer(texture);
}

struct entry_counts {
    int sockets;
    int others;
};

/* The standard streams may be sockets too. */
static struct entry_counts count_entries(const char *path) {
    struct entry_counts counts = {0};
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        struct stat status;
        if (fstatat(dirfd(folder), entry->d_name, &status, 0) == 0) {
            bool is_socket = S_ISSOCK(status.st_mode) && atoi(entry->d_name) > STDERR_FILENO;
            *(is_socket ? &counts.sockets : &counts.others) += 1;
        }
    }
    if (folder) {
        closedir(folder);
    }
    return counts;
}

/* The driver must give names out again, so that all that are in use are low. */
static int count_gl_objects(void) {
    GLboolean (*const tests[])(GLuint) = {glIsTexture,      glIsBuffer,  glIsFramebuffer,
                                          glIsRenderbuffer, glIsProgram, glIsShader,
                                          glIsQuery,        glIsSampler, glIsVertexArray};
    int count = 0;
    for (GLuint name = 1; name < 10000; name++) {
        for (size_t i = 0; i < COUNT_OF(tests); i++) {
            count += tests[i](name);
        }
    }
    return count;
}

static void draw(int frame) {
    if (getenv("TEST_COMMAND")) {
        vhud_command(getenv("TEST_COMMAND"));
    }
    GLuint buffer = paint_new_buffer(GL_ELEMENT_ARRAY_BUFFER, 64, NULL);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    paint_fill(WHOLE_AREA, (unsigned)frame);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    paint_clear(0);
    paint_texture((struct area){0, 0, 0.5F, 0.5F}, texture);
    glDeleteBuffers(1, &buffer);
}

static void present(int frame) {
    scene_swap();
    if (frame % scene_told_number("TEST_EVERY", 100) == 0) {
        struct mallinfo2 heap = mallinfo2();
        struct entry_counts descriptors = count_entries("/proc/self/fd");
        printf("holds %zu %d %d %d %d\n", heap.uordblks + heap.hblkhd, descriptors.sockets,
               descriptors.others, count_entries("/proc/self/task").others, count_gl_objects());
    }
    if (scene_is_told("TEST_RENEW", "yes")) {
        scene_renew_context();
        paint_set_up();
        set_up();
    }
}

const struct scene scene = {set_up, draw, present};
