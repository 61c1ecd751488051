/*
 * What the sampler needs in order to repeat a legacy draw: a record of its calls, and the knowledge
 * that a display list leaves the same state however often it is called.
 */
#pragma once

#include "gl/legacy_draw.h"
#include "profiler/gl/sampling/repeated_draw.h"

#include <string.h>

/* Around a legacy draw of this thread's. The first comes before the driver's call. */
void repeats_start_recording(const struct gl_legacy_draw *draw);
/* False if nothing was recorded. Else `draw` holds until repeats_forget, unless there is `why_not`.
 */
bool repeats_stop_recording(struct repeated_draw *draw, const char **why_not);
void repeats_forget(void);

/* On the slow path: the function that records the call and passes it on, or NULL. */
gl_function repeats_intercept(enum gl_id id);

/* After glNewList and glEndList. */
void repeats_follow_list(void);

/* For the generated code. The first is NULL for a command that is not recorded. */
gl_function repeats_recorder(enum gl_id id);
typedef void repeats_player(gl_function function, const void *arguments);
/* Returns the function to pass the call on to. */
gl_function repeats_add(repeats_player *play, const void *arguments, size_t size);

static inline size_t repeats_material_count(GLenum name) {
    const size_t indexes = 3;
    const size_t rgba = 4;
    if (name == GL_AMBIENT || name == GL_DIFFUSE || name == GL_SPECULAR || name == GL_EMISSION ||
        name == GL_AMBIENT_AND_DIFFUSE) {
        return rgba;
    }
    return name == GL_COLOR_INDEXES ? indexes : name == GL_SHININESS;
}
