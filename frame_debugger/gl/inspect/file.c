#include "frame_debugger/gl/inspect/file.h"

#include "frame_debugger/gl/calls.h"
#include "frame_debugger/inspect_file.h"
#include "gl/names.h"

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
            inspect_file_write_stack(json, call->origin);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

struct writing {
    struct json *json;
    size_t draw_number;
    const struct draw_view *view;
    struct replay_visitor issue;
};

static void visit(void *data, const struct frame *frame, const struct frame_event *event) {
    struct writing *writing = data;
    struct json *json = writing->json;
    if (event->draw_number == writing->draw_number) {
        write_arguments(json, &frame->calls.items[event->call_index]);
        inspect_file_write_triangles(json, event);
        inspect_write_state(json, frame, event);
        inspect_file_write_changes(json, writing->view);
        write_calls(json, frame, event);
    }
    writing->issue.visit(writing->issue.data, frame, event);
}

void inspect_write_draw(struct json *json, const struct frame *frame, size_t draw_number,
                        const struct draw_view *view, struct replay_visitor issue) {
    struct writing writing = {json, draw_number, view, issue};
    replay_rewind(frame);
    replay_play(frame, draw_number, (struct replay_visitor){visit, &writing});
}
