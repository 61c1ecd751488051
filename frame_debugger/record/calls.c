/* The frame's list of calls. */
#include "frame_debugger/record/recording.h"

#include <string.h>

void recording_add_call(struct frame_call call) {
    struct frame_call *slot = recording ? ARRAY_PUSH(&recording->frame->calls) : NULL;
    if (slot) {
        *slot = call;
    } else {
        recording_out_of_memory();
    }
}

static const void *keep(const void *data, size_t size) {
    void *copy = recording_alloc(size);
    return copy ? memcpy(copy, data, size) : NULL;
}

void record_call(void (*replay)(const void *data), const void *data, size_t size) {
    recording_add_call((struct frame_call){replay, keep(data, size), GL_ID_COUNT});
}

static struct frame_call *last_call(void) {
    size_t count = recording ? recording->frame->calls.count : 0;
    return count ? &recording->frame->calls.items[count - 1] : NULL;
}

void record_command(void (*replay)(const void *data), const void *data, size_t size) {
    if (!recording) {
        return;
    }
    /* An app may poll a fence or a query a million times. */
    enum gl_id command = recording->command;
    struct frame_call *last = last_call();
    if (!replay && last && last->command == command && !last->replay &&
        memcmp(last->data, data, size) == 0) {
        last->repeats++;
        return;
    }
    recording_add_call((struct frame_call){replay, keep(data, size), command});
}

void record_outcome(void) {
    struct frame_call *last = last_call();
    if (last && recording->place && last->command == recording->command &&
        !gl_current->shape.is_open && !gl_is_compiling()) {
        last->error = (uint16_t)gl_guard_error_of_call();
        recording->has_call_failed = last->error != GL_NO_ERROR;
    }
    if (recording && recording->doubt.text[0] && !recording->has_call_failed) {
        recorder_abandon("%s", recording->doubt.text);
    }
}
