/* One of the app's objects as it was at one moment. Call inside a guard. */
#pragma once

#include "base/error.h"
#include "gl/state/attachment.h"
#include "gl/state/state.h"
#include "gl/uniforms.h"

struct saved_level {
    struct gl_level level;
    struct attachment copy; /* named 0 if the driver could not copy it */
};

struct version {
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

bool version_save_state(struct version *version, struct gl_object object, struct error *error);
bool version_save_contents(struct version *version, struct gl_object object, struct error *error);

/* What version_save_contents would take. */
size_t version_contents_bytes(struct gl_object object);

/* May change the current program, so the context's state is to be restored afterwards. */
void version_restore(const struct version *version, struct gl_object object);

void version_finish(struct version *version);

/* Binds an object as its state table needs it, until version_unbind. */
struct version_binding {
    struct gl_object previous[2];
    size_t count;
    GLuint owner;
};

struct version_binding version_bind(struct gl_object object);
void version_unbind(const struct version_binding *binding);
