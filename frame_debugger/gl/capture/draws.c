/* Draws, in one call or from glBegin to glEnd. */
#include "base/number.h"
#include "frame_debugger/gl/capture/cost.h"
#include "frame_debugger/gl/capture/origin.h"
#include "frame_debugger/gl/capture/state.h"
#include "gl/copy/buffer.h"
#include "gl/restart.h"

static void replay_draw(const void *data) {
    gl_draw_issue(&((const struct frame_draw *)data)->draw);
}

static const char *label_of(struct gl_object object) {
    struct frame_object *entry = capture_object(object);
    if (entry && !entry->label) {
        char label[FRAME_NAME_SIZE];
        struct gl_guard guard = gl_guard_begin();
        gl_object_label(object, label, sizeof label);
        gl_guard_end(guard);
        entry->label = capture_text(label, -1);
    }
    return current_capture && entry ? entry->label : "";
}

static const char *find_label(void) {
    /* The program's entry is also what tells a later link that it was used. */
    const char *of_program =
        label_of((struct gl_object){GL_OBJECT_PROGRAM, gl_program_for_stage(GL_VERTEX_SHADER)});
    const char *of_arrays = label_of(
        (struct gl_object){GL_OBJECT_VERTEX_ARRAY, gl_bound_name(GL_OBJECT_VERTEX_ARRAY, GL_NONE)});
    return of_arrays[0] ? of_arrays : of_program;
}

/* Whatever must be replayed before the draw has been captured by now. */
static struct frame_event *add_draw_event(const struct frame_draw *stored, struct origin *origin) {
    const char *label = find_label();
    capture_note_draw_for_stand_in(stored);
    struct frame_event *event = capture_add_event(FRAME_EVENT_DRAW, origin);
    capture_check_uncopied(0);
    event = current_capture ? event : NULL;
    struct frame_summary *summary = event ? &current_capture->frame->base.summary : NULL;
    size_t *slot = event ? ARRAY_PUSH(&summary->draws) : NULL;
    if (!slot) {
        capture_out_of_memory();
        return NULL;
    }
    *slot = summary->events.count - 1;
    event->draw_number = summary->draws.count;
    event->draw = stored;
    event->label = label;
    return event;
}

static struct frame_draw *prepare(struct frame_draw contents) {
    struct frame_draw *stored =
        current_capture && current_capture->binding ? capture_alloc(sizeof *stored) : NULL;
    if (stored) {
        *stored = contents;
        capture_read_shader_buffers();
    }
    return stored;
}

static void store_draw(const struct gl_draw *draw) {
    struct frame_draw *stored = prepare((struct frame_draw){*draw, *draw});
    if (!stored) {
        return;
    }
    struct gl_guard guard = gl_guard_begin();
    capture_copy_inputs(stored, NULL);
    capture_draw_from_feedback(draw);
    GLuint indices = gl_restart_index(draw->type) < 0
                         ? 0
                         : gl_bound_name(GL_OBJECT_BUFFER, GL_ELEMENT_ARRAY_BUFFER);
    int64_t triangles = gl_restart_measure(draw, indices, buffer_read).primitives.triangles;
    gl_guard_end(guard);
    struct frame_event *event = add_draw_event(stored, capture_origin());
    if (event) {
        event->triangles = triangles;
        capture_add_call((struct frame_call){replay_draw, stored, draw->call});
    }
}

void capture_add_draw(const struct gl_draw *draw) {
    if (current_capture) {
        struct capture_cost cost = capture_cost_begin();
        store_draw(draw);
        capture_cost_end(cost);
    }
}

void capture_end_draw(void) {
    capture_outcome();
}

void capture_start_legacy_draw(const struct gl_legacy_draw *legacy) {
    if (!current_capture) {
        return;
    }
    struct capture_cost cost = capture_cost_begin();
    /* The driver has yet to see glBegin, so vhud may still call it. */
    bool is_open = gl_current->legacy_draw.is_open;
    gl_current->legacy_draw.is_open = false;
    struct gl_draw draw = {.call = current_capture->command, .instancecount = 1, .drawcount = 1};
    struct frame_draw *stored = prepare((struct frame_draw){draw, draw, true, *legacy});
    if (stored && add_draw_event(stored, capture_origin())) {
        current_capture->legacy_draw.stored = stored;
        current_capture->legacy_draw.elements = EMPTY_VERTEX_RANGE;
    }
    gl_current->legacy_draw.is_open = is_open;
    capture_cost_end(cost);
}

void capture_array_element(GLint index) {
    if (current_capture && !current_capture->legacy_draw.stored) {
        capture_abandon("it calls glArrayElement outside glBegin and glEnd");
    } else if (current_capture) {
        struct vertex_range *elements = &current_capture->legacy_draw.elements;
        *elements =
            (struct vertex_range){MIN_OF(elements->first, index), MAX_OF(elements->last, index)};
    }
}

void capture_store_legacy_draw(const struct gl_legacy_draw *legacy) {
    struct frame_draw *stored = current_capture->legacy_draw.stored;
    if (!stored) {
        return;
    }
    struct frame_summary *summary = &current_capture->frame->base.summary;
    struct frame_event *event =
        &summary->events.items[summary->draws.items[summary->draws.count - 1]];
    event->call_end = current_capture->frame->calls.count;
    event->triangles = legacy->triangles;
    stored->draw.mode = legacy->mode;
    stored->draw.count = legacy->vertices;
    current_capture->legacy_draw.stored = NULL;
    struct vertex_range elements = current_capture->legacy_draw.elements;
    if (elements.first <= elements.last) {
        struct capture_cost cost = capture_cost_begin();
        struct gl_guard guard = gl_guard_begin();
        capture_copy_inputs(stored, &elements);
        gl_guard_end(guard);
        capture_cost_end(cost);
    }
}
