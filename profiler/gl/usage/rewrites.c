/* Finding writes to an object that a draw of the same frame reads, and so may still be using. */
#include "profiler/gl/usage/usage.h"

/* A set. It is empty unless this thread's frame is being audited. */
static THREAD_LOCAL struct id_map read_objects;

uint64_t usage_id_of(enum gl_object_kind kind, GLuint name) {
    return id_hash((uint64_t)kind << 32 | name, &gl_current->share_group, sizeof(void *));
}

void usage_note_read(enum gl_object_kind kind, GLuint name) {
    if (name) {
        id_map_put(&read_objects, usage_id_of(kind, name), &read_objects);
    }
}

void usage_forget_reads(void) {
    id_map_finish(&read_objects, NULL);
}

void usage_note_write(enum gl_id call, enum gl_object_kind kind, GLuint name) {
    if (read_objects.count && gl_current && id_map_get(&read_objects, usage_id_of(kind, name))) {
        usage_find(FINDING_REWRITE, call, gl_object_noun(kind), name);
    }
}

void usage_note_new_storage(enum gl_object_kind kind, GLuint name) {
    if (read_objects.count && gl_current) {
        id_map_remove(&read_objects, usage_id_of(kind, name));
    }
}
