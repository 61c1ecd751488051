#include "frame_debugger/gl/inspect/file.h"

#include "base/number.h"
#include "frame_debugger/gl/inspect/calls.h"
#include "gl/names.h"

static void write_triangles(struct json *json, const struct frame_event *event) {
    json_number(json, "triangles", event->triangles < 0 ? UNKNOWN : (double)event->triangles);
}

static void write_arguments(struct json *json, const struct frame_call *call) {
    struct call_argument arguments[CALL_MAX_ARGUMENTS];
    size_t count = call_arguments(call, arguments);
    json_begin_row(json, "arguments");
    for (size_t i = 0; i < count; i++) {
        json_string(json, arguments[i].name, arguments[i].text);
    }
    json_end_object(json);
}

static void write_calls(struct json *json, const struct frame *frame,
                        const struct frame_event *event) {
    json_begin_array(json, "calls");
    for (size_t i = call_first_before(frame, event); i < event->call_end; i++) {
        const struct frame_call *call = &frame->calls.items[i];
        if (!call_name(call)) {
            continue;
        }
        json_begin_row(json, NULL);
        json_string(json, "call", call_name(call));
        write_arguments(json, call);
        if (call->repeats) {
            json_integer(json, "times", (int64_t)call->repeats + 1);
        }
        if (call->error) {
            json_string(json, "error", gl_enum_name(call->error));
        }
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_changes(struct json *json, const struct draw_view *shown) {
    json_begin_array(json, "changed");
    for (size_t inspector = INSPECTOR_ASSEMBLY; inspector <= INSPECTOR_RASTER; inspector++) {
        const char *section = NULL;
        json->text.failed |= shown->inspectors[inspector].has_failed;
        ARRAY_FOR_EACH (row, &shown->inspectors[inspector].rows) {
            section = row->kind == INSPECTOR_ROW_HEADING ? row->value : section;
            if (row->is_changed) {
                json_begin_row(json, NULL);
                json_string(json, "inspector", inspector_names[inspector]);
                json_string(json, "section", section);
                json_string(json, "name", row->label);
                json_string(json, "was", row->was);
                json_string(json, "now", row->value);
                json_end_object(json);
            }
        }
    }
    json_end_array(json);
}

static void write_warnings(struct json *json, const struct warnings *warnings) {
    json_begin_array(json, "warnings");
    ARRAY_FOR_EACH (warning, &warnings->list) {
        json_begin_row(json, NULL);
        json_string(json, "rule", (*warning)->rule);
        json_string(json, "text", (*warning)->text);
        json_begin_array(json, "draws");
        ARRAY_FOR_EACH (draw, &(*warning)->draws) {
            json_integer(json, NULL, (int64_t)*draw);
        }
        json_end_array(json);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_events(struct json *json, const struct frame_summary *summary) {
    json_begin_array(json, "events");
    ARRAY_FOR_EACH (event, &summary->events) {
        json_begin_row(json, NULL);
        json_string(json, "call", event->call);
        if (event->draw_number) {
            json_integer(json, "index", (int64_t)event->draw_number);
            write_triangles(json, event);
            json_string(json, "label", event->label);
        }
        json_integer(json, "framebuffer", summary->targets.items[event->target].framebuffer);
        json_string(json, "group", event->groups);
        json_end_object(json);
    }
    json_end_array(json);
}

struct writing {
    struct json json;
    struct inspection inspection;
};

static void visit(void *data, const struct frame *frame, const struct frame_event *event) {
    struct writing *writing = data;
    struct json *json = &writing->json;
    if (event->draw_number == writing->inspection.draw_number) {
        json_begin_object(json, "draw");
        json_integer(json, "index", (int64_t)event->draw_number);
        json_string(json, "call", event->call);
        json_string(json, "group", event->groups);
        json_string(json, "label", event->label);
        write_arguments(json, &frame->calls.items[event->call_index]);
        write_triangles(json, event);
        inspect_write_state(json, frame, event);
        write_changes(json, writing->inspection.view);
        write_calls(json, frame, event);
        json_end_object(json);
    }
    writing->inspection.issue.visit(writing->inspection.issue.data, frame, event);
}

bool inspect_save(const struct frame *frame, struct inspection inspection, const char *path,
                  struct error *error) {
    const struct frame_summary *summary = &frame->base.summary;
    struct writing writing = {.inspection = inspection};
    struct json *json = &writing.json;
    json_begin_object(json, NULL);
    json_integer(json, "version", 1);
    json_integer(json, "frame", (int64_t)summary->number);
    json_integer(json, "draws", (int64_t)summary->draws.count);
    json_string(json, "replay", summary->differing_pixels ? "differs" : "exact");
    json_integer(json, "differing_pixels", (int64_t)summary->differing_pixels);
    if (inspection.draw_number) {
        replay_rewind(frame);
        replay_play(frame, inspection.draw_number, (struct replay_visitor){visit, &writing});
    } else {
        json_string(json, "draw", NULL);
    }
    write_warnings(json, inspection.warnings);
    write_events(json, summary);
    json_end_object(json);
    return json_save(json, path, error);
}
