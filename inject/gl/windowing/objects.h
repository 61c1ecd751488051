/*
 * The app's contexts and surfaces, of EGL and GLX alike. One that is destroyed while it is current
 * lives on until it is released, as it does in the driver. Safe on any thread.
 */
#pragma once

#include "inject/gl/surface.h"

struct context_binding;

/* What a context was made from. Both window systems end their attributes with a single word. */
struct context_recipe {
    void *config;
    bool has_attributes;
    int attributes[33];
};

struct windowing {
    bool (*make_current)(const struct context_binding *binding);
    /* For a surface that is first seen when it is bound. NULL without memory. */
    struct gl_surface *(*create_surface)(void *display, uintptr_t handle);
    /* For the current context and the current surface. Each is 0 if the driver will not. */
    void *(*create_stand_in)(const struct context_recipe *recipe);
    uintptr_t (*create_pbuffer)(void);
    /* Its context and its draw surface, either of which may be 0. */
    void (*destroy_stand_in)(const struct context_binding *made);
    bool shares_contexts_among_displays;
};

/* What the app has current on a thread. */
struct context_binding {
    const struct windowing *windowing;
    void *display;
    uintptr_t draw;
    uintptr_t read;
    void *context;
};

extern THREAD_LOCAL struct context_binding app_binding;

/* `windowing` and `display` are taken from `made`, and its `context` is the new one. */
void objects_add_context(struct context_binding made, void *shared, bool reports_no_errors);

/* Just after that. `attributes` may be NULL, and `end` is the word that ends them. */
void objects_note_recipe(struct context_binding made, void *config, const int *attributes, int end);
const struct context_recipe *objects_current_recipe(void);

/* It shares with the current context. NULL without memory. */
struct gl_context *objects_add_stand_in(struct context_binding made);

/* Forgets its draw surface, and perhaps its context. False if they went with their display. */
bool objects_remove_stand_in(struct context_binding made, bool with_context);

/* See gl/rebinding.h. Does nothing if there is no context of that number. */
void objects_ask_to_rebind(unsigned number);

/* Takes the surface over. NULL is ignored. */
void objects_add_surface(void *display, uintptr_t handle, struct gl_surface *surface);

/* These come before the driver's call. */
void objects_remove_context(struct context_binding destroyed);
void objects_remove_surface(void *display, uintptr_t handle);
void objects_remove_display(void *display);

/* GLX has no call that destroys a plain window's surface. */
void objects_remove_closed_windows(void *display);

/* Whether vhud could switch this thread to a context of its own and back. */
bool objects_can_switch(void);

/* The thread's draw surface, if that is `handle` and objects_can_switch. */
struct gl_surface *objects_current_surface(const struct windowing *windowing, uintptr_t handle);

/* Any surface, kept alive until it is put back. NULL if it is not known. */
struct gl_surface *objects_take_surface(void *display, uintptr_t handle);
void objects_put_back_surface(void);

/* Around the driver's call that makes it current. Its context may be NULL. */
void objects_before_bind(struct context_binding binding);
void objects_after_bind(struct context_binding binding, bool is_bound);
