/* What vhud knows of each of the app's contexts. */
#pragma once

#include "base/id_map.h"
#include "base/symbol.h"
#include "gl/debug_output.h"
#include "gl/features.h"
#include "gl/own_objects.h"
#include "gl/quirks.h"

#include <pthread.h>

enum {
    GL_TINY_TEXTURE_COUNT = 6,
    GL_KNOWN_STORES = 256,
};

struct gl_share_group {
    unsigned number; /* that of its first context */
    pthread_mutex_t lock;
    struct id_map records; /* see gl/object_record.h */
    struct id_map lists;   /* see gl/lists.h */
    atomic_int contexts;
    atomic_bool has_persistent_maps;
    atomic_bool has_lost_track;        /* see gl/track.h */
    atomic_uint program_changes;       /* links and deletes */
    _Atomic(const void *) last_drawer; /* a thread; see gl/hazards.c */
    atomic_bool has_many_drawers;
    atomic_uint index_changes; /* see gl/restart.h */
    atomic_uint captured_in;   /* see inject/gl/capture_request.c */
    struct gl_own_table own;
    struct composite_in_group *composite; /* see render/gl/composite.c */
};

struct gl_context {
    unsigned number; /* from 1, in the order they were made */
    struct gl_share_group *share_group;
    atomic_uint captured_in; /* the latest capture that has its calls */
    atomic_uint borrowed_by; /* the latest whose replays make this very context current */
    atomic_bool must_rebind; /* see gl/rebinding.h */
    struct gl_features features;
    char renderer[96];
    char driver[96]; /* GL_VERSION */
    struct gl_quirks quirks;
    struct gl_restart { /* see gl/restart.h */
        bool is_on;
        bool is_fixed;
        bool is_chosen;
        GLuint index;
        GLuint whole_buffer;
        unsigned whole_at; /* the share group's `index_changes` */
    } restart;
    bool reads_another_surface; /* its read surface is not its draw surface */
    bool uses_feedback;
    bool has_begun_feedback;
    bool renders_conditionally;
    bool reports_no_errors; /* KHR_no_error: a failing call is undefined behaviour */
    GLenum held_errors[8];  /* the app's errors, read early; see gl/guard.h */
    size_t held_error_count;
    unsigned errors_peeked; /* how many of the app's errors vhud has read */
    unsigned errors_read_by_app;
    unsigned errors_counted; /* of both; see inject/gl/error_count.h */
    unsigned errors_before_call;
    GLenum last_peeked_error;
    int guard_depth;
    struct id_map records;                 /* of the objects that are not shared */
    struct usage *usage;                   /* see profiler/gl/usage/usage.h */
    struct pixel_flow_context *pixel_flow; /* see profiler/gl/pixel_flow/context.h */
    struct sampled_draws *sampled_draws;   /* see profiler/gl/sampling/sampled_draws.c */
    struct gl_debug_redirect debug_redirect;
    bool uses_subroutines;
    struct id_map kept_variants; /* see gl/program_variant.h */
    unsigned kept_at_program_changes;
    struct id_map edited; /* see gl/edits.c */
    struct gl_own_table own;
    struct composite_in_context *composite;              /* see render/gl/composite.c */
    struct gl_held tiny_textures[GL_TINY_TEXTURE_COUNT]; /* see gl/tiny_textures.h */
    struct gl_mip_color_textures *mip_color_textures;    /* see gl/mip_color_textures.c */
    struct gl_held quad_vertex_array;                    /* see gl/copy/quad.c */
    struct gl_sampler_cache *sampler_cache;              /* see gl/samplers.c */

    /* See gl/shader_stores.c */
    struct gl_known_stores {
        GLuint program;
        unsigned program_changes;
        bool may_store;
    } known_stores[GL_KNOWN_STORES];

    /* See gl/legacy_draw.h */
    struct {
        bool is_open;
        bool is_unsized;
        bool is_dropped;
        GLenum mode;
        int64_t vertices;
    } legacy_draw;
    struct {
        GLenum mode; /* GL_NONE outside glNewList */
        GLuint name;
        struct gl_list *list;
    } compiling;
};

/* The app's context on this thread; NULL when it has none, or one that vhud did not see made. */
extern THREAD_LOCAL struct gl_context *gl_current;

/* A context with its surfaces, as the window system binds them. Compare it whole. */
struct gl_binding {
    bool (*make_current)(const struct gl_binding *binding);
    const struct gl_stand_in_ops *stand_ins;
    uintptr_t handles[5];
};

/*
 * A stand-in is a context of vhud's that is made like one of the app's and shares its objects. Any
 * thread can make it current, whatever becomes of the app's.
 */
struct gl_stand_in_ops {
    /* For the current context, with no surface. NULL if the driver will not. */
    struct gl_context *(*create)(struct gl_binding *made);
    /* Puts it on a new pbuffer like the current surface, and returns whether it could. */
    bool (*add_surface)(struct gl_binding *made);
    void (*share_surface)(struct gl_binding *made, const struct gl_binding *other);
    /* While it is current for the last time. */
    void (*leave)(void);
    /* Has the app's context of that number bind its images again, if it still exists. */
    void (*ask_to_rebind)(unsigned app_context);
    /* The pbuffer that add_surface gave it, and perhaps the context. Neither may be current. */
    void (*destroy)(const struct gl_binding *made, bool with_context);
};

extern THREAD_LOCAL struct gl_binding gl_current_binding;

/* `shared` may be NULL. */
struct gl_context *gl_context_create(struct gl_context *shared);
void gl_context_destroy(struct gl_context *context);

/* Call once the driver has made `context`, or NULL, current. */
void gl_context_set_current(struct gl_context *context);

#define GL_NO_ERROR_VARIABLE "MESA_NO_ERROR"

/* Whether the environment has Mesa give every context KHR_no_error. */
bool gl_no_error_is_forced(void);

static inline bool gl_has(enum gl_feature feature) {
    return gl_current && gl_current->features.has[feature];
}

/* A function of the current context that may come from an extension. */
#define GL_BY_FEATURE(feature, name)                                                               \
    ((gl_##name##_type *)gl_features_function(&gl_current->features, GL_FEATURE_##feature,         \
                                              GL_ID_##name))
