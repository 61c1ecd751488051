/* One of the app's objects as it was at one moment. */
#pragma once

#include "base/error.h"
#include "gl/state/attachment.h"
#include "gl/state/state.h"
#include "gl/uniforms.h"

struct saved_level {
    struct gl_level level;
    struct attachment copy; /* named 0 if the driver could not copy it */
};

struct snapshot {
    bool has_state;
    state_set state;
    gl_uniform_list uniforms;

    bool has_contents;
    bool lacks_a_color_copy;
    bool lacks_a_depth_copy; /* or one of the stencil */
    ARRAY(struct saved_level) levels;
    void *bytes;
    size_t size;
    GLenum usage;
};

bool snapshot_save_state(struct snapshot *snapshot, struct gl_object object, struct error *error);
bool snapshot_save_contents(struct snapshot *snapshot, struct gl_object object,
                            struct error *error);

/* What snapshot_save_contents would take. */
size_t snapshot_contents_bytes(struct gl_object object);

/* May change the current program, so the context's state is to be restored afterwards. */
void snapshot_restore(const struct snapshot *snapshot, struct gl_object object);

void snapshot_finish(struct snapshot *snapshot);

/* Binds an object as its state table needs it, until snapshot_unbind. */
struct snapshot_binding {
    struct gl_object previous[2];
    size_t count;
    GLuint owner;
};

struct snapshot_binding snapshot_bind(struct gl_object object);
void snapshot_unbind(const struct snapshot_binding *binding);
