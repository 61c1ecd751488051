#include "frame_debugger/gl/substitutes.h"

#include "gl/context.h"

#include <stdlib.h>

static THREAD_LOCAL const struct frame *replayed;

void substitutes_use(const struct frame *frame) {
    replayed = frame;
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

GLuint substitute_in(const struct frame *frame, const struct frame_binding *binding,
                     struct gl_object container) {
    if (!container.name || !frame_has_stand_in(binding)) {
        return container.name;
    }
    /* A name that meant nothing to the app's context must mean nothing here. */
    const struct frame_object *entry = frame_find_object(frame, binding, container);
    return entry ? entry->substitute : UINT32_MAX;
}

GLuint substitute_container(enum gl_object_kind kind, GLuint name) {
    for (size_t i = 0; replayed && replayed->has_stand_ins && i < replayed->bindings.count; i++) {
        const struct frame_binding *binding = replayed->bindings.items[i];
        if (binding->context == gl_current) {
            return substitute_in(replayed, binding, (struct gl_object){kind, name});
        }
    }
    return name;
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
