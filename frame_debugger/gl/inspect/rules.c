#include "frame_debugger/gl/inspect/rules.h"

#include "base/number.h"
#include "frame_debugger/gl/inspect/describe.h"
#include "frame_debugger/gl/probe/vertices.h"
#include "frame_debugger/gl/substitutes.h"
#include "gl/context.h"
#include "gl/copy/buffer.h"
#include "gl/formats.h"
#include "gl/state/state.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

void rule_context_open(struct rule_context *draw, const struct frame *frame,
                       const struct frame_event *event) {
    assert(frame->has_guards && event->draw);
    draw->draw = event->draw;
    draw->target = &frame->target_images.items[event->target];
    draw->sampled_count = gl_sampled_textures(draw->sampled);
    draw->share_group = (uintptr_t)gl_current->share_group;
    draw->parts.count = 0;
    if (!geometry_parts(&event->draw->draw, &draw->parts)) {
        draw->parts.count = 0;
    }
}

static void release_uniforms(void *uniforms) {
    ARRAY_FINISH((gl_uniform_list *)uniforms);
    free(uniforms);
}

void rule_context_finish(struct rule_context *draw) {
    ARRAY_FINISH(&draw->parts);
    ARRAY_FINISH(&draw->vertices);
    id_map_finish(&draw->uniforms, release_uniforms);
}

static struct object_name { char text[FRAME_NAME_SIZE]; } name_of(struct gl_object object) {
    struct object_name name;
    if (object.kind == GL_OBJECT_BUFFER) {
        object.name = substitute_original(object.name);
    }
    gl_object_describe(object, name.text, sizeof name.text);
    return name;
}

static bool has_vertices(struct rule_context *draw, struct error *message) {
    bool has_any =
        draw->draw->draw.call != GL_ID_Begin ? !draw->parts.count : draw->draw->draw.count > 0;
    ARRAY_FOR_EACH (part, &draw->parts) {
        has_any |= part->count > 0 && part->instancecount > 0;
    }
    return has_any || FAIL(message, "it has no vertices or no instances");
}

static bool can_be_seen(struct rule_context *draw, struct error *message) {
    (void)draw;
    GLint viewport[4] = {0};
    GLint scissor[4] = {0};
    gl_GetIntegerv(GL_VIEWPORT, viewport);
    gl_GetIntegerv(GL_SCISSOR_BOX, scissor);
    if (state_is_enabled(GL_RASTERIZER_DISCARD)) {
        return true;
    }
    if (!viewport[2] || !viewport[3]) {
        return FAIL(message, "its viewport is empty");
    }
    if (gl_IsEnabled(GL_SCISSOR_TEST) && (!scissor[2] || !scissor[3])) {
        return FAIL(message, "its scissor box is empty");
    }
    return !gl_IsEnabled(GL_CULL_FACE) || gl_get_integer(GL_CULL_FACE_MODE) != GL_FRONT_AND_BACK ||
           FAIL(message, "it culls both faces");
}

static bool has_buffers_to_test(struct rule_context *draw, struct error *message) {
    (void)draw;
    if (gl_IsEnabled(GL_DEPTH_TEST) && !attachment_bits(GL_DEPTH_BITS)) {
        return FAIL(message, "the depth test is on, but the target has no depth buffer");
    }
    return !gl_IsEnabled(GL_STENCIL_TEST) || attachment_bits(GL_STENCIL_BITS) ||
           FAIL(message, "the stencil test is on, but the target has no stencil buffer");
}

/* The levels that a sampler may read. */
struct level_range {
    GLint first;
    GLint last;
};

static struct level_range levels_read(const struct gl_sampled *sampled) {
    bool has_range = gl_has(GL_FEATURE_ES3) || gl_has(GL_FEATURE_DESKTOP);
    GLint base = has_range ? describe_sampling(sampled, GL_TEXTURE_BASE_LEVEL) : 0;
    GLint last = has_range ? describe_sampling(sampled, GL_TEXTURE_MAX_LEVEL) : INT32_MAX;
    bool has_mipmaps =
        describe_sampling(sampled, GL_TEXTURE_MIN_FILTER) >= GL_NEAREST_MIPMAP_NEAREST;
    return (struct level_range){base, has_mipmaps ? last : base};
}

static bool is_complete(const struct gl_sampled *sampled, const struct gl_texture_layout *layout,
                        struct error *message) {
    struct level_range range = levels_read(sampled);
    bool is_cube = sampled->texture.target == GL_TEXTURE_CUBE_MAP;
    for (GLenum face = 0; face < (is_cube ? 6 : 1); face++) {
        GLenum target = is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : sampled->texture.target;
        const struct gl_level *level = NULL;
        for (GLint i = range.first; i <= range.last && (!level || level->width * level->height > 1);
             i++) {
            level = gl_layout_level(layout, target, i);
            if (!level) {
                return FAIL(message, "it samples %s, which lacks %s and so reads as black",
                            name_of(sampled->texture).text,
                            i > range.first ? "the mipmaps that its filter needs" : "an image");
            }
        }
    }
    return true;
}

static bool samples_whole_textures(struct rule_context *draw, struct error *message) {
    bool passes = true;
    for (size_t i = 0; passes && i < draw->sampled_count; i++) {
        const struct gl_sampled *sampled = &draw->sampled[i];
        struct gl_texture_layout layout;
        bool has_images = gl_texture_layout(sampled->texture, &layout) && layout.levels.count > 0;
        if (!has_images && !sampled->texture.name) {
            passes = FAIL(message, "it samples unit %u, where no texture is bound", sampled->unit);
        } else if (has_images && !layout.is_immutable && !layout.levels.items[0].samples) {
            passes = is_complete(sampled, &layout, message);
        }
        ARRAY_FINISH(&layout.levels);
    }
    return passes;
}

static bool has_no_feedback_loop(struct rule_context *draw, struct error *message) {
    for (size_t i = 0; i < draw->sampled_count * draw->target->count; i++) {
        const struct gl_sampled *sampled = &draw->sampled[i / draw->target->count];
        const struct frame_image *image = &draw->target->images[i % draw->target->count];
        bool is_written = attachment_aspect(image->point) == GL_COLOR_BUFFER_BIT ||
                          (gl_IsEnabled(GL_DEPTH_TEST) && gl_get_integer(GL_DEPTH_WRITEMASK));
        if (!is_written || !sampled->texture.name ||
            gl_object_id(sampled->texture) != gl_object_id(image->attachment.object)) {
            continue;
        }
        struct level_range range = levels_read(sampled);
        if (image->attachment.level >= range.first && image->attachment.level <= range.last) {
            return FAIL(message, "it samples %s while drawing to it",
                        name_of(sampled->texture).text);
        }
    }
    return true;
}

struct range_check {
    const struct gl_draw *part;
    GLuint highest;
    struct error *message;
    bool passes;
};

static void check_range(void *data, const struct attribute_input *input) {
    struct range_check *check = data;
    struct attribute array = attribute_locate(input->index);
    if (array.buffer && attribute_is_enabled(input->index) && gl_IsBuffer(array.buffer) &&
        vertices_bytes_needed(&array, check->part, check->highest) >
            (int64_t)buffer_status(array.buffer).size) {
        check->passes =
            FAIL(check->message, "attribute %.100s reads past the end of %s", input->name,
                 name_of((struct gl_object){GL_OBJECT_BUFFER, array.buffer}).text);
    }
}

static bool stays_in_its_buffers(struct rule_context *draw, struct error *message) {
    GLuint elements = gl_bound_name(GL_OBJECT_BUFFER, GL_ELEMENT_ARRAY_BUFFER);
    struct range_check check = {.message = message, .passes = true};
    for (size_t i = 0; check.passes && i < draw->parts.count; i++) {
        const struct gl_draw *part = check.part = &draw->parts.items[i];
        if (part->count <= 0 || part->instancecount <= 0) {
            continue;
        }
        if (part->type && elements && gl_IsBuffer(elements) &&
            (size_t)part->indices + (size_t)part->count * gl_type_bytes(part->type) >
                buffer_status(elements).size) {
            return FAIL(message, "its indices run past the end of %s",
                        name_of((struct gl_object){GL_OBJECT_BUFFER, elements}).text);
        }
        check.highest = part->type ? 0 : (GLuint)part->first + (GLuint)part->count - 1;
        bool has_indices = part->type && geometry_vertices(part, SIZE_MAX, &draw->vertices);
        for (size_t v = 0; has_indices && v < draw->vertices.count; v++) {
            GLuint vertex = draw->vertices.items[v];
            check.highest =
                vertex == GEOMETRY_RESTART ? check.highest : MAX_OF(check.highest, vertex);
        }
        attribute_visit_inputs(check_range, &check);
    }
    return check.passes;
}

static bool has_its_blocks(struct rule_context *draw, struct error *message) {
    (void)draw;
    /* Drivers round a block's size up to a whole vec4. */
    const int64_t max_padding = 12;
    block_list blocks = {0};
    bool passes = true;
    for (size_t stage = 0; stage < GL_DRAW_STAGES; stage++) {
        blocks_read(&blocks, gl_program_first_at(stage), false);
    }
    ARRAY_FOR_EACH (block, &blocks) {
        if (!block->buffer) {
            passes =
                FAIL(message, "block %s has no buffer at binding %u", block->name, block->binding);
        } else if (!block->is_storage && block->bound_bytes + max_padding < block->needed_bytes) {
            passes = FAIL(message, "block %s needs %" PRId64 " bytes, and has %" PRId64,
                          block->name, block->needed_bytes, block->bound_bytes);
        }
    }
    blocks_finish(&blocks);
    return passes;
}

static gl_uniform_list *find_uniforms(struct rule_context *draw, GLuint program) {
    uint64_t key = id_hash(draw->share_group, &program, sizeof program);
    bool is_new;
    gl_uniform_list *uniforms = id_map_get_or_add(&draw->uniforms, key, sizeof *uniforms, &is_new);
    if (is_new) {
        gl_uniforms_read(program, GL_UNIFORMS_ALL, uniforms);
    }
    return uniforms;
}

static bool has_no_nan_uniform(struct rule_context *draw, struct error *message) {
    for (size_t stage = 0; stage < GL_DRAW_STAGES; stage++) {
        GLuint program = gl_program_first_at(stage);
        gl_uniform_list *uniforms = program ? find_uniforms(draw, program) : NULL;
        for (size_t u = 0; uniforms && u < uniforms->count; u++) {
            struct gl_uniform *uniform = &uniforms->items[u];
            gl_uniform_refresh(program, uniform);
            for (size_t i = 0; i < uniform->type->components; i++) {
                if (!number_known(gl_uniform_component(uniform, i))) {
                    return FAIL(message, "uniform %s is NaN", uniform->name);
                }
            }
        }
    }
    return true;
}

const struct rule rules[] = {
    {"empty-draw", has_vertices},
    {"invisible", can_be_seen},
    {"missing-buffer", has_buffers_to_test},
    {"incomplete-texture", samples_whole_textures},
    {"feedback-loop", has_no_feedback_loop},
    {"out-of-range", stays_in_its_buffers},
    {"unbacked-block", has_its_blocks},
    {"nan-uniform", has_no_nan_uniform},
};
const size_t rule_count = COUNT_OF(rules);
