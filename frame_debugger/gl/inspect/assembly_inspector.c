/* The vertex assembly inspector. */
#include "frame_debugger/gl/inspect/inspectors.h"

#include "base/number.h"
#include "frame_debugger/gl/calls.h"
#include "frame_debugger/gl/probe/vertices.h"
#include "frame_debugger/gl/substitutes.h"
#include "gl/names.h"

#include <inttypes.h>

static void format_buffer(char *text, size_t size, GLuint buffer, const void *offset) {
    char name[FRAME_NAME_SIZE];
    if (buffer) {
        gl_object_describe((struct gl_object){GL_OBJECT_BUFFER, substitute_original(buffer)}, name,
                           sizeof name);
        text_format_more(text, size, "%s + %" PRIuPTR, name, (uintptr_t)offset);
    } else {
        text_format_more(text, size, "the app's memory");
    }
}

static void describe_attribute(void *data, const struct attribute_input *input) {
    char label[FRAME_NAME_SIZE];
    char text[256] = "constant ";
    struct attribute array = attribute_locate(input->index);
    text_format(label, sizeof label, "%s", input->name);
    if (input->index < ATTRIBUTE_FIRST_FIXED) {
        text_format(label, sizeof label, "%u %s", input->index, input->name);
    }
    if (!attribute_is_enabled(input->index)) {
        vertex_value value;
        vertices_read_constant(input->index, value);
        inspectors_format_numbers(text, sizeof text, value, COUNT_OF(value));
        inspector_rows_add(data, INSPECTOR_ROW_FIELD, label, "%s", text);
        return;
    }
    text_format(text, sizeof text, "%d × %s%s%s, ", array.size == GL_BGRA ? 4 : array.size,
                gl_short_name(gl_enum_name(array.type)), array.size == GL_BGRA ? " as BGRA" : "",
                array.is_integer      ? " as integers"
                : array.is_normalized ? " normalized"
                                      : "");
    if (array.stride) {
        text_format_more(text, sizeof text, "stride %d, ", array.stride);
    }
    if (attribute_divisor(input->index)) {
        text_format_more(text, sizeof text, "divisor %u, ", attribute_divisor(input->index));
    }
    format_buffer(text, sizeof text, array.buffer, array.pointer);
    inspector_rows_add(data, INSPECTOR_ROW_FIELD, label, "%s", text);
}

static void describe_vertices(struct inspector_rows *table, const struct frame_draw *draw) {
    struct vertex_table vertices;
    vertex_table_read(&vertices, draw);
    for (size_t i = 0; i < vertices.vertices.count; i++) {
        char label[16] = "cut";
        if (vertices.vertices.items[i] == GEOMETRY_RESTART) {
            inspector_rows_add(table, INSPECTOR_ROW_TEXT, label, "primitive restart");
            continue;
        }
        text_format(label, sizeof label, "%u", vertices.vertices.items[i]);
        ARRAY_FOR_EACH (column, &vertices.columns) {
            char text[256] = "";
            inspectors_format_numbers(text, sizeof text, column->values[i], column->components);
            inspector_rows_add(table, INSPECTOR_ROW_TEXT,
                               column == vertices.columns.items ? label : " ", "%s %s",
                               column->name, column->is_read[i] ? text : "n/a");
        }
    }
    if (vertices.vertices.count == 0) {
        inspector_rows_add(table, INSPECTOR_ROW_TEXT, "", "n/a");
    }
    vertex_table_finish(&vertices);
}

static void describe_legacy_draw(struct inspector_rows *table, const struct frame *frame,
                                 const struct frame_event *event) {
    size_t end = MIN_OF(event->call_end, event->call_index + (size_t)4 * VERTICES_LISTED);
    for (size_t i = event->call_index; i < end; i++) {
        char text[512];
        if (call_name(&frame->calls.items[i])) {
            inspector_rows_add(table, INSPECTOR_ROW_TEXT, "", "%s",
                               call_describe(&frame->calls.items[i], text, sizeof text));
        }
    }
    if (event->draw->legacy.is_list) {
        inspector_rows_add(table, INSPECTOR_ROW_TEXT, "", "n/a: they are inside the display list");
    }
}

void inspectors_describe_assembly(struct inspector_rows *table, const struct frame *frame,
                                  const struct frame_event *event, bool is_brief) {
    const struct gl_draw *draw = &event->draw->draw;
    struct call_argument arguments[CALL_MAX_ARGUMENTS];
    size_t count = call_arguments(&frame->calls.items[event->call_index], arguments);
    inspector_rows_add(table, INSPECTOR_ROW_FIELD, "call", "%s", event->call);
    for (size_t i = 0; i < count; i++) {
        inspector_rows_add(table, INSPECTOR_ROW_FIELD, arguments[i].name, "%s", arguments[i].text);
    }
    if (!event->draw->is_legacy_draw || event->draw->array_count > 0) {
        inspector_rows_add(table, INSPECTOR_ROW_HEADING, "", "arrays");
        if (draw->type) {
            char text[128] = "";
            format_buffer(text, sizeof text,
                          gl_bound_name(GL_OBJECT_BUFFER, GL_ELEMENT_ARRAY_BUFFER), draw->indices);
            inspector_rows_add(table, INSPECTOR_ROW_FIELD, "indices", "%s, %s",
                               gl_short_name(gl_enum_name(draw->type)), text);
        }
        attribute_visit_inputs(describe_attribute, table);
    }
    if (is_brief) {
        return;
    }
    inspector_rows_add(table, INSPECTOR_ROW_HEADING, "", "first vertices");
    if (event->draw->is_legacy_draw) {
        describe_legacy_draw(table, frame, event);
    } else {
        describe_vertices(table, event->draw);
    }
}
