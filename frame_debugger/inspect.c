#include "frame_debugger/inspect.h"

#include "base/json.h"
#include "base/number.h"
#include "frame_debugger/describe.h"
#include "gl/context.h"
#include "gl/names.h"

#include <stdlib.h>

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

static void write_triangles(struct json *json, const struct frame_event *event) {
    json_number(json, "triangles", event->triangles < 0 ? UNKNOWN : (double)event->triangles);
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
    struct attribute attribute = attribute_read(input->index);
    json_begin_object(json, NULL);
    json_keep_on_one_line(json);
    json_string(json, "name", input->name);
    json_number(json, "location", input->index < ATTRIBUTE_FIRST_FIXED ? input->index : UNKNOWN);
    json_bool(json, "enabled", attribute_is_enabled(input->index));
    json_integer(json, "buffer", attribute.buffer);
    json_integer(json, "size", attribute.size);
    write_known_enum(json, "type", attribute.type);
    json_bool(json, "normalized", attribute.is_normalized);
    json_integer(json, "stride", attribute.stride);
    json_integer(json, "divisor", attribute_divisor(input->index));
    json_end_object(json);
}

static void write_uniform(struct json *json, const struct gl_uniform *uniform) {
    json_begin_object(json, NULL);
    json_keep_on_one_line(json);
    json_string(json, "name", uniform->name);
    json_string(json, "type", uniform->type->glsl);
    json_begin_array(json, "value");
    for (size_t i = 0; i < uniform->type->components; i++) {
        if (uniform->type->scalar == GL_FLOAT) {
            json_number(json, NULL, uniform->value.f[i]);
        } else if (uniform->type->scalar == GL_INT) {
            json_integer(json, NULL, uniform->value.i[i]);
        } else {
            json_integer(json, NULL, uniform->value.u[i]);
        }
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_source(struct json *json, const char *key, GLenum stage) {
    char *source = gl_program_source(gl_program_for_stage(stage), stage);
    json_string(json, key, source);
    free(source);
}

static void write_program(struct json *json) {
    GLuint program = gl_program_for_stage(GL_FRAGMENT_SHADER);
    json_begin_object(json, "program");
    write_identity(json, (struct gl_object){GL_OBJECT_PROGRAM, program});
    write_source(json, "vertex_source", GL_VERTEX_SHADER);
    write_source(json, "fragment_source", GL_FRAGMENT_SHADER);
    gl_uniform_list uniforms = {0};
    json->text.failed |= !gl_uniforms_read(program, GL_UNIFORMS_ALL, &uniforms);
    json_begin_array(json, "uniforms");
    ARRAY_FOR_EACH (uniform, &uniforms) {
        write_uniform(json, uniform);
    }
    json_end_array(json);
    ARRAY_FINISH(&uniforms);
    json_end_object(json);
}

static void write_textures(struct json *json) {
    struct gl_sampled sampled[GL_MOST_SAMPLED];
    size_t count = gl_sampled_textures(sampled);
    json_begin_array(json, "textures");
    for (size_t i = 0; i < count; i++) {
        struct texture_description texture = describe_texture(&sampled[i]);
        bool known = texture.base.width > 0;
        json_begin_object(json, NULL);
        json_keep_on_one_line(json);
        json_integer(json, "unit", sampled[i].unit);
        json_string(json, "sampler", sampled[i].type->glsl);
        write_identity(json, sampled[i].texture);
        json_number(json, "width", known ? texture.base.width : UNKNOWN);
        json_number(json, "height", known ? texture.base.height : UNKNOWN);
        json_number(json, "levels", known ? texture.levels : UNKNOWN);
        json_string(json, "format", known ? gl_enum_name(texture.base.internal_format) : NULL);
        write_known_enum(json, "min_filter", texture.min_filter);
        write_known_enum(json, "mag_filter", texture.mag_filter);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_word(struct json *json, const char *key, char type, union state_word word) {
    switch (type) {
    case 'b':
        json_bool(json, key, word.i);
        break;
    case 'e':
        write_known_enum(json, key, (GLenum)word.i);
        break;
    case 'f':
        json_number(json, key, word.f);
        break;
    case 'k':
        write_enum(json, key, gl_blend_factor_name((GLenum)word.i), word.i);
        break;
    default:
        json_integer(json, key, word.i);
    }
}

static void write_state(struct json *json) {
    state_set state = {0};
    json->text.failed |= !state_capture(&state_of_context, STATE_ALL, 0, &state);
    json_begin_object(json, "state");
    ARRAY_FOR_EACH (item, &state) {
        const struct state_row *row = item->row;
        if (row->name && !row->types[1]) {
            write_word(json, row->name, row->types[0], item->v[0]);
        } else if (row->name) {
            json_begin_array(json, row->name);
            json_keep_on_one_line(json);
            for (size_t i = 0; row->types[i]; i++) {
                write_word(json, NULL, row->types[i], item->v[i]);
            }
            json_end_array(json);
        }
    }
    json_end_object(json);
    ARRAY_FINISH(&state);
}

static void write_target(struct json *json, const struct frame_target *target) {
    json_begin_object(json, "target");
    json_keep_on_one_line(json);
    json_integer(json, "framebuffer", target->framebuffer);
    json_string(json, "name", target->name);
    json_integer(json, "width", target->width);
    json_integer(json, "height", target->height);
    json_string(json, "format", target->format);
    json_end_object(json);
}

static void write_draw(struct json *json, const struct frame *frame,
                       const struct frame_event *event) {
    json_begin_object(json, "draw");
    json_integer(json, "index", (int64_t)event->draw_number);
    json_string(json, "call", event->call);
    json_string(json, "group", event->groups);
    write_arguments(json, replay_draw_of(event));
    write_triangles(json, event);
    write_target(json, &frame->summary.targets.items[event->target]);
    json_begin_array(json, "attributes");
    attribute_visit_inputs(write_attribute, json);
    json_end_array(json);
    write_program(json);
    write_textures(json);
    write_state(json);
    json_end_object(json);
}

static void write_events(struct json *json, const struct frame_summary *summary) {
    json_begin_array(json, "events");
    ARRAY_FOR_EACH (event, &summary->events) {
        json_begin_object(json, NULL);
        json_keep_on_one_line(json);
        json_string(json, "call", event->call);
        if (event->draw_number) {
            json_integer(json, "index", (int64_t)event->draw_number);
            write_triangles(json, event);
        }
        json_integer(json, "framebuffer", summary->targets.items[event->target].framebuffer);
        json_string(json, "group", event->groups);
        json_end_object(json);
    }
    json_end_array(json);
}

struct inspection {
    struct json json;
    size_t draw_number;
    struct replay_visitor issue;
};

static void visit(void *data, const struct frame *frame, const struct frame_event *event) {
    struct inspection *inspection = data;
    if (event->draw_number == inspection->draw_number) {
        write_draw(&inspection->json, frame, event);
    }
    inspection->issue.visit(inspection->issue.data, frame, event);
}

bool inspect_save(const struct frame *frame, size_t draw_number, struct replay_visitor issue,
                  const char *path, struct error *error) {
    const struct frame_summary *summary = &frame->summary;
    struct inspection inspection = {.draw_number = draw_number, .issue = issue};
    struct json *json = &inspection.json;
    json_begin_object(json, NULL);
    json_integer(json, "version", 1);
    json_integer(json, "frame", (int64_t)summary->number);
    json_integer(json, "draws", (int64_t)summary->draws.count);
    json_string(json, "replay", summary->differing_pixels ? "differs" : "exact");
    json_integer(json, "differing_pixels", (int64_t)summary->differing_pixels);
    if (draw_number) {
        replay_rewind(frame);
        replay_play(frame, draw_number, (struct replay_visitor){visit, &inspection});
    } else {
        json_string(json, "draw", NULL);
    }
    write_events(json, summary);
    json_end_object(json);
    return json_save(json, path, error);
}
