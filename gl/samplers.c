#include "gl/samplers.h"

#include "gl/context.h"

static size_t add_samplers(GLuint program, struct gl_sampled *sampled, size_t count) {
    gl_uniform_list uniforms = {0};
    gl_uniforms_read(program, GL_UNIFORMS_SAMPLERS, &uniforms);
    GLint app_unit = gl_get_integer(GL_ACTIVE_TEXTURE);
    ARRAY_FOR_EACH (uniform, &uniforms) {
        if (count < GL_MOST_SAMPLED) {
            struct gl_sampled *next = &sampled[count++];
            next->type = uniform->type;
            next->unit = uniform->value.u[0];
            gl_ActiveTexture(GL_TEXTURE0 + next->unit);
            gl_object_bound(GL_OBJECT_TEXTURE, uniform->type->texture_target, &next->texture);
        }
    }
    gl_ActiveTexture((GLenum)app_unit);
    ARRAY_FINISH(&uniforms);
    return count;
}

size_t gl_sampled_textures(struct gl_sampled *sampled) {
    if (!gl_has(GL_FEATURE_BASELINE)) {
        return 0;
    }
    GLuint fragment = gl_program_for_stage(GL_FRAGMENT_SHADER);
    GLuint vertex = gl_program_for_stage(GL_VERTEX_SHADER);
    size_t count = add_samplers(fragment, sampled, 0);
    return vertex == fragment ? count : add_samplers(vertex, sampled, count);
}
