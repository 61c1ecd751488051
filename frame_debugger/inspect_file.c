#include "frame_debugger/inspect_file.h"

#include "base/number.h"

#include <stdlib.h>

/* About 16 MB of repeated stacks. */
enum {
    MAX_REPEATED_SITES = 100000
};

void inspect_file_write_triangles(struct json *json, const struct frame_event *event) {
    json_number(json, "triangles", event->triangles < 0 ? UNKNOWN : (double)event->triangles);
}

void inspect_file_write_stack(struct json *json, const struct origin *origin) {
    struct call_stack resolved;
    call_stack_resolve(&resolved, origin ? origin->stack : NULL);
    call_stack_write(&resolved, json, "stack");
}

void inspect_file_write_changes(struct json *json, const struct draw_view *view) {
    json_begin_array(json, "changed");
    for (size_t inspector = INSPECTOR_ASSEMBLY; inspector <= INSPECTOR_RASTER; inspector++) {
        const char *section = NULL;
        json->text.failed |= view->inspectors[inspector].has_failed;
        ARRAY_FOR_EACH (row, &view->inspectors[inspector].rows) {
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
        origin_write((*warning)->origin, json, "function");
        inspect_file_write_stack(json, (*warning)->origin);
        json_end_object(json);
    }
    json_end_array(json);
}

/* What the events write whose stack an earlier one has had. */
struct repeat {
    size_t first_event;
    bool is_cut;
    struct json stack; /* empty until it is needed */
};

static void release_repeat(void *repeat) {
    text_finish(&((struct repeat *)repeat)->stack.text);
    free(repeat);
}

static void write_stack_of_event(struct json *json, const struct frame_summary *summary,
                                 const struct frame_event *event, struct id_map *repeats) {
    bool is_first = false;
    struct repeat *repeat =
        id_map_get_or_add(repeats, (uintptr_t)event->origin, sizeof *repeat, &is_first);
    if (repeat && is_first) {
        *repeat = (struct repeat){(size_t)(event - summary->events.items), false, JSON_ON_ONE_LINE};
    }
    if (!repeat || is_first || !event->origin) {
        inspect_file_write_stack(json, event->origin);
        return;
    }
    if (!repeat->stack.text.length) {
        size_t max_sites = MAX_OF(MAX_REPEATED_SITES / summary->events.count, 1);
        struct call_stack resolved;
        call_stack_resolve(&resolved, event->origin->stack);
        repeat->is_cut = resolved.count > max_sites;
        resolved.count = MIN_OF(resolved.count, max_sites);
        call_stack_write(&resolved, &repeat->stack, NULL);
        json->text.failed |= repeat->stack.text.failed;
    }
    json_verbatim(json, "stack", text_string(&repeat->stack.text));
    if (repeat->is_cut) {
        json_integer(json, "whole_stack_in", (int64_t)repeat->first_event);
    }
}

static void write_events(struct json *json, const struct frame_summary *summary) {
    struct id_map repeats = {0};
    json_begin_array(json, "events");
    ARRAY_FOR_EACH (event, &summary->events) {
        json_begin_row(json, NULL);
        json_string(json, "call", event->call);
        if (event->draw_number) {
            json_integer(json, "index", (int64_t)event->draw_number);
            inspect_file_write_triangles(json, event);
            json_string(json, "label", event->label);
        }
        json_integer(json, "framebuffer", summary->targets.items[event->target].framebuffer);
        json_string(json, "group", event->groups);
        json_integer(json, "context", event->context);
        origin_write(event->origin, json, "function");
        write_stack_of_event(json, summary, event, &repeats);
        json_end_object(json);
    }
    json_end_array(json);
    id_map_finish(&repeats, release_repeat);
}

static void write_problem(void *json, const char *problem) {
    json_string(json, NULL, problem);
}

static void write_problems(struct json *json, const struct origins *origins) {
    json_begin_array(json, "symbol_problems");
    struct id_map told = {0};
    ARRAY_FOR_EACH (origin, &origins->all) {
        origin_list_problems(*origin, &told, write_problem, json);
    }
    id_map_finish(&told, NULL);
    json_end_array(json);
}

static void write_draw(struct json *json, struct captured_frame *frame, size_t draw_number,
                       const struct draw_view *view) {
    const struct frame_event *event = frame_summary_draw(&frame->summary, draw_number);
    json_begin_object(json, "draw");
    json_integer(json, "index", (int64_t)draw_number);
    json_string(json, "call", event->call);
    json_string(json, "group", event->groups);
    json_string(json, "label", event->label);
    origin_write(event->origin, json, "function");
    inspect_file_write_stack(json, event->origin);
    frame->ops->write_draw(frame, draw_number, view, json);
    json_end_object(json);
}

bool inspect_file_save(struct captured_frame *frame, size_t draw_number,
                       const struct draw_view *view, const struct warnings *warnings,
                       const char *path, struct error *error) {
    const struct frame_summary *summary = &frame->summary;
    struct json json = {0};
    json_begin_object(&json, NULL);
    json_integer(&json, "version", 1);
    json_integer(&json, "frame", (int64_t)summary->number);
    json_integer(&json, "draws", (int64_t)summary->draws.count);
    json_string(&json, "api", summary->api);
    json_string(&json, "replay", frame_summary_replay(summary));
    json_integer(&json, "differing_pixels", (int64_t)summary->differing_pixels);
    caveats_write(&summary->caveats, &json);
    if (draw_number) {
        write_draw(&json, frame, draw_number, view);
    } else {
        json_string(&json, "draw", NULL);
    }
    write_warnings(&json, warnings);
    write_problems(&json, &summary->origins);
    write_events(&json, summary);
    json_end_object(&json);
    return json_save(&json, path, error);
}
