/*
 * How the app uses each of its contexts. inject/gl/notes.txt calls these around the app's own
 * calls. None raises a GL error, and all do nothing without a context.
 */
#pragma once

#include "gl/draw.h"
#include "gl/legacy_draw.h"
#include "gl/object_memory.h"
#include "profiler/advice/findings.h"
#include "profiler/gl/timing/gpu_clock.h"
#include "profiler/gl/timing/statistics.h"
#include "profiler/gl/timing/timer_choice.h"
#include "profiler/gl/usage/programs.h"
#include "profiler/tally.h"

enum usage_setting {
    SETTING_BLEND_EQUATION,
    SETTING_BLEND_FACTORS,
    SETTING_CLEAR_COLOR,
    SETTING_COLOR_MASK,
    SETTING_CULL_FACE,
    SETTING_DEPTH_MASK,
    SETTING_DEPTH_TEST,
    SETTING_FRONT_FACE,
    SETTING_POLYGON_OFFSET,
    SETTING_SCISSOR,
    SETTING_STENCIL_MASK,
    SETTING_STENCIL_OPERATIONS,
    SETTING_STENCIL_TEST,
    SETTING_VIEWPORT,
    SETTING_COUNT,
};

enum {
    USAGE_CAPABILITIES = 10,
    USAGE_BUFFER_TARGETS = 5,
    USAGE_TEXTURE_TARGETS = 8,
    USAGE_UNITS = 48,
    USAGE_MAX_TARGETS = 64,
    USAGE_FRESH_QUERIES = 64,
    USAGE_VERTEX_ARRAYS = 1024,
};

/* State that is one number. */
enum usage_binding {
    BINDING_PROGRAM,
    BINDING_PIPELINE,
    BINDING_VERTEX_ARRAY,
    BINDING_DRAW_FRAMEBUFFER,
    BINDING_READ_FRAMEBUFFER,
    BINDING_UNIT,
    BINDING_CAPABILITIES,
    BINDING_BUFFERS = BINDING_CAPABILITIES + USAGE_CAPABILITIES,
    BINDING_ELEMENTS = BINDING_BUFFERS + 1,
    BINDING_TEXTURES = BINDING_BUFFERS + USAGE_BUFFER_TARGETS,
    BINDING_COUNT = BINDING_TEXTURES + USAGE_UNITS * USAGE_TEXTURE_TARGETS,
};

struct usage {
    /* A value is known while its epoch is the current one, which is never 0. */
    unsigned epoch;
    struct {
        unsigned epoch;
        GLuint value;
    } bindings[BINDING_COUNT];
    struct {
        unsigned epoch;
        double values[4];
    } settings[SETTING_COUNT];
    unsigned revision;        /* of the settings and the capabilities */
    uint64_t target_revision; /* rises whenever the images that draws go to may have changed */

    /* Some vertex arrays' element buffers. One is known while its epoch is `element_epoch`. */
    uint64_t element_epoch;
    struct usage_elements {
        uint64_t epoch;
        GLuint vertex_array;
        GLuint buffer;
    } elements[USAGE_VERTEX_ARRAYS];

    /* Since this context last presented */
    uint64_t draws;
    uint64_t next_sampled_draw; /* the draws before it stay plain, even in a sampled frame */
    uint64_t first_timed_draw;  /* from 1, of the app's last GL_TIME_ELAPSED; 0 after other work */
    struct finding findings[FINDING_COUNT];
    unsigned untraced_findings; /* see struct stack_needs */
    size_t target_count;
    struct usage_target {
        GLuint framebuffer;
        bool is_prepared; /* cleared or the like, and not drawn to since */
        bool is_drawn;
    } targets[USAGE_MAX_TARGETS];
    const struct usage_target *drawn_last;
    bool is_same_target;                       /* the next draw goes where the last one did */
    GLuint fresh_queries[USAGE_FRESH_QUERIES]; /* begun, and not asked whether they are ready */

    struct timer_facts timer_facts;
    struct gpu_clock gpu_clock;
    struct statistics statistics;
    struct program_uses programs;
};

struct usage *usage_create_for_context(void);

static inline struct usage *usage_current(void) {
    struct gl_context *context = gl_current;
    return !context ? NULL : context->usage ? context->usage : usage_create_for_context();
}

/* NULL too where a call changes no state, or GL may not be asked: in a list, or after glBegin. */
static inline struct usage *usage_of_state(void) {
    struct usage *usage = usage_current();
    return usage && !gl_current->compiling.mode && !gl_current->legacy_draw.is_open ? usage : NULL;
}

/* The first of a frame is kept as its evidence. `name` is an object's. */
void usage_find(enum finding_id id, enum gl_id call, const char *noun, GLuint name);

/* As a frame begins, and as its surface becomes current again. */
void usage_leave_untraced(unsigned findings);

/* At a present. Hands over the current context's findings, and starts on the next frame's. */
void usage_end_frame(struct findings *findings);

/* In state.c */
#define USAGE_SET(setting, ...) usage_set(call, SETTING_##setting, (double[4]){__VA_ARGS__})
void usage_set(enum gl_id call, enum usage_setting setting, const double *values);
void usage_set_enabled(enum gl_id call, GLenum capability, bool is_on);
void usage_bind(enum gl_id call, enum usage_binding binding, GLuint value);
void usage_bind_vertex_array(enum gl_id call, GLuint name);
void usage_bind_framebuffer(enum gl_id call, GLenum target, GLuint name);
void usage_bind_buffer(enum gl_id call, GLenum target, GLuint name);
void usage_bind_texture(enum gl_id call, GLenum target, GLuint name);
void usage_bind_units(GLuint first, GLsizei count);
void usage_forget(enum usage_setting setting);
void usage_forget_enabled(GLenum capability);
void usage_forget_buffer(GLenum target);
void usage_forget_deleted(enum gl_object_kind kind, GLuint name);
void usage_forget_all(void);

/* What is bound, asked of GL only where it is not known. */
#define USAGE_NONE UINT32_MAX
GLuint usage_buffer_at(GLenum target);
GLuint usage_element_buffer(void); /* the same, for every draw: asking stalls a threaded driver */
GLuint usage_texture_at(GLenum target); /* USAGE_NONE for a proxy, or a target that is not there */
GLuint usage_draw_framebuffer(void);

/* In targets.c. A framebuffer may be USAGE_BOUND. */
#define USAGE_BOUND UINT32_MAX
void usage_before_draw(void);
void usage_before_action(enum gl_id call);
GLuint usage_resolve_framebuffer(GLuint framebuffer);
void usage_note_target_change(void);
void usage_after_clear_or_blit(GLuint framebuffer);
void usage_invalidate(GLuint framebuffer);
void usage_attach(GLuint framebuffer, GLuint texture);

static ALWAYS_INLINE bool usage_is_small_batch(int64_t vertices, int64_t triangles) {
    return vertices >= 0 && vertices < 3 * (int64_t)BATCH_BIN_TRIANGLES &&
           triangles < BATCH_BIN_TRIANGLES;
}

/* In draws.c */
struct gl_draw_size usage_measure_draw(const struct gl_draw *draw);
void usage_add_draw(enum gl_id call, struct gl_draw_size size);
void usage_add_legacy_draw(const struct gl_legacy_draw *legacy_draw);

/* In objects.c */
#define USAGE_LEVEL(of_target, number, internal, ...)                                              \
    &(struct gl_level) {                                                                           \
        of_target, number, __VA_ARGS__, .internal_format = (internal)                              \
    }
#define USAGE_IMAGE(...) usage_define_bound_image(call, USAGE_LEVEL(__VA_ARGS__))
#define USAGE_NAMED_IMAGE(name, ...)                                                               \
    usage_define_image(call, name, USAGE_LEVEL(GL_NONE, 0, __VA_ARGS__))
#define USAGE_NAMED_RENDERBUFFER(name, ...)                                                        \
    usage_define_image(call, name, USAGE_LEVEL(GL_RENDERBUFFER, 0, __VA_ARGS__))
void usage_create(enum gl_id call, enum gl_object_kind kind, GLsizei count, const GLuint *names);
void usage_delete(enum gl_object_kind kind, GLsizei count, const GLuint *names);
void usage_before_image(void);
void usage_define_bound_image(enum gl_id call, const struct gl_level *image);
void usage_define_image(enum gl_id call, GLuint name, const struct gl_level *image);
void usage_make_mipmaps(GLuint texture);
void usage_define_buffer(enum gl_id call, GLuint name, GLsizeiptr size, const void *data);

/* In texts.c */
void usage_build(enum gl_id call, enum gl_object_kind kind, GLuint name, bool wants_log_now);
void usage_report_log(enum gl_object_kind kind, GLuint name);
void usage_mark(const char *text, GLsizei length);
void usage_push_group(const char *name, GLsizei length);
void usage_pop_group(void);

/* In transfers.c */
void usage_upload_pixels(const void *pixels, GLsizei width, GLsizei height, GLsizei depth,
                         GLenum format, GLenum type);
void usage_upload_texels(const void *data, int64_t bytes);
void usage_write_texture(enum gl_id call, GLuint name);
void usage_write_buffer(enum gl_id call, GLuint name, GLsizeiptr size);
void usage_map(enum gl_id call, GLuint buffer, GLsizeiptr size, GLbitfield access);
void usage_map_whole(enum gl_id call, GLuint buffer, GLenum access);
void usage_read_pixels(enum gl_id call, GLsizei width, GLsizei height, GLenum format, GLenum type);
void usage_read_texture(enum gl_id call, GLuint name, GLint level, GLenum format, GLenum type);

/* In rewrites.c. Only an audit notes what draws read. */
uint64_t usage_id_of(enum gl_object_kind kind, GLuint name); /* unique across share groups */
void usage_note_read(enum gl_object_kind kind, GLuint name);
void usage_forget_reads(void);
void usage_note_write(enum gl_id call, enum gl_object_kind kind, GLuint name);
void usage_note_new_storage(enum gl_object_kind kind, GLuint name);

/* In waits.c. A stall is a wait that the app could do without. */
void usage_before_finish(void); /* a wait for all of the context's work */
void usage_begin_wait(void);
void usage_end_wait(enum gl_id call, bool is_stall);
void usage_excuse_wait(void); /* a glFinish that ends the frame is no stall */
void usage_begin_query(GLenum target, GLuint name);
void usage_read_query(enum gl_id call, GLuint name, GLenum what);

/* The app is about to use what may be vhud's, which vhud then gives up. */
void usage_claim_queries(GLsizei count, const GLuint *names);
void usage_claim_query_target(GLenum target);
