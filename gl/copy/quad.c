#include "gl/copy/quad.h"

#include "gl/context.h"
#include "gl/guard.h"
#include "gl/hazards.h"
#include "gl/program_variant.h"

#include <assert.h>
#include <string.h>

static const char vertex_source[] =
    "attribute vec2 corner;\n"
    "varying vec2 position;\n"
    "void main() {\n"
    "    position = corner;\n"
    "    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);\n"
    "}\n";

static void neutralize(const struct state_table *table) {
    state_set unused = {0};
    state_neutralize(table, STATE_DRAWING, &unused);
    ARRAY_FINISH(&unused);
}

static void set_up_corners(struct quad *quad) {
    static const GLfloat corners[] = {0, 0, 2, 0, 0, 2};
    quad->buffer = gl_own_create(GL_OBJECT_BUFFER, GL_ARRAY_BUFFER);
    gl_object_bind(quad->buffer);
    gl_BufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    gl_VertexAttribPointer(0, 2, GL_FLOAT, false, 0, NULL);
    gl_EnableVertexAttribArray(0);
}

/* Every rewind draws a quad, and compiling would take far longer than the draw. */
static GLuint find_program(struct gl_program_recipe recipe, struct error *error) {
    bool is_new;
    struct gl_program_variant *kept =
        gl_program_variant_kept(id_hash(0, recipe.fragment, strlen(recipe.fragment)), &is_new);
    error_format(error, "out of memory");
    if (kept && !kept->program.object.name) {
        recipe.vertex = recipe.vertex ? recipe.vertex : vertex_source;
        recipe.attributes = (const char *[]){"corner", NULL};
        kept->program = gl_own_hold_program(GL_HOLDER_PROGRAM_VARIANTS,
                                            gl_program_build(&gl_current->features, recipe, error));
    }
    return kept ? kept->program.object.name : 0;
}

/* It is kept, since the name of a vertex array cannot be recycled. */
static bool bind_vertex_array(void) {
    struct gl_held *held = &gl_current->quad_vertex_array;
    if (!gl_own_name(held)) {
        *held = gl_own_hold(GL_HOLDER_QUADS, GL_OBJECT_VERTEX_ARRAY, GL_NONE);
    }
    gl_object_bind(held->object);
    return held->object.name != 0;
}

static bool begin(struct quad *quad, unsigned saved_tags, struct gl_program_recipe recipe,
                  const struct gl_level *size, struct error *error) {
    assert(gl_guard_is_active());
    const struct state_table *arrays = &state_of_objects[GL_OBJECT_VERTEX_ARRAY];
    *quad = (struct quad){.app_bindings = {{GL_OBJECT_PROGRAM},
                                           {GL_OBJECT_VERTEX_ARRAY},
                                           {GL_OBJECT_BUFFER, 0, GL_ARRAY_BUFFER}}};
    for (size_t i = 0; i < COUNT_OF(quad->app_bindings); i++) {
        struct gl_object *bound = &quad->app_bindings[i];
        bound->name = gl_bound_name(bound->kind, bound->target);
    }
    if (!state_capture(&state_of_context, saved_tags, 0, &quad->app_context)) {
        return FAIL(error, "out of memory");
    }
    if (gl_has(GL_FEATURE_VERTEX_ARRAY)) {
        if (!bind_vertex_array()) {
            return FAIL(error, "out of memory");
        }
    } else if (state_capture(arrays, STATE_ALL, 0, &quad->app_arrays)) {
        neutralize(arrays);
    } else {
        return FAIL(error, "out of memory");
    }
    quad->program = find_program(recipe, error);
    neutralize(&state_of_context);
    if (gl_has(GL_FEATURE_CLIP_CONTROL)) {
        GL_BY_FEATURE(CLIP_CONTROL, ClipControl)(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    }
    set_up_corners(quad);
    gl_UseProgram(quad->program);
    gl_Viewport(0, 0, size->width, size->height);
    return quad->program != 0;
}

bool quad_begin(struct quad *quad, struct gl_program_recipe recipe, struct gl_object texture,
                const struct gl_level *size, struct error *error) {
    if (!begin(quad, STATE_ALL, recipe, size, error)) {
        return false;
    }
    if (gl_has(GL_FEATURE_ES3)) {
        gl_BindSampler(0, 0);
    }
    gl_ActiveTexture(GL_TEXTURE0);
    gl_object_bind(texture);
    return true;
}

/* Setting the blending of all draw buffers overwrites what the app has set by index. */
bool quad_begin_plain(struct quad *quad, struct gl_program_recipe recipe,
                      const struct gl_level *size, struct error *error) {
    const unsigned changed = STATE_DRAWING | STATE_BUCKET | STATE_LIMITS | STATE_PLACING;
    return begin(quad, gl_hazards(GL_HAZARD_UNSAVED_STATE) ? STATE_ALL : changed, recipe, size,
                 error);
}

void quad_draw(void) {
    gl_DrawArrays(GL_TRIANGLES, 0, 3);
}

void quad_end(struct quad *quad) {
    state_restore(&quad->app_arrays);
    state_restore(&quad->app_context);
    for (size_t i = 0; i < COUNT_OF(quad->app_bindings); i++) {
        gl_object_bind(quad->app_bindings[i]);
    }
    gl_own_delete(quad->buffer);
    ARRAY_FINISH(&quad->app_arrays);
    ARRAY_FINISH(&quad->app_context);
}

void quad_release(void) {
    if (gl_current && !gl_hazards(GL_HAZARD_INSIDE_BEGIN_END)) {
        gl_own_release(&gl_current->quad_vertex_array);
    }
}
