/* The part of the `inspect` file that is read from GL. */
#include "frame_debugger/gl/inspect/file.h"

#include "base/number.h"
#include "frame_debugger/gl/inspect/describe.h"
#include "frame_debugger/gl/probe/vertices.h"
#include "frame_debugger/gl/substitutes.h"
#include "gl/names.h"

static void write_enum(struct json *json, const char *key, const char *name, int64_t value) {
    if (name) {
        json_string(json, key, name);
    } else {
        json_integer(json, key, value);
    }
}

static void write_known_enum(struct json *json, const char *key, GLenum value) {
    write_enum(json, key, gl_enum_name(value), value);
}

static void write_identity(struct json *json, struct gl_object object) {
    char label[256];
    gl_object_label(object, label, sizeof label);
    json_integer(json, "id", object.name);
    json_string(json, "label", label[0] ? label : NULL);
}

static void write_arguments(struct json *json, const struct gl_draw *draw) {
    if (!draw) {
        return;
    }
    write_enum(json, "mode", gl_primitive_name(draw->mode), draw->mode);
    if (draw->type) {
        write_known_enum(json, "index_type", draw->type);
        json_integer(json, "index_buffer",
                     substitute_original(gl_bound_name(GL_OBJECT_BUFFER, GL_ELEMENT_ARRAY_BUFFER)));
    }
    if (draw->is_indirect) {
        json_integer(json, "indirect_offset", (intptr_t)draw->indirect);
        return;
    }
    if (draw->count_list) {
        json_integer(json, "parts", draw->drawcount);
        return;
    }
    json_integer(json, draw->type ? "base_vertex" : "first",
                 draw->type ? draw->basevertex : draw->first);
    json_integer(json, "count", draw->count);
    json_integer(json, "instances", draw->instancecount);
}

static void write_attribute(void *data, const struct attribute_input *input) {
    struct json *json = data;
    struct attribute attribute = attribute_locate(input->index);
    json_begin_row(json, NULL);
    json_string(json, "name", input->name);
    json_number(json, "location", input->index < ATTRIBUTE_FIRST_FIXED ? input->index : UNKNOWN);
    json_bool(json, "enabled", attribute_is_enabled(input->index));
    json_integer(json, "buffer", substitute_original(attribute.buffer));
    json_integer(json, "size", attribute.size);
    write_known_enum(json, "type", attribute.type);
    json_bool(json, "normalized", attribute.is_normalized);
    json_integer(json, "stride", attribute.stride);
    json_bool(json, "integer", attribute.is_integer);
    json_number(json, "offset", attribute.buffer ? (double)(uintptr_t)attribute.pointer : UNKNOWN);
    json_integer(json, "divisor", attribute_divisor(input->index));
    json_end_object(json);
}

static void write_vertices(struct json *json, const struct frame_draw *draw) {
    struct vertex_table table;
    vertex_table_read(&table, draw);
    json_begin_array(json, "vertices");
    for (size_t i = 0; i < table.vertices.count; i++) {
        GLuint vertex = table.vertices.items[i];
        json_begin_row(json, NULL);
        json_number(json, "index", vertex == GEOMETRY_RESTART ? UNKNOWN : vertex);
        json_begin_array(json, "values");
        ARRAY_FOR_EACH (column, &table.columns) {
            json_numbers(json, NULL, column->values[i], column->components);
        }
        json_end_array(json);
        json_end_object(json);
    }
    json_end_array(json);
    vertex_table_finish(&table);
}

static void write_uniforms(struct json *json, const gl_uniform_list *uniforms) {
    json_begin_array(json, "uniforms");
    ARRAY_FOR_EACH (uniform, uniforms) {
        double value[COUNT_OF(uniform->value.d)];
        for (size_t i = 0; i < uniform->type->components; i++) {
            value[i] = gl_uniform_component(uniform, i);
        }
        json_begin_row(json, NULL);
        json_string(json, "name", uniform->name);
        json_string(json, "type", uniform->type->glsl);
        json_numbers(json, "value", value, uniform->type->components);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_program(struct json *json) {
    static const char *const source_keys[GL_DRAW_STAGES] = {
        "vertex_source", "tessellation_control_source", "tessellation_evaluation_source",
        "geometry_source", "fragment_source"};
    struct program_description programs;
    describe_programs(&programs);
    json_begin_object(json, "program");
    write_identity(json,
                   (struct gl_object){GL_OBJECT_PROGRAM, gl_program_for_stage(GL_FRAGMENT_SHADER)});
    json_bool(json, "edited", programs.is_edited);
    for (size_t stage = 0; stage < GL_DRAW_STAGES; stage++) {
        json_string(json, source_keys[stage], programs.sources.of_stage[stage]);
    }
    variant_refusal_write(json, "no_source", gl_sources_missing(0, GL_DRAW_STAGES));
    write_uniforms(json, &programs.uniforms);
    json_begin_array(json, "blocks");
    ARRAY_FOR_EACH (block, &programs.blocks) {
        json_begin_object(json, NULL);
        json_string(json, "name", block->name);
        json_string(json, "kind", block->is_storage ? "storage" : "uniform");
        json_integer(json, "binding", block->binding);
        json_integer(json, "buffer", substitute_original(block->buffer));
        json_integer(json, "offset", block->offset);
        write_uniforms(json, &block->members);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
    describe_programs_finish(&programs);
}

static void write_textures(struct json *json) {
    struct gl_sampled sampled[MAX_SAMPLED_TEXTURES];
    size_t count = gl_sampled_textures(sampled);
    json_begin_array(json, "textures");
    for (size_t i = 0; i < count; i++) {
        struct texture_description texture = describe_texture(&sampled[i]);
        bool known = texture.base.width > 0;
        json_begin_row(json, NULL);
        json_integer(json, "unit", sampled[i].unit);
        json_string(json, "sampler", sampled[i].type->glsl);
        json_string(json, "type", texture.type);
        write_identity(json, sampled[i].texture);
        json_number(json, "width", known ? texture.base.width : UNKNOWN);
        json_number(json, "height", known ? texture.base.height : UNKNOWN);
        json_number(json, "depth", known ? texture.base.depth : UNKNOWN);
        json_number(json, "levels", known ? texture.levels : UNKNOWN);
        json_string(json, "format", known ? gl_format_name(texture.base.internal_format) : NULL);
        write_known_enum(json, "min_filter", texture.min_filter);
        write_known_enum(json, "mag_filter", texture.mag_filter);
        write_known_enum(json, "wrap_s", texture.wrap[0]);
        write_known_enum(json, "wrap_t", texture.wrap[1]);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_word(struct json *json, const char *key, const struct state_item *item,
                       size_t index) {
    char type = item->row->types[index];
    if (type == 'b') {
        json_bool(json, key, item->v[index].i);
    } else if (type == 'f') {
        json_number(json, key, item->v[index].f);
    } else {
        write_enum(json, key, describe_word(item, index), item->v[index].i);
    }
}

static void write_item(void *json, const char *name, const struct state_item *item) {
    if (!item->row->types[1]) {
        write_word(json, name, item, 0);
        return;
    }
    json_begin_array(json, name);
    json_keep_on_one_line(json);
    for (size_t i = 0; item->row->types[i]; i++) {
        write_word(json, NULL, item, i);
    }
    json_end_array(json);
}

static void write_target(struct json *json, const struct frame_target *target,
                         const struct frame_attachments *all) {
    json_begin_object(json, "target");
    json_integer(json, "framebuffer", target->framebuffer);
    json_string(json, "name", target->name);
    json_integer(json, "width", target->width);
    json_integer(json, "height", target->height);
    json_string(json, "format", all->count ? describe_format(&all->images[all->main_image]) : NULL);
    json_integer(json, "samples", gl_get_integer(GL_SAMPLES));
    json_begin_array(json, "attachments");
    for (const struct frame_image *image = all->images; image < all->images + all->count; image++) {
        struct gl_object object = image->attachment.object;
        json_begin_row(json, NULL);
        json_string(json, "attachment", frame_attachment_names[frame_attachment_at(image->point)]);
        json_string(json, "format", describe_format(image));
        json_string(json, "kind", object.name ? gl_object_noun(object.kind) : "window");
        write_identity(json, object);
        json_integer(json, "first_layer", frame_image_layers(image).first);
        json_integer(json, "layers", frame_image_layers(image).count);
        json_integer(json, "views", image->attachment.views);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

void inspect_write_state(struct json *json, const struct frame *frame,
                         const struct frame_event *event) {
    write_arguments(json, replay_draw_of(event));
    write_target(json, &frame->base.summary.targets.items[event->target],
                 &frame->target_images.items[event->target]);
    json_begin_array(json, "attributes");
    attribute_visit_inputs(write_attribute, json);
    json_end_array(json);
    write_vertices(json, event->draw);
    write_program(json);
    write_textures(json);
    json_begin_object(json, "state");
    state_set state = {0};
    state_capture(&state_of_context, STATE_NAMED, 0, &state);
    describe_state(&state, write_item, json);
    ARRAY_FINISH(&state);
    json_end_object(json);
}
