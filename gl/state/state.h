/*
 * GL state as tables. A row says how to read and write one piece of state, so that saving,
 * restoring, comparing and inspecting are each one loop.
 */
#pragma once

#include "base/array.h"
#include "gl/object.h"

enum {
    STATE_MAX_WORDS = 16
};

union state_word {
    int64_t i;
    float f;
};

struct state_item {
    const struct state_row *row;
    GLuint owner; /* a texture's target, or the name of a sampler, program or pipeline */
    GLuint index;
    union state_word v[STATE_MAX_WORDS];
};

enum state_tag {
    STATE_ALL = 0,
    STATE_TRANSFER = 1 << 0,   /* would disturb a copy or a read-back */
    STATE_DRAWING = 1 << 1,    /* would disturb a draw of vhud's own */
    STATE_BUCKET = 1 << 2,     /* raster state that sets draws apart in a profile */
    STATE_BINDING = 1 << 3,    /* what deleting an object unbinds; the row has `names` */
    STATE_LIMITS = 1 << 4,     /* where a draw may write: the scissor and the masks */
    STATE_NAMED = 1 << 5,      /* every row that has a name, with no need of the tag */
    STATE_PLACING = 1 << 6,    /* where a position lands in the target */
    STATE_DEPTH_TEST = 1 << 7, /* how a fragment's depth is compared */
};

/* The first `count` words of an item name objects of this kind. */
struct state_names {
    enum gl_object_kind kind;
    size_t count;
};

struct state_row {
    const char *name; /* as `inspect` writes it; NULL to leave it out */
    /* A letter a word: bool, enum, float, int, k for a blend factor. Floats do not mix. */
    const char *types;
    GLenum queries[8]; /* the words are shared evenly among these */
    void (*read)(const struct state_item *item, GLenum query, union state_word *words);
    void (*write)(const struct state_item *item, const union state_word *v);
    enum gl_feature feature;
    unsigned tags;
    int64_t neutral; /* for every word, under STATE_TRANSFER and STATE_DRAWING */
    GLenum limit;    /* the query for how many indices there are; or `count`; or else one */
    GLuint (*count)(GLuint owner);
    GLenum argument; /* a constant for `write` */
    struct state_names (*names)(const struct state_item *item);
};

struct state_table {
    const struct state_row *rows;
    size_t count;
    const struct state_table *more; /* rows that are kept in another file */
};

typedef ARRAY(struct state_item) state_set;

extern const struct state_table state_of_context;

/* Textures, framebuffers, vertex arrays and transform feedbacks must be bound to be read. */
extern const struct state_table state_of_objects[GL_OBJECT_KIND_COUNT];

/* Appends the rows that have one of `tags`. False when memory runs out. */
bool state_capture(const struct state_table *table, unsigned tags, GLuint owner, state_set *set);

/* Writes only what differs, so that state which vhud cannot set again is left alone. */
void state_restore(const state_set *set);

/* Restores the set, and frees it. */
void state_put_back(state_set *set);

/* Captures the tagged rows into `saved`, and sets them to their neutral values. */
bool state_neutralize(const struct state_table *table, unsigned tags, state_set *saved);

/* Unbinds `deleted` wherever the table holds it, as deleting it would. */
bool state_forget(const struct state_table *table, struct gl_object deleted);

struct state_names state_names_of(const struct state_item *item);

/* Puts `name` wherever the set names the object. False if it does so nowhere. */
bool state_rename(state_set *set, struct gl_object object, GLuint name);

/* An object that the set names, but that has been deleted. Named 0 if there is none. */
struct gl_object state_find_deleted(const state_set *set);

/* A capability of glEnable. The context's rows are the only list of them. */
struct state_switch {
    GLenum capability;
    bool neutral;
};

/* The context's switches that have one of `tags`. Fills in up to `max`, and counts them all. */
size_t state_list_switches(unsigned tags, struct state_switch *switches, size_t max);

/* As glIsEnabled, but false with no error for a switch that the context lacks. It is slow. */
bool state_is_enabled(GLenum capability);

/* For the tables. */
extern const struct state_table state_of_desktop;
extern const struct state_table state_of_fixed_function;
extern const struct state_table state_of_fixed_arrays;
void state_read_value(const struct state_item *item, GLenum query, union state_word *words);
void state_read_switch(const struct state_item *item, GLenum query, union state_word *words);
void state_write_switch(const struct state_item *item, const union state_word *v);
void state_write_pixel_store(const struct state_item *item, const union state_word *v);
void state_read_pointer(const struct state_item *item, GLenum query, union state_word *words);
void state_write_pointer(const struct state_item *item, const union state_word *v);
void state_write_hint(const struct state_item *item, const union state_word *v);
void state_store_integers(const struct state_item *item, const GLint *values,
                          union state_word *words);
void state_store_floats(const struct state_item *item, const GLfloat *values,
                        union state_word *words);
void state_read_indexed(const struct state_item *item, GLenum query, union state_word *words);
void state_read_range(const struct state_item *item, GLenum query, union state_word *words);
void state_write_range(const struct state_item *item, const union state_word *v);
struct state_names state_names_a_buffer(const struct state_item *item);

/* Defines a row's `write`, in terms of `item` and its words `v`. */
#define STATE_WRITER(name, statement)                                                              \
    static void name(const struct state_item *item, const union state_word *v) {                   \
        (void)item;                                                                                \
        statement;                                                                                 \
    }

#define STATE_SWITCH(name, capability, feature, tags, neutral)                                     \
    {                                                                                              \
        name, "b", {capability}, state_read_switch, state_write_switch, GL_FEATURE_##feature,      \
            tags, neutral                                                                          \
    }
#define STATE_PIXEL_STORE(setting, feature, neutral)                                               \
    {                                                                                              \
        NULL, "i", {setting}, state_read_value, state_write_pixel_store, GL_FEATURE_##feature,     \
            STATE_TRANSFER, neutral                                                                \
    }
