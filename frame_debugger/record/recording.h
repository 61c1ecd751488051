/* The recorder's own state, shared by the files of this folder. */
#pragma once

#include "base/symbol.h"
#include "frame_debugger/record/record.h"
#include "frame_debugger/recorder.h"
#include "gl/guard.h"

struct recording {
    struct frame *frame;
    size_t budget_bytes;
    size_t snapshot_bytes;
    enum gl_id command;      /* the one that the app is calling */
    struct id_map own_names; /* of vhud's copies, by gl_object_id */
    bool target_is_known;    /* `target` still describes the draw framebuffer */
    size_t target;
    ARRAY(struct recorded_group {
        const char *name;
        const char *path;
    })
    groups;
    struct {
        GLuint buffer;
        size_t offset;
        size_t size;
    } unmapping;
};

/* NULL unless this thread is recording and has not given up. */
extern THREAD_LOCAL struct recording *recording;

/* Arena memory within the budget. NULL means that the frame has been abandoned. */
void *recording_alloc(size_t size);
bool recording_spend(size_t snapshot_bytes);
void recording_out_of_memory(void);

/* The object's entry, made if need be. NULL means that the frame has been abandoned. */
struct frame_object *recording_object(struct gl_object object);

/* Saves the contents before their first write. NULL as above. */
struct frame_object *recording_write(struct gl_object object);
void recording_save_window(void);

/* Saves what shaders can write through the bindings that the frame starts with. */
void recording_save_writable_bindings(void);

/* Lists the call about to be recorded as an event, and saves what it renders to. */
struct frame_event *recording_add_event(enum frame_event_kind kind);
