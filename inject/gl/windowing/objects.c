#include "inject/gl/windowing/objects.h"

#include "base/guest.h"
#include "base/log.h"
#include "base/slow_path.h"
#include "gl/context.h"
#include "gl/rebinding.h"
#include "inject/gl/api_ops.h"
#include "inject/gl/capture_request.h"
#include "inject/gl/windowing/stand_in.h"
#include "inject/session/idle.h"
#include "inject/session/session.h"

#include <stdlib.h>
#include <string.h>

struct object {
    void *display;
    uintptr_t handle;
    struct gl_context *context; /* or */
    struct gl_surface *surface;
    int users; /* threads that have it in a slot, and the app until it destroys it */
    atomic_bool is_destroyed;
    struct object *next;
    struct context_recipe recipe;
    bool is_stand_in;
};

/* For the list alone. Freeing a surface calls the window system, so that is done without it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct object *objects;
static THREAD_LOCAL struct object *unused_objects; /* to be freed by unlock() */

enum slot {
    SLOT_CONTEXT,
    SLOT_DRAW,
    SLOT_READ,
    SLOT_TAKEN,
    SLOT_COUNT,
};

static THREAD_LOCAL struct object *slots[SLOT_COUNT];
THREAD_LOCAL struct context_binding app_binding;

static struct object *find_surface(const void *display, uintptr_t handle) {
    struct object *object = objects;
    while (object && (!object->surface || object->display != display || object->handle != handle)) {
        object = object->next;
    }
    return object;
}

static struct object *find_context(const struct context_binding *where, const void *handle) {
    bool is_anywhere = where->windowing->shares_contexts_among_displays;
    struct object *object = objects;
    while (object && (!object->context || object->handle != (uintptr_t)handle ||
                      (!is_anywhere && object->display != where->display))) {
        object = object->next;
    }
    return object;
}

static void free_contents(const struct object *object) {
    if (object->context) {
        gl_context_destroy(object->context);
    }
    if (object->surface) {
        gl_surface_finish(object->surface);
        free(object->surface);
    }
}

static void unlock(void) {
    struct object *next = unused_objects;
    unused_objects = NULL;
    pthread_mutex_unlock(&lock);
    while (next) {
        struct object *object = next;
        next = object->next;
        free_contents(object);
        free(object);
    }
}

static struct object *add(struct object contents) {
    struct object *object = contents.context || contents.surface ? malloc(sizeof *object) : NULL;
    if (!object) {
        free_contents(&contents);
        return NULL;
    }
    *object = contents;
    object->users = 1;
    object->next = objects;
    objects = object;
    return object;
}

static void release(struct object *object) {
    if (object && --object->users == 0) {
        object->next = unused_objects;
        unused_objects = object;
    }
}

/* Moves it to the front of `removed`. */
static void remove_object(struct object *object, struct object **removed) {
    if (!object) {
        return;
    }
    struct object **link = &objects;
    while (*link != object) {
        link = &(*link)->next;
    }
    *link = object->next;
    object->is_destroyed = true;
    object->next = *removed;
    *removed = object;
}

static void destroy_removed(void *removed) {
    /* Another thread may be drawing the HUD on one of them, or replaying a frame in one. */
    session_wait_for_others();
    for (struct object *next = removed; next;) {
        struct object *object = next;
        next = object->next;
        if (object->surface) {
            idle_forget_surface(&object->surface->base);
            object->surface->window_system->drop_hud_context(object->surface);
        }
        pthread_mutex_lock(&lock);
        release(object);
        unlock();
    }
}

static void unlock_and_destroy(struct object *removed) {
    unlock();
    if (removed) {
        guest_run(destroy_removed, removed);
    }
}

static struct object *add_context(const struct context_binding *made, const void *shared) {
    const struct object *sharer = shared ? find_context(made, shared) : NULL;
    struct gl_context *context = gl_context_create(sharer ? sharer->context : NULL);
    return add((struct object){made->display, (uintptr_t)made->context, context});
}

void objects_add_context(struct context_binding made, void *shared, bool reports_no_errors) {
    pthread_mutex_lock(&lock);
    const struct object *object = add_context(&made, shared);
    if (object) {
        object->context->reports_no_errors = reports_no_errors;
    }
    unlock();
}

void objects_note_recipe(struct context_binding made, void *config, const int *attributes,
                         int end) {
    struct context_recipe recipe = {config, attributes != NULL};
    size_t count = 0;
    while (attributes && attributes[count] != end && count + 2 < COUNT_OF(recipe.attributes)) {
        recipe.attributes[count] = attributes[count];
        recipe.attributes[count + 1] = attributes[count + 1];
        count += 2;
    }
    recipe.attributes[count] = end;
    pthread_mutex_lock(&lock);
    struct object *object = find_context(&made, made.context);
    if (object) {
        object->recipe = recipe;
    }
    unlock();
}

const struct context_recipe *objects_current_recipe(void) {
    return &slots[SLOT_CONTEXT]->recipe;
}

struct gl_context *objects_add_stand_in(struct context_binding made) {
    pthread_mutex_lock(&lock);
    const struct object *object = add((struct object){
        made.display, (uintptr_t)made.context, gl_context_create(gl_current), .is_stand_in = true});
    struct gl_context *context = object ? object->context : NULL;
    unlock();
    return context;
}

bool objects_remove_stand_in(struct context_binding made, bool with_context) {
    struct object *removed = NULL;
    pthread_mutex_lock(&lock);
    struct object *context = find_context(&made, made.context);
    bool exists = context && context->is_stand_in;
    if (exists) {
        remove_object(find_surface(made.display, made.draw), &removed);
        remove_object(with_context ? context : NULL, &removed);
    }
    while (removed) {
        struct object *object = removed;
        removed = object->next;
        release(object);
    }
    unlock();
    return exists;
}

void objects_ask_to_rebind(unsigned number) {
    pthread_mutex_lock(&lock);
    for (const struct object *object = objects; object; object = object->next) {
        if (object->context && object->context->number == number) {
            gl_rebinding_set_due(object->context, true);
        }
    }
    unlock();
}

void objects_add_surface(void *display, uintptr_t handle, struct gl_surface *surface) {
    pthread_mutex_lock(&lock);
    add((struct object){display, handle, .surface = surface});
    unlock();
}

/* A replay would need it. */
static void before_removal(void) {
    capture_request_give_up("it destroys a context or a surface");
}

void objects_remove_context(struct context_binding destroyed) {
    before_removal();
    struct object *removed = NULL;
    pthread_mutex_lock(&lock);
    remove_object(find_context(&destroyed, destroyed.context), &removed);
    unlock_and_destroy(removed);
}

void objects_remove_surface(void *display, uintptr_t handle) {
    before_removal();
    struct object *removed = NULL;
    pthread_mutex_lock(&lock);
    remove_object(find_surface(display, handle), &removed);
    unlock_and_destroy(removed);
}

static void remove_all(const void *display, bool only_closed_windows) {
    struct object *removed = NULL;
    pthread_mutex_lock(&lock);
    for (struct object *next = objects; next;) {
        struct object *object = next;
        next = object->next;
        const struct input_backend *backend = object->surface ? object->surface->base.input : NULL;
        if (object->display == display &&
            (!only_closed_windows || (backend && backend->is_closed))) {
            remove_object(object, &removed);
        }
    }
    unlock_and_destroy(removed);
}

static bool has_stand_in(const void *display) {
    pthread_mutex_lock(&lock);
    const struct object *object = objects;
    while (object && (!object->is_stand_in || object->display != display)) {
        object = object->next;
    }
    unlock();
    return object != NULL;
}

static void stop_using_stand_ins(void *unused) {
    (void)unused;
    capture_request_spoil("one of its threads closes its display");
    session_wait_for_others();
}

void objects_remove_display(void *display) {
    before_removal();
    if (has_stand_in(display)) {
        guest_run(stop_using_stand_ins, NULL);
    }
    remove_all(display, false);
}

void objects_remove_closed_windows(void *display) {
    remove_all(display, true);
}

static void fill_slot(enum slot slot, struct object *object) {
    if (object) {
        object->users++;
    }
    release(slots[slot]);
    slots[slot] = object;
}

/* GLX lets an app bind what is current again, even if it has destroyed it. */
static bool is_in_slot(enum slot slot, uintptr_t handle) {
    return slots[slot] && slots[slot]->handle == handle;
}

static struct object *find_or_add_context(const struct context_binding *binding) {
    if (!binding->context) {
        return NULL;
    }
    struct object *object = find_context(binding, binding->context);
    if (!object && is_in_slot(SLOT_CONTEXT, (uintptr_t)binding->context)) {
        return slots[SLOT_CONTEXT];
    }
    return object ? object : add_context(binding, NULL);
}

/* Called with the lock, which it gives up while the window system describes a new surface. */
static struct object *find_or_add_surface(const struct context_binding *binding, uintptr_t handle) {
    struct object *object = handle ? find_surface(binding->display, handle) : NULL;
    if (!handle || object) {
        return object;
    }
    unlock();
    struct object contents = {binding->display, handle,
                              .surface =
                                  binding->windowing->create_surface(binding->display, handle)};
    pthread_mutex_lock(&lock);
    object = find_surface(binding->display, handle);
    if (object) {
        free_contents(&contents);
    } else if (!(object = add(contents))) {
        log_message("out of memory: no frame of this surface is seen until it is bound again");
    }
    return object;
}

static void fill_surface_slot(enum slot slot, const struct context_binding *binding,
                              uintptr_t handle, bool is_rebound) {
    if (!is_rebound || !is_in_slot(slot, handle)) {
        fill_slot(slot, find_or_add_surface(binding, handle));
    }
}

/* Releasing what one window system has bound does nothing to the other's. */
static bool changes_nothing(const struct context_binding *binding) {
    return !binding->context && binding->windowing != app_binding.windowing;
}

static bool make_current(const struct gl_binding *packed);

static void note_binding(struct context_binding binding) {
    pthread_mutex_lock(&lock);
    struct object *context = find_or_add_context(&binding);
    bool is_rebound = context == slots[SLOT_CONTEXT] && binding.display == app_binding.display;
    fill_slot(SLOT_CONTEXT, context);
    fill_surface_slot(SLOT_DRAW, &binding, binding.draw, is_rebound);
    fill_surface_slot(SLOT_READ, &binding, binding.read, is_rebound);
    unlock();
    app_binding = binding;
    gl_context_set_current(slots[SLOT_CONTEXT] ? slots[SLOT_CONTEXT]->context : NULL);
    gl_surface_set_current(slots[SLOT_DRAW] ? slots[SLOT_DRAW]->surface : NULL);
    if (gl_current) {
        gl_current->reads_another_surface = binding.read != binding.draw;
    }
    gl_current_binding.make_current = make_current;
    gl_current_binding.stand_ins = &stand_in_ops;
    memcpy(gl_current_binding.handles, &binding, sizeof binding);
}

_Static_assert(sizeof(struct context_binding) == sizeof gl_current_binding.handles,
               "it is packed there");

static bool make_current(const struct gl_binding *packed) {
    struct context_binding binding;
    memcpy(&binding, packed->handles, sizeof binding);
    /* A thread can have a context of only one window system. */
    if (app_binding.context && app_binding.windowing != binding.windowing) {
        app_binding.windowing->make_current(
            &(struct context_binding){app_binding.windowing, app_binding.display});
        note_binding((struct context_binding){app_binding.windowing, app_binding.display});
    }
    if (!binding.windowing) {
        return true;
    }
    bool is_current = binding.windowing->make_current(&binding);
    if (is_current) {
        note_binding(binding);
    }
    return is_current;
}

static THREAD_LOCAL bool binds_in_turn;

static void wait_until_free(void *binding) {
    const struct context_binding *wanted = binding;
    pthread_mutex_lock(&lock);
    struct object *object = find_context(wanted, wanted->context);
    if (object) {
        object->users++;
    }
    unlock();
    binds_in_turn = capture_request_begin_bind(object ? object->context : NULL);
    pthread_mutex_lock(&lock);
    release(object);
    unlock();
}

void objects_before_bind(struct context_binding binding) {
    if (app_binding.context && binding.context != app_binding.context) {
        gl_api_leave_context();
    }
    if (binding.context && slow_path_is_on()) {
        guest_run(wait_until_free, &binding);
    }
}

void objects_after_bind(struct context_binding binding, bool is_bound) {
    if (is_bound && !changes_nothing(&binding)) {
        note_binding(binding);
    }
    if (binds_in_turn) {
        binds_in_turn = false;
        capture_request_end_bind();
    }
    if (is_bound && binding.context) {
        session_start(&gl_api_ops);
    }
}

bool objects_can_switch(void) {
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++) {
        if (slots[slot] && slots[slot]->is_destroyed) {
            return false;
        }
    }
    return true;
}

struct gl_surface *objects_current_surface(const struct windowing *windowing, uintptr_t handle) {
    bool is_current = app_binding.windowing == windowing && app_binding.draw == handle;
    return is_current && objects_can_switch() ? gl_surface_current : NULL;
}

struct gl_surface *objects_take_surface(void *display, uintptr_t handle) {
    pthread_mutex_lock(&lock);
    fill_slot(SLOT_TAKEN, find_surface(display, handle));
    unlock();
    return slots[SLOT_TAKEN] ? slots[SLOT_TAKEN]->surface : NULL;
}

void objects_put_back_surface(void) {
    pthread_mutex_lock(&lock);
    fill_slot(SLOT_TAKEN, NULL);
    unlock();
}
