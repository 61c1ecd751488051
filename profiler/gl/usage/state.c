/* The last value that the app gave each piece of state, to tell a change from a redundant call. */
#include "base/array.h"
#include "gl/lists.h"
#include "gl/object.h"
#include "profiler/gl/usage/usage.h"

#include <string.h>

static const GLenum capabilities[USAGE_CAPABILITIES] = {
    GL_BLEND,  GL_DEPTH_TEST,          GL_CULL_FACE,        GL_SCISSOR_TEST, GL_STENCIL_TEST,
    GL_DITHER, GL_POLYGON_OFFSET_FILL, GL_FRAMEBUFFER_SRGB, GL_ALPHA_TEST,   GL_LIGHTING,
};

static const GLenum buffer_targets[USAGE_BUFFER_TARGETS] = {
    GL_ARRAY_BUFFER,        GL_ELEMENT_ARRAY_BUFFER, GL_UNIFORM_BUFFER,
    GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_PACK_BUFFER,
};

static const GLenum texture_targets[USAGE_TEXTURE_TARGETS] = {
    GL_TEXTURE_2D,     GL_TEXTURE_CUBE_MAP,  GL_TEXTURE_2D_ARRAY,     GL_TEXTURE_3D,
    GL_TEXTURE_BUFFER, GL_TEXTURE_RECTANGLE, GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_2D_MULTISAMPLE,
};

/* BINDING_COUNT for a value that is not remembered. */
static size_t find_binding(size_t first, const GLenum *values, size_t count, GLenum value) {
    for (size_t i = 0; i < count; i++) {
        if (values[i] == value) {
            return first + i;
        }
    }
    return BINDING_COUNT;
}

static size_t binding_of_capability(GLenum capability) {
    return find_binding(BINDING_CAPABILITIES, capabilities, USAGE_CAPABILITIES, capability);
}

static size_t binding_of_buffer(GLenum target) {
    return find_binding(BINDING_BUFFERS, buffer_targets, USAGE_BUFFER_TARGETS, target);
}

static bool is_known(const struct usage *usage, size_t binding) {
    return binding < BINDING_COUNT && usage->bindings[binding].epoch == usage->epoch;
}

/* Says whether that is a change, as it is taken to be where the last value is not known. */
static bool remember(struct usage *usage, size_t binding, GLuint value) {
    bool is_same = is_known(usage, binding) && usage->bindings[binding].value == value;
    if (binding < BINDING_COUNT) {
        usage->bindings[binding].epoch = usage->epoch;
        usage->bindings[binding].value = value;
    }
    return !is_same;
}

static void forget(size_t binding) {
    struct usage *usage = usage_current();
    if (usage && binding < BINDING_COUNT) {
        usage->bindings[binding].epoch = 0;
        usage->revision += binding < BINDING_BUFFERS;
    }
}

static ALWAYS_INLINE size_t binding_of_texture(struct usage *usage, GLenum target) {
    if (!is_known(usage, BINDING_UNIT)) {
        GLint unit = gl_has(GL_FEATURE_BASELINE) ? gl_get_integer(GL_ACTIVE_TEXTURE) : GL_TEXTURE0;
        remember(usage, BINDING_UNIT, (GLuint)unit - GL_TEXTURE0);
    }
    size_t unit = usage->bindings[BINDING_UNIT].value;
    return unit < USAGE_UNITS ? find_binding(BINDING_TEXTURES + unit * USAGE_TEXTURE_TARGETS,
                                             texture_targets, USAGE_TEXTURE_TARGETS, target)
                              : BINDING_COUNT;
}

static ALWAYS_INLINE bool count(enum gl_id call, bool is_change) {
    tally_add(is_change ? TALLY_STATE_CHANGES : TALLY_REDUNDANT_STATE, 1);
    if (!is_change) {
        usage_find(FINDING_REDUNDANT_STATE, call, NULL, 0);
    }
    return is_change;
}

/* Says whether the call changes it. */
static bool assign(enum gl_id call, size_t binding, GLuint value) {
    struct usage *usage = usage_of_state();
    return usage && count(call, remember(usage, binding, value));
}

void usage_set(enum gl_id call, enum usage_setting setting, const double *values) {
    static const unsigned touches[SETTING_COUNT] = {
        [SETTING_COLOR_MASK] = GL_LIST_TOUCHES_BOUNDS,
        [SETTING_VIEWPORT] = GL_LIST_TOUCHES_BOUNDS,
        [SETTING_DEPTH_MASK] = GL_LIST_TOUCHES_DEPTH,
        [SETTING_STENCIL_MASK] = GL_LIST_TOUCHES_STENCIL,
        [SETTING_STENCIL_OPERATIONS] = GL_LIST_TOUCHES_STENCIL,
    };
    struct usage *usage = usage_of_state();
    if (!usage) {
        gl_list_touch(touches[setting]);
        return;
    }
    double *last = usage->settings[setting].values;
    bool is_change = usage->settings[setting].epoch != usage->epoch;
    for (size_t i = 0; i < COUNT_OF(usage->settings[setting].values); i++) {
        is_change |= last[i] != values[i];
        last[i] = values[i];
    }
    usage->settings[setting].epoch = usage->epoch;
    usage->revision += count(call, is_change);
}

void usage_set_enabled(enum gl_id call, GLenum capability, bool is_on) {
    if (assign(call, binding_of_capability(capability), is_on)) {
        gl_current->usage->revision++;
    }
}

void usage_bind(enum gl_id call, enum usage_binding binding, GLuint value) {
    if (assign(call, binding, value) && binding <= BINDING_PIPELINE) {
        tally_add(TALLY_PROGRAM_SWITCHES, 1);
        programs_note_bind(value, binding == BINDING_PIPELINE);
    }
}

void usage_bind_vertex_array(enum gl_id call, GLuint name) {
    if (assign(call, BINDING_VERTEX_ARRAY, name)) {
        forget(BINDING_ELEMENTS);
    }
}

void usage_bind_framebuffer(enum gl_id call, GLenum target, GLuint name) {
    struct usage *usage = usage_of_state();
    if (!usage) {
        return;
    }
    bool reads_another =
        target != GL_DRAW_FRAMEBUFFER && remember(usage, BINDING_READ_FRAMEBUFFER, name);
    bool draws_to_another =
        target != GL_READ_FRAMEBUFFER && remember(usage, BINDING_DRAW_FRAMEBUFFER, name);
    count(call, reads_another || draws_to_another);
    if (draws_to_another) {
        tally_add(TALLY_TARGET_SWITCHES, 1);
        usage->is_same_target = false;
    }
}

void usage_bind_buffer(enum gl_id call, GLenum target, GLuint name) {
    if (assign(call, binding_of_buffer(target), name) && target == GL_ELEMENT_ARRAY_BUFFER) {
        gl_current->usage->element_epoch++;
    }
}

void usage_bind_texture(enum gl_id call, GLenum target, GLuint name) {
    struct usage *usage = usage_of_state();
    if (usage && count(call, remember(usage, binding_of_texture(usage, target), name))) {
        tally_add(TALLY_TEXTURE_SWITCHES, 1);
    }
}

/* These calls do not name the target, so each unit counts as switched. */
void usage_bind_units(GLuint first, GLsizei count) {
    for (size_t unit = first; unit < USAGE_UNITS && (GLsizei)(unit - first) < count; unit++) {
        for (size_t target = 0; target < USAGE_TEXTURE_TARGETS; target++) {
            forget(BINDING_TEXTURES + unit * USAGE_TEXTURE_TARGETS + target);
        }
    }
    tally_add(TALLY_TEXTURE_SWITCHES, (uint64_t)MAX_OF(count, 0));
}

void usage_forget(enum usage_setting setting) {
    struct usage *usage = usage_current();
    if (usage) {
        usage->settings[setting].epoch = 0;
        usage->revision++;
    }
}

void usage_forget_enabled(GLenum capability) {
    forget(binding_of_capability(capability));
}

void usage_forget_buffer(GLenum target) {
    forget(binding_of_buffer(target));
    if (target == GL_ELEMENT_ARRAY_BUFFER && usage_current()) {
        gl_current->usage->element_epoch++;
    }
}

void usage_forget_deleted(enum gl_object_kind kind, GLuint name) {
    static const size_t spans[GL_OBJECT_KIND_COUNT][2] = {
        [GL_OBJECT_TEXTURE] = {BINDING_TEXTURES, BINDING_COUNT},
        [GL_OBJECT_BUFFER] = {BINDING_BUFFERS, BINDING_TEXTURES},
        [GL_OBJECT_FRAMEBUFFER] = {BINDING_DRAW_FRAMEBUFFER, BINDING_READ_FRAMEBUFFER + 1},
        [GL_OBJECT_VERTEX_ARRAY] = {BINDING_VERTEX_ARRAY, BINDING_VERTEX_ARRAY + 1},
    };
    struct usage *usage = usage_current();
    for (size_t binding = spans[kind][0]; usage && binding < spans[kind][1]; binding++) {
        if (usage->bindings[binding].value == name) {
            usage->bindings[binding].epoch = 0;
            usage->is_same_target = false;
        }
    }
    if (kind == GL_OBJECT_BUFFER && usage) {
        usage->element_epoch++;
    }
    if (kind == GL_OBJECT_VERTEX_ARRAY) {
        usage_forget_buffer(GL_ELEMENT_ARRAY_BUFFER);
    }
}

void usage_forget_all(void) {
    struct usage *usage = usage_current();
    if (!usage) {
        return;
    }
    usage->revision++;
    usage->element_epoch++;
    if (++usage->epoch == 0) {
        memset(usage->bindings, 0, sizeof usage->bindings);
        memset(usage->settings, 0, sizeof usage->settings);
        usage->epoch = 1;
    }
}

static GLuint bound_name(struct usage *usage, size_t binding, enum gl_object_kind kind,
                         GLenum target) {
    if (is_known(usage, binding)) {
        return usage->bindings[binding].value;
    }
    struct gl_object object;
    if (gl_current->legacy_draw.is_open || !gl_object_bound(kind, target, &object)) {
        return kind == GL_OBJECT_TEXTURE ? USAGE_NONE : 0;
    }
    remember(usage, binding, object.name);
    return object.name;
}

GLuint usage_buffer_at(GLenum target) {
    struct usage *usage = usage_current();
    return usage ? bound_name(usage, binding_of_buffer(target), GL_OBJECT_BUFFER, target) : 0;
}

GLuint usage_element_buffer(void) {
    struct usage *usage = usage_current();
    if (!usage || is_known(usage, BINDING_ELEMENTS) || !is_known(usage, BINDING_VERTEX_ARRAY)) {
        return usage_buffer_at(GL_ELEMENT_ARRAY_BUFFER);
    }
    GLuint vertex_array = usage->bindings[BINDING_VERTEX_ARRAY].value;
    struct usage_elements *known = &usage->elements[vertex_array % USAGE_VERTEX_ARRAYS];
    if (known->epoch != usage->element_epoch || known->vertex_array != vertex_array) {
        *known = (struct usage_elements){usage->element_epoch, vertex_array,
                                         usage_buffer_at(GL_ELEMENT_ARRAY_BUFFER)};
    }
    remember(usage, BINDING_ELEMENTS, known->buffer);
    return known->buffer;
}

GLuint usage_texture_at(GLenum target) {
    struct usage *usage = usage_of_state();
    return usage ? bound_name(usage, binding_of_texture(usage, gl_texture_target(target)),
                              GL_OBJECT_TEXTURE, target)
                 : USAGE_NONE;
}

GLuint usage_draw_framebuffer(void) {
    struct usage *usage = usage_current();
    /* A context of desktop GL 2 may have no framebuffer objects. */
    bool has_them = usage && (gl_current->features.is_es || gl_has(GL_FEATURE_READ_FRAMEBUFFER) ||
                              is_known(usage, BINDING_DRAW_FRAMEBUFFER));
    return has_them ? bound_name(usage, BINDING_DRAW_FRAMEBUFFER, GL_OBJECT_FRAMEBUFFER,
                                 GL_DRAW_FRAMEBUFFER)
                    : 0;
}
