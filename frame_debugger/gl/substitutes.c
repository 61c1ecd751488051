#include "frame_debugger/gl/substitutes.h"

#include "gl/context.h"

#include <stdlib.h>

static THREAD_LOCAL const struct frame *replayed;

void substitutes_use(const struct frame *frame) {
    replayed = frame && frame->substituted.count > 0 ? frame : NULL;
}

static bool is_reachable(const struct frame_object *entry) {
    return entry->binding->share_group == gl_current->share_group;
}

GLuint substitute_of(GLuint buffer) {
    for (size_t i = 0; replayed && i < replayed->substituted.count; i++) {
        const struct frame_object *entry = replayed->substituted.items[i];
        if (entry->object.name == buffer && is_reachable(entry)) {
            return entry->substitute;
        }
    }
    return buffer;
}

GLuint *substitutes_of(const GLuint *buffers) {
    size_t count = buffers ? frame_copy_size(buffers) / sizeof *buffers : 0;
    GLuint *names = count ? malloc(count * sizeof *names) : NULL;
    for (size_t i = 0; names && i < count; i++) {
        names[i] = substitute_of(buffers[i]);
    }
    return names;
}

GLuint substitute_original(GLuint buffer) {
    for (size_t i = 0; replayed && i < replayed->substituted.count; i++) {
        const struct frame_object *entry = replayed->substituted.items[i];
        if (entry->substitute == buffer && is_reachable(entry)) {
            return entry->object.name;
        }
    }
    return buffer;
}
