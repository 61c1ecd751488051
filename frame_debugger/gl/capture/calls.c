/* The frame's list of calls. */
#include "frame_debugger/gl/capture/cost.h"
#include "frame_debugger/gl/capture/origin.h"
#include "frame_debugger/gl/capture/state.h"

#include <string.h>

void capture_add_call(struct frame_call call) {
    struct frame_call *slot = current_capture ? ARRAY_PUSH(&current_capture->frame->calls) : NULL;
    if (slot) {
        *slot = call;
    } else {
        capture_out_of_memory();
    }
}

static const void *keep(const void *data, size_t size) {
    void *copy = capture_alloc(size);
    return copy ? memcpy(copy, data, size) : NULL;
}

void capture_call(void (*replay)(const void *data), const void *data, size_t size) {
    capture_add_call((struct frame_call){replay, keep(data, size), GL_ID_COUNT});
}

void capture_upload_call(void (*replay)(const void *data), const void *data, size_t size) {
    capture_add_call((struct frame_call){replay, keep(data, size), GL_ID_COUNT, .is_upload = true});
}

static struct frame_call *last_call(void) {
    size_t count = current_capture ? current_capture->frame->calls.count : 0;
    return count ? &current_capture->frame->calls.items[count - 1] : NULL;
}

void capture_command(void (*replay)(const void *data), const void *data, size_t size) {
    if (!current_capture) {
        return;
    }
    /* An app may poll a fence or a query a million times. */
    enum gl_id command = current_capture->command;
    struct frame_call *last = last_call();
    if (!replay && last && last->command == command && !last->replay &&
        memcmp(last->data, data, size) == 0) {
        last->repeats++;
        return;
    }
    capture_add_call((struct frame_call){replay, keep(data, size), command});
}

static const struct origin *find_origin_of_error(void) {
    struct capture_cost cost = capture_cost_begin();
    const struct origin *origin = capture_origin();
    capture_cost_end(cost);
    return origin;
}

/* A repeat counts as the same call only if any error of it comes from the same place. */
static void note_error(struct frame_call *last, GLenum error) {
    struct frame_call call = {last->replay, last->data, last->command, (uint16_t)error,
                              .origin = error ? find_origin_of_error() : NULL};
    if (!last->repeats) {
        *last = call;
    } else if (call.error != last->error || call.origin != last->origin) {
        last->repeats--;
        capture_add_call(call);
    }
}

void capture_outcome(void) {
    struct frame_call *last = last_call();
    if (last && current_capture->binding && last->command == current_capture->command &&
        !gl_current->legacy_draw.is_open && !gl_is_compiling()) {
        GLenum error = capture_cost_read_error();
        current_capture->has_call_failed = error != GL_NO_ERROR;
        note_error(last, error);
    }
    if (current_capture && current_capture->has_pending_refusal &&
        !current_capture->has_call_failed) {
        capture_abandon("%s", current_capture->pending_refusal.text);
    }
}
