#include "gl/copy/quad.h"

#include "gl/context.h"
#include "gl/guard.h"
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
    gl_GenBuffers(1, &quad->buffer);
    gl_BindBuffer(GL_ARRAY_BUFFER, quad->buffer);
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
        recipe.vertex = vertex_source;
        recipe.attributes = (const char *[]){"corner", NULL};
        kept->program = gl_own_hold_program(GL_HOLDER_PROGRAM_VARIANTS,
                                            gl_program_build(&gl_current->features, recipe, error));
    }
    return kept ? kept->program.object.name : 0;
}

bool quad_begin(struct quad *quad, struct gl_program_recipe recipe, struct gl_object texture,
                const struct gl_level *size, struct error *error) {
    assert(gl_guard_is_active());
    const struct state_table *arrays = &state_of_objects[GL_OBJECT_VERTEX_ARRAY];
    *quad = (struct quad){.vertex_array = {GL_OBJECT_VERTEX_ARRAY}};
    if (!state_capture(&state_of_context, STATE_ALL, 0, &quad->app_context)) {
        return FAIL(error, "out of memory");
    }
    if (gl_has(GL_FEATURE_VERTEX_ARRAY)) {
        GL_BY_FEATURE(VERTEX_ARRAY, GenVertexArrays)(1, &quad->vertex_array.name);
        gl_object_bind(quad->vertex_array);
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
    if (gl_has(GL_FEATURE_ES3)) {
        gl_BindSampler(0, 0);
    }
    set_up_corners(quad);
    gl_ActiveTexture(GL_TEXTURE0);
    gl_object_bind(texture);
    gl_UseProgram(quad->program);
    gl_Viewport(0, 0, size->width, size->height);
    return quad->program != 0;
}

void quad_draw(void) {
    gl_DrawArrays(GL_TRIANGLES, 0, 3);
}

void quad_end(struct quad *quad) {
    state_restore(&quad->app_arrays);
    state_restore(&quad->app_context);
    if (quad->vertex_array.name) {
        gl_object_delete(quad->vertex_array);
    }
    gl_DeleteBuffers(1, &quad->buffer);
    ARRAY_FINISH(&quad->app_arrays);
    ARRAY_FINISH(&quad->app_context);
}
