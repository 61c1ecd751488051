#include "demo/renderer.h"

#include "demo/debug.h"

#include <stddef.h>

void renderer_create(struct renderer *renderer, unsigned fixes) {
    *renderer = (struct renderer){.shadow_map = target_create_shadow_map()};
    models_create(renderer->meshes);
    programs_create(renderer->programs, fixes);
    textures_create(renderer->textures, fixes);
    glGenBuffers(1, &renderer->frame_uniforms);
    glBindBufferBase(GL_UNIFORM_BUFFER, PROGRAM_FRAME_BINDING, renderer->frame_uniforms);
    glBufferData(GL_UNIFORM_BUFFER, sizeof(struct camera), NULL, GL_DYNAMIC_DRAW);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glPolygonOffset(2.5f, 4);
}

void renderer_destroy(const struct renderer *renderer) {
    target_destroy(&renderer->scene_target);
    target_destroy(&renderer->shadow_map);
    glDeleteBuffers(1, &renderer->frame_uniforms);
    textures_destroy(renderer->textures);
    programs_destroy(renderer->programs);
    models_destroy(renderer->meshes);
}

static void bind_texture(int unit, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
}

static void set_blend(enum blend blend) {
    if (blend == BLEND_OPAQUE) {
        glDisable(GL_BLEND);
    } else {
        glEnable(GL_BLEND);
    }
    glDepthMask(blend == BLEND_OPAQUE);
}

static void draw_objects(const struct renderer *renderer, const struct scene *scene,
                         enum layer_id layer, const struct program *program) {
    const struct mesh *bound = NULL;
    for (int i = 0; i < scene->object_count; i++) {
        const struct object *object = &scene->objects[i];
        if (object->layer != layer) {
            continue;
        }
        const struct mesh *mesh = &renderer->meshes[object->model];
        if (mesh != bound) {
            mesh_bind(mesh);
            bound = mesh;
        }
        if (program->model_location >= 0) {
            glUniformMatrix4fv(program->model_location, 1, GL_FALSE, object->placement.m[0]);
        }
        if (program->tint_location >= 0) {
            const struct vec4 tint = object->tint;
            glUniform4f(program->tint_location, tint.x, tint.y, tint.z, tint.w);
        }
        mesh_draw(mesh, object->instances);
    }
}

static void draw_shadow_pass(const struct renderer *renderer, const struct scene *scene) {
    const struct program *program = &renderer->programs[PROGRAM_SHADOW];
    debug_group_push("Shadow pass");
    target_bind(&renderer->shadow_map);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glUseProgram(program->name);
    for (int i = 0; i < LAYER_COUNT; i++) {
        if (layers[i].passes & PASS_SHADOW) {
            debug_group_push(layers[i].name);
            draw_objects(renderer, scene, i, program);
            debug_group_pop();
        }
    }
    glDisable(GL_POLYGON_OFFSET_FILL);
    debug_group_pop();
}

static void draw_scene_pass(const struct renderer *renderer, const struct scene *scene) {
    debug_group_push("Scene pass");
    target_bind(&renderer->scene_target);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    bind_texture(PROGRAM_SHADOW_UNIT, renderer->shadow_map.texture);
    for (int i = 0; i < LAYER_COUNT; i++) {
        const struct layer *layer = &layers[i];
        if (layer->passes & PASS_SCENE) {
            const struct program *program = &renderer->programs[layer->program];
            debug_group_push(layer->name);
            glUseProgram(program->name);
            bind_texture(PROGRAM_IMAGE_UNIT, renderer->textures[layer->texture]);
            set_blend(layer->blend);
            draw_objects(renderer, scene, i, program);
            debug_group_pop();
        }
    }
    set_blend(BLEND_OPAQUE);
    bind_texture(PROGRAM_SHADOW_UNIT, 0);
    debug_group_pop();
}

static void draw_post_pass(const struct renderer *renderer, int width, int height) {
    const struct mesh *quad = &renderer->meshes[MODEL_QUAD];
    debug_group_push("Post-process");
    target_bind(&(struct target){.width = width, .height = height});
    glUseProgram(renderer->programs[PROGRAM_POST].name);
    bind_texture(PROGRAM_IMAGE_UNIT, renderer->scene_target.texture);
    mesh_bind(quad);
    mesh_draw(quad, 1);
    bind_texture(PROGRAM_IMAGE_UNIT, 0);
    debug_group_pop();
}

void renderer_draw(struct renderer *renderer, const struct scene *scene, int width, int height) {
    if (renderer->scene_target.width != width || renderer->scene_target.height != height) {
        target_destroy(&renderer->scene_target);
        renderer->scene_target = target_create_scene(width, height);
    }
    glBindBuffer(GL_UNIFORM_BUFFER, renderer->frame_uniforms);
    glBufferSubData(GL_UNIFORM_BUFFER, 0, sizeof scene->camera, &scene->camera);

    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    draw_shadow_pass(renderer, scene);
    draw_scene_pass(renderer, scene);
    glDisable(GL_CULL_FACE);
    glDisable(GL_DEPTH_TEST);
    draw_post_pass(renderer, width, height);
}
