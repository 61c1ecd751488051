/* Saving each object just before the frame first changes it. */
#include "base/own_time.h"
#include "frame_debugger/gl/capture/cost.h"
#include "frame_debugger/gl/capture/state.h"
#include "gl/context.h"
#include "gl/names.h"

static struct frame_object *find_or_add(struct gl_object object) {
    struct frame *frame = current_capture->frame;
    struct frame_object *entry = frame_find_object(frame, current_capture->binding, object);
    if (entry) {
        entry->object.target = entry->object.target ? entry->object.target : object.target;
        return entry;
    }
    entry = capture_alloc(sizeof *entry);
    if (!entry) {
        return NULL;
    }
    entry->object = object;
    entry->binding = current_capture->binding;
    struct frame_object **slot = ARRAY_PUSH(&frame->objects);
    if (slot) {
        *slot = entry;
    }
    if (!slot ||
        !id_map_put(&frame->objects_by_id, frame_object_id(entry->binding, object), entry)) {
        capture_out_of_memory();
        return NULL;
    }
    return entry;
}

struct frame_object *capture_object(struct gl_object object) {
    struct frame_object *entry = current_capture ? find_or_add(object) : NULL;
    bool has_storage = object.kind == GL_OBJECT_BUFFER || object.kind == GL_OBJECT_TEXTURE ||
                       object.kind == GL_OBJECT_RENDERBUFFER;
    if (entry && has_storage && !entry->has_existed) {
        entry->has_existed = gl_object_exists(object);
    }
    return entry;
}

static void note_own_name(const struct attachment *copy) {
    if (current_capture && copy->object.name &&
        !id_map_put(&current_capture->own_names,
                    frame_object_id(current_capture->binding, copy->object), current_capture)) {
        capture_out_of_memory();
    }
}

void capture_save_state(struct gl_object object) {
    struct frame_object *entry = capture_object(object);
    if (!entry || entry->before.has_state) {
        return;
    }
    struct own_span span = own_time_begin(DISTURBED_BY_CAPTURE);
    struct gl_guard guard = gl_guard_begin();
    struct error error;
    if (!snapshot_save_state(&entry->before, object, &error)) {
        capture_abandon("%s", error.text);
    }
    gl_guard_end(guard);
    own_time_end(span);
}

/* Contents are rewound in the reverse of this order, which matters where a view shares them. */
static void move_to_end(struct frame_object *entry) {
    struct frame_object **items = current_capture->frame->objects.items;
    struct frame_object *moved = entry;
    size_t i = current_capture->frame->objects.count;
    do {
        struct frame_object *displaced = items[--i];
        items[i] = moved;
        moved = displaced;
    } while (moved != entry);
}

struct frame_object *capture_save_object(struct gl_object object) {
    struct frame_object *entry = capture_object(object);
    if (!entry) {
        return NULL;
    }
    current_capture->has_pending_writes |= object.kind == GL_OBJECT_BUFFER;
    if (entry->before.has_contents && object.kind == GL_OBJECT_BUFFER &&
        current_capture->last_worker) {
        struct gl_guard guard = gl_guard_begin();
        entry->is_resized |= snapshot_contents_bytes(object) != entry->before.size;
        gl_guard_end(guard);
    }
    if (entry->before.has_contents) {
        return entry;
    }
    struct own_span span = own_time_begin(DISTURBED_BY_CAPTURE);
    move_to_end(entry);
    current_capture->copied_textures += object.kind == GL_OBJECT_TEXTURE;
    struct gl_guard guard = gl_guard_begin();
    struct error error;
    /* A software renderer waits to copy an image too. */
    if (object.kind == GL_OBJECT_BUFFER || gl_current->quirks.finish_is_free) {
        capture_cost_before_read();
    }
    if (capture_charge_budget(snapshot_contents_bytes(object)) &&
        !snapshot_save_contents(&entry->before, object, &error)) {
        capture_abandon("%s", error.text);
    }
    for (size_t i = 0; i < entry->before.levels.count; i++) {
        note_own_name(&entry->before.levels.items[i].copy);
    }
    gl_guard_end(guard);
    own_time_end(span);
    return current_capture ? entry : NULL;
}

/* A worker cannot switch contexts, so whichever first draws to the surface keeps its pixels. */
static void keep_surface_here(void) {
    struct frame_binding *here = current_capture->binding;
    const struct frame_binding *keeper = here->first_of_surface;
    if (keeper->window_before.color.data ||
        (!current_capture->is_on_worker && !frame_has_stand_in(keeper))) {
        return;
    }
    here->window = keeper->window;
    here->drawn_buffers = keeper->drawn_buffers;
    ARRAY_FOR_EACH (binding, &current_capture->frame->bindings) {
        if ((*binding)->surface == here->surface) {
            (*binding)->first_of_surface = here;
        }
    }
}

void capture_save_window(void) {
    if (current_capture) {
        keep_surface_here();
    }
    struct frame_binding *binding =
        current_capture ? current_capture->binding->first_of_surface : NULL;
    if (!binding || binding->window_before.color.data || !binding->window.width) {
        return;
    }
    /* Colour and depth, before and after. The copy must belong to the binding that keeps it. */
    size_t bytes = (size_t)binding->window.width * (size_t)binding->window.height * 4 * 4;
    struct own_span span = own_time_begin(DISTURBED_BY_CAPTURE);
    struct gl_binding here = gl_current_binding;
    struct error error = {"one of its contexts has moved to another thread"};
    bool is_saved = capture_charge_budget(bytes) && frame_make_native_current(&binding->app);
    if (is_saved) {
        struct gl_guard guard = gl_guard_begin();
        is_saved = window_snapshot_save(&binding->window_before, &binding->window, &error);
        gl_guard_end(guard);
    }
    frame_make_native_current(&here);
    own_time_end(span);
    if (!is_saved) {
        capture_abandon("%s", error.text);
    }
    note_own_name(&binding->window_before.depth);
    note_own_name(&binding->window_before.exact_color);
}

/* False for a name that the driver is about to refuse. */
static bool find_by_name(enum gl_object_kind kind, GLuint name, struct gl_object *object) {
    *object = (struct gl_object){kind, name};
    if (!current_capture ||
        (!name && kind != GL_OBJECT_FRAMEBUFFER && kind != GL_OBJECT_FEEDBACK)) {
        return false;
    }
    if (kind == GL_OBJECT_TEXTURE) {
        object->target = gl_texture_target_of(name);
        return object->target != GL_NONE;
    }
    object->target = kind == GL_OBJECT_RENDERBUFFER ? GL_RENDERBUFFER : GL_NONE;
    /* A sampler or a pipeline comes into being with its first change. */
    return !name || kind == GL_OBJECT_PROGRAM || kind == GL_OBJECT_SAMPLER ||
           kind == GL_OBJECT_PIPELINE || gl_object_exists(*object);
}

void capture_change(enum gl_object_kind kind, GLuint name) {
    struct gl_object object;
    if (find_by_name(kind, name, &object)) {
        current_capture->target_is_known &= kind != GL_OBJECT_FRAMEBUFFER;
        capture_save_state(object);
    }
}

static struct frame_object *write_named(enum gl_object_kind kind, GLuint name) {
    struct gl_object object;
    if (find_by_name(kind, name, &object)) {
        return capture_save_object(object);
    }
    capture_abandon_unless_rejected("it writes to %s %u, which vhud cannot save",
                                    gl_object_noun(kind), name);
    return NULL;
}

void capture_write(enum gl_object_kind kind, GLuint name) {
    write_named(kind, name);
}

/* Immutable storage is made only once. */
static void note_storage(struct frame_object *entry) {
    entry->is_respecified |= gl_commands[current_capture->command].kind != GL_CLASS_ONCE;
}

void capture_undefine(enum gl_object_kind kind, GLuint name) {
    struct frame_object *entry = write_named(kind, name);
    if (entry) {
        note_storage(entry);
        entry->is_undefined = true;
        current_capture->target_is_known = false;
    }
}

void capture_change_bound(enum gl_object_kind kind, GLenum target) {
    struct gl_object object;
    if (current_capture && gl_object_bound(kind, target, &object)) {
        current_capture->target_is_known &= kind != GL_OBJECT_FRAMEBUFFER;
        capture_save_state(object);
    }
}

void capture_change_current_program(void) {
    capture_change(GL_OBJECT_PROGRAM, gl_program_for_stage(GL_ACTIVE_PROGRAM));
}

/* A link cannot be undone, so the program's earlier life must lie outside the frame. */
void capture_link(GLuint program) {
    if (current_capture && (frame_find_object(current_capture->frame, current_capture->binding,
                                              (struct gl_object){GL_OBJECT_PROGRAM, program}) ||
                            program == gl_bound_name(GL_OBJECT_PROGRAM, GL_NONE))) {
        capture_abandon("it calls glLinkProgram on program %u, which it has already used", program);
    }
}

static bool is_proxy(GLenum target) {
    const char *name = gl_enum_name(target);
    return name && text_starts_with(name, "GL_PROXY_");
}

static struct frame_object *write_bound(enum gl_object_kind kind, GLenum target) {
    struct gl_object object;
    if (!current_capture) {
        return NULL;
    }
    if (!gl_object_bound(kind, target, &object)) {
        if (!is_proxy(target)) {
            capture_abandon_unless_rejected("it calls %s on target 0x%x, which vhud cannot save",
                                            gl_commands[current_capture->command].name, target);
        }
        return NULL;
    }
    /* A new size or format makes it another target. */
    current_capture->target_is_known &= kind == GL_OBJECT_BUFFER;
    return object.name || kind == GL_OBJECT_TEXTURE ? capture_save_object(object) : NULL;
}

void capture_write_bound(enum gl_object_kind kind, GLenum target) {
    write_bound(kind, target);
}

void capture_write_image(GLenum target, GLuint name) {
    write_named(target == GL_RENDERBUFFER ? GL_OBJECT_RENDERBUFFER : GL_OBJECT_TEXTURE, name);
}

bool capture_has_pack_buffer(void) {
    return gl_bound_name(GL_OBJECT_BUFFER, GL_PIXEL_PACK_BUFFER) != 0;
}

void capture_write_pack_buffer(void) {
    if (capture_has_pack_buffer()) {
        write_bound(GL_OBJECT_BUFFER, GL_PIXEL_PACK_BUFFER);
    }
}

static struct frame_object *define_bound(enum gl_object_kind kind, GLenum target) {
    struct frame_object *entry = write_bound(kind, target);
    if (entry) {
        note_storage(entry);
    }
    return entry;
}

void capture_define_texture(GLenum target) {
    define_bound(GL_OBJECT_TEXTURE, target);
}

void capture_undefine_texture(GLenum target, const void *pixels) {
    struct frame_object *entry = define_bound(GL_OBJECT_TEXTURE, target);
    if (entry && !pixels) {
        entry->is_undefined = true;
    }
}

void capture_undefine_renderbuffer(void) {
    struct frame_object *entry = define_bound(GL_OBJECT_RENDERBUFFER, GL_RENDERBUFFER);
    if (entry) {
        entry->is_undefined = true;
    }
}

/* A replay could not go back to the storage that it had before. */
void capture_import(enum gl_object_kind kind, GLuint name) {
    if (!current_capture || !name) {
        return;
    }
    current_capture->target_is_known = false;
    const struct frame_object *entry = frame_find_object(
        current_capture->frame, current_capture->binding, (struct gl_object){kind, name});
    if (entry && entry->before.has_contents) {
        capture_abandon("it writes to %s %u and then makes it an EGLImage", gl_object_noun(kind),
                        name);
    }
}

/* New storage would cut the EGLImage off. */
void capture_note_export(struct gl_object source) {
    const struct frame_object *entry =
        current_capture && current_capture->binding
            ? frame_find_object(current_capture->frame, current_capture->binding, source)
            : NULL;
    if (entry && entry->is_respecified) {
        capture_abandon("it defines %s %u and then makes an EGLImage of it",
                        gl_object_noun(source.kind), source.name);
    }
}

/* Storage is not replayed, so what it starts with is what a replay must find. */
void capture_buffer_storage(GLuint buffer) {
    struct gl_object object = {GL_OBJECT_BUFFER, buffer};
    struct frame_object *entry =
        current_capture
            ? frame_find_object(current_capture->frame, current_capture->binding, object)
            : NULL;
    if (entry && entry->before.has_contents && !current_capture->has_call_failed) {
        snapshot_finish(&entry->before);
        capture_save_object(object);
    }
}

/* Its buffers may need substitutes. */
void capture_use_vertex_array(void) {
    struct gl_object arrays;
    if (current_capture && gl_object_bound(GL_OBJECT_VERTEX_ARRAY, GL_NONE, &arrays)) {
        capture_object(arrays);
    }
}

void capture_bind_buffer(GLenum target, GLuint buffer) {
    struct gl_object bound;
    capture_bind(GL_OBJECT_BUFFER, buffer);
    if (target == GL_ELEMENT_ARRAY_BUFFER) {
        capture_change_bound(GL_OBJECT_VERTEX_ARRAY, GL_NONE);
    } else if (current_capture && buffer && !gl_object_bound(GL_OBJECT_BUFFER, target, &bound)) {
        struct frame_object *entry = capture_object((struct gl_object){GL_OBJECT_BUFFER, buffer});
        if (entry) {
            entry->has_untracked_binding = true;
        }
    }
}
