/* The capture's own state, shared by the files of this folder. */
#pragma once

#include "base/symbol.h"
#include "frame_debugger/gl/capture/capture.h"
#include "frame_debugger/gl/capture/hooks.h"
#include "gl/guard.h"

/* Of vertices, both ends included. */
struct vertex_range {
    int64_t first;
    int64_t last;
};

#define EMPTY_VERTEX_RANGE ((struct vertex_range){INT64_MAX, -1})

struct foreign_write {
    const struct gl_share_group *share_group;
    GLuint texture;
};

struct capture {
    struct frame *frame;
    struct frame_binding *binding; /* of the latest call */
    capture_surface_getter *get_surface;
    bool is_on_worker;
    unsigned last_worker; /* the number of its context */
    size_t budget_bytes;
    size_t snapshot_bytes;
    enum gl_id command; /* the one that the app is calling */
    bool has_pending_refusal;
    struct error
        pending_refusal; /* why the frame is refused, unless the driver rejects this call */
    bool has_call_failed;
    bool has_missed_calls;
    struct id_map own_names; /* of vhud's copies, by frame_object_id */
    bool target_is_known;    /* `target` still describes the draw framebuffer */
    size_t target;
    struct {
        GLuint buffer;
        size_t offset;
        size_t size;
    } result;                /* see capture_buffer_result */
    bool has_pending_writes; /* to buffers, which their maps may not show yet */
    size_t copied_textures;
    struct id_map called_lists; /* with 0 for any */
    struct {
        struct frame_draw *stored;    /* NULL outside a legacy draw */
        struct vertex_range elements; /* that glArrayElement has named */
    } legacy_draw;
    ARRAY(const struct mapped_read *) mapped_reads;
    struct id_map mapped_reads_by_range;
    struct id_map origins_by_trace; /* see origin.h */
    ARRAY(struct foreign_write) foreign_writes;
};

/* NULL unless this thread's call is being captured, and the frame has not been given up. */
extern THREAD_LOCAL struct capture *current_capture;

/* Arena memory within the budget. NULL means that the frame has been abandoned. */
void *capture_alloc(size_t size);
bool capture_charge_budget(size_t snapshot_bytes);
void capture_out_of_memory(void);

/* Gives the frame up after the call under way, unless the driver rejects that. */
PRINTF_LIKE(1) void capture_abandon_unless_rejected(const char *reason, ...);

/* As capture_copy, with zeros for what cannot be read. */
const void *capture_copy_padded(const void *data, int64_t size);

void capture_add_call(struct frame_call call);

/* As capture_call, for a step that writes what the app put in a mapped buffer. */
void capture_upload_call(void (*replay)(const void *data), const void *data, size_t size);

/* Adds a step of vhud's own to the replay, with a copy of its data. */
void capture_call(void (*replay)(const void *data), const void *data, size_t size);

/* The object's entry, made if need be. NULL means that the frame has been abandoned. */
struct frame_object *capture_object(struct gl_object object);

void capture_save_state(struct gl_object object);

/* Saves the contents before their first write. NULL as above. */
struct frame_object *capture_save_object(struct gl_object object);
void capture_save_window(void);

/* Saves the images that the next call renders to. */
void capture_save_target(void);

/* The same for a buffer that shaders can write to. */
void capture_write_by_shader(GLuint buffer);

/* Saves what shaders can write through the bindings that the frame starts with. */
void capture_save_writable_bindings(void);

/* Lists the call about to be captured as an event, and saves what it renders to. */
struct frame_event *capture_add_event(enum frame_event_kind kind, struct origin *origin);

/* Why the current context cannot be replayed from here on; NULL if it can. */
const char *capture_find_obstacle(void);

/* Adds the current context and surface, and saves their state. NULL if that is not possible. */
struct frame_binding *capture_add_binding(void);

/* Makes the calls from here on the current context's and surface's. */
void capture_enter_binding(void);
void capture_save_final_state(void);

/* At the frame's end. False means that the frame has been abandoned. */
bool capture_make_current(const struct frame_binding *binding);

/* See stand_ins.c. A context loses its stand-in if the presenting thread turns out to use it. */
bool capture_has_stand_in(void);
bool capture_give_stand_in(struct frame_binding *binding);
void capture_note_draw_for_stand_in(const struct frame_draw *draw);
void capture_drop_stand_in(const struct frame_binding *first_of_context);
void capture_use_bound_containers(void);
void capture_delete_container(struct gl_object container);
void capture_build_stand_ins(void);

/* See foreign.c. */
void capture_add_foreign_call(struct capture *capture, enum gl_id id);
void capture_check_foreign_writes(void);

/* At the frame's end: visits each object inside a guard, with its context current. */
void capture_visit_objects(void (*visit)(struct frame_object *entry));

/* Copies what a draw reads from the app's memory. `range` is found unless it is given. */
void capture_copy_inputs(struct frame_draw *stored, const struct vertex_range *range);

/* Reads through persistent maps. A negative size reads to the end. */
bool capture_has_persistent_maps(void);
void capture_read_shader_buffers(void);
void capture_check_mapped_reads(void);

/* At the frame's end. See frame_debugger/gl/substitutes.h. */
void capture_make_substitutes(void);

void capture_draw_from_feedback(const struct gl_draw *draw);

/* Each gives the frame up if the current context writes what cannot be saved. */
void capture_note_drawn_buffers(void);
void capture_check_imaging(void);

void capture_store_legacy_draw(const struct gl_legacy_draw *legacy);

/* Just after an event has been added: a clear of these buffers, or with none of them, a draw. */
void capture_check_uncopied(GLbitfield cleared);
