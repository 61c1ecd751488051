/* The vertex assembly inspector. */
#include "frame_debugger/inspect/sheets.h"

#include "base/number.h"
#include "frame_debugger/inspect/calls.h"
#include "frame_debugger/probe/vertices.h"
#include "frame_debugger/substitutes.h"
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
        sheets_format_numbers(text, sizeof text, value, COUNT_OF(value));
        sheet_add(data, SHEET_FIELD, label, "%s", text);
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
    sheet_add(data, SHEET_FIELD, label, "%s", text);
}

static void describe_vertices(struct sheet *sheet, const struct frame_draw *draw) {
    struct vertex_table table;
    vertex_table_read(&table, draw);
    for (size_t i = 0; i < table.vertices.count; i++) {
        char label[16] = "cut";
        if (table.vertices.items[i] == GEOMETRY_RESTART) {
            sheet_add(sheet, SHEET_TEXT, label, "primitive restart");
            continue;
        }
        text_format(label, sizeof label, "%u", table.vertices.items[i]);
        ARRAY_FOR_EACH (column, &table.columns) {
            char text[256] = "";
            sheets_format_numbers(text, sizeof text, column->values[i], column->components);
            sheet_add(sheet, SHEET_TEXT, column == table.columns.items ? label : " ", "%s %s",
                      column->name, column->is_read[i] ? text : "n/a");
        }
    }
    if (table.vertices.count == 0) {
        sheet_add(sheet, SHEET_TEXT, "", "n/a");
    }
    vertex_table_finish(&table);
}

static void describe_shape(struct sheet *sheet, const struct frame *frame,
                           const struct frame_event *event) {
    size_t end = MIN_OF(event->call_end, event->call_index + (size_t)4 * VERTICES_LISTED);
    for (size_t i = event->call_index; i < end; i++) {
        char text[512];
        if (call_name(&frame->calls.items[i])) {
            sheet_add(sheet, SHEET_TEXT, "", "%s",
                      call_describe(&frame->calls.items[i], text, sizeof text));
        }
    }
    if (event->draw->shape.is_list) {
        sheet_add(sheet, SHEET_TEXT, "", "n/a: they are inside the display list");
    }
}

void sheets_describe_assembly(struct sheet *sheet, const struct frame *frame,
                              const struct frame_event *event, bool is_brief) {
    const struct gl_draw *draw = &event->draw->draw;
    struct call_argument arguments[CALL_MOST_ARGUMENTS];
    size_t count = call_arguments(&frame->calls.items[event->call_index], arguments);
    sheet_add(sheet, SHEET_FIELD, "call", "%s", event->call);
    for (size_t i = 0; i < count; i++) {
        sheet_add(sheet, SHEET_FIELD, arguments[i].name, "%s", arguments[i].text);
    }
    if (!event->draw->is_shape || event->draw->array_count > 0) {
        sheet_add(sheet, SHEET_HEADING, "", "arrays");
        if (draw->type) {
            char text[128] = "";
            format_buffer(text, sizeof text,
                          gl_bound_name(GL_OBJECT_BUFFER, GL_ELEMENT_ARRAY_BUFFER), draw->indices);
            sheet_add(sheet, SHEET_FIELD, "indices", "%s, %s",
                      gl_short_name(gl_enum_name(draw->type)), text);
        }
        attribute_visit_inputs(describe_attribute, sheet);
    }
    if (is_brief) {
        return;
    }
    sheet_add(sheet, SHEET_HEADING, "", "first vertices");
    if (event->draw->is_shape) {
        describe_shape(sheet, frame, event);
    } else {
        describe_vertices(sheet, event->draw);
    }
}
