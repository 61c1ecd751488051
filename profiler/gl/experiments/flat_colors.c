#include "profiler/gl/experiments/flat_colors.h"

#include "base/number.h"
#include "gl/context.h"
#include "gl/object_memory.h"
#include "gl/program_variant.h"

#include <string.h>

enum {
    MAX_PROGRAMS = 512
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t program_ids[MAX_PROGRAMS];
static struct picture_legend listed;

static void unpack(uint32_t rgb, GLfloat rgba[4]) {
    for (int i = 0; i < 3; i++) {
        rgba[i] = (GLfloat)(rgb >> (16 - 8 * i) & 255) / 255;
    }
    rgba[3] = 1;
}

void flat_colors_of_overdraw(GLfloat rgba[4]) {
    unpack(legend_overdraw_color(1), rgba);
}

static void name_program(char *name, size_t size) {
    struct gl_resource object =
        gl_object_memory_find(GL_OBJECT_PROGRAM, gl_program_for_stage(GL_FRAGMENT_SHADER));
    struct gl_resource_text words = gl_resource_describe(&object);
    text_format(name, size, "%s",
                !object.name      ? "fixed function"
                : object.label[0] ? object.label
                                  : words.name);
}

void flat_colors_of_program(GLfloat rgba[4], bool is_hatched) {
    uint64_t id = id_hash(gl_programs_id(), &gl_current->share_group, sizeof(void *));
    pthread_mutex_lock(&lock);
    size_t index = 0;
    while (index < listed.program_count && program_ids[index] != id) {
        index++;
    }
    if (index == listed.program_count && index < MAX_PROGRAMS) {
        program_ids[listed.program_count++] = id;
        if (index < LEGEND_PROGRAM_COLORS) {
            name_program(listed.programs[index], sizeof listed.programs[index]);
        }
    }
    pthread_mutex_unlock(&lock);
    unpack(legend_program_color(index), rgba);
    rgba[3] = is_hatched ? (GLfloat)(index % 4) : 1;
}

void flat_colors_list_programs(struct picture_legend *legend) {
    pthread_mutex_lock(&lock);
    legend->program_count = listed.program_count;
    memcpy(legend->programs, listed.programs, sizeof listed.programs);
    pthread_mutex_unlock(&lock);
}

void flat_colors_forget_programs(void) {
    pthread_mutex_lock(&lock);
    listed.program_count = 0;
    pthread_mutex_unlock(&lock);
}
