#include "profiler/gl/pixel_flow/parts.h"

#include "base/array.h"
#include "base/number.h"
#include "gl/app_features.h"
#include "gl/context.h"
#include "gl/formats.h"
#include "gl/guard.h"
#include "gl/multiview.h"
#include "gl/samplers.h"
#include "profiler/gl/usage/usage.h"

enum {
    MAX_COLORS = PERSISTENCE_MAX_TARGETS - 2,
    ALL_CHANNELS = 0xf,
    STENCIL_BITS = 0xff,
};

uint64_t parts_id_of_object(enum gl_object_kind kind, GLuint name) {
    return (uint64_t)gl_current->share_group->number << 36 | (uint64_t)kind << 32 | name;
}

uint64_t parts_id_of_window(const void *surface, enum image_aspect aspect) {
    return UINT64_C(1) << 63 | ((uintptr_t)surface + aspect);
}

struct sized_part parts_of_object(enum gl_object_kind kind, GLuint name, GLint level, GLint layer) {
    struct gl_resource object = gl_object_memory_find(kind, name);
    while (object.image.width > 0 && object.image.level < level && gl_level_shrink(&object.image)) {
    }
    bool is_depth = gl_format_aspects(object.image.internal_format) & GL_DEPTH_BUFFER_BIT;
    return (struct sized_part){
        {.image = parts_id_of_object(kind, name),
         .is_exposed = object.marks & GL_MARK_EXPOSED,
         .aspect = is_depth ? ASPECT_DEPTH : ASPECT_COLOR,
         .level = level,
         .layer = layer,
         .area = WHOLE_IMAGE,
         .bits = ~0U},
        object.image.width,
        object.image.height,
    };
}

static GLint get_attachment_parameter(GLenum binding, GLenum point, GLenum query) {
    GLint value = 0;
    gl_GetFramebufferAttachmentParameteriv(binding, point, query, &value);
    return value;
}

static GLint attached_layer(GLenum binding, GLenum point) {
    if (gl_has(GL_FEATURE_GEOMETRY) &&
        get_attachment_parameter(binding, point, GL_FRAMEBUFFER_ATTACHMENT_LAYERED)) {
        return IMAGE_ALL_LAYERS;
    }
    GLint face =
        get_attachment_parameter(binding, point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE);
    if (face) {
        return face - GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    }
    return gl_has(GL_FEATURE_TEXTURE_3D)
               ? get_attachment_parameter(binding, point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER)
               : 0;
}

/* A part is one layer or all of them, so what goes to only some of an array cannot be followed. */
static void note_views(struct sized_part *found, GLuint texture, GLint views) {
    if (views > 1) {
        found->part.layer = IMAGE_ALL_LAYERS;
        found->part.is_exposed |=
            views != gl_object_memory_find(GL_OBJECT_TEXTURE, texture).image.depth;
    }
}

/* Unlike attachment_read, it makes no call that may fail, which KHR_no_error would not forgive. */
static bool read_attached(GLenum binding, GLenum point, struct sized_part *found) {
    GLint type = get_attachment_parameter(binding, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    if (type == GL_NONE) {
        return false;
    }
    GLuint name =
        (GLuint)get_attachment_parameter(binding, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
    if (type == GL_TEXTURE) {
        GLint level =
            get_attachment_parameter(binding, point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
        *found = parts_of_object(GL_OBJECT_TEXTURE, name, level, attached_layer(binding, point));
        note_views(found, name, gl_attached_views(binding, point));
    } else {
        *found = parts_of_object(GL_OBJECT_RENDERBUFFER, name, 0, 0);
    }
    found->point = point;
    found->part.aspect = point == GL_DEPTH_ATTACHMENT     ? ASPECT_DEPTH
                         : point == GL_STENCIL_ATTACHMENT ? ASPECT_STENCIL
                                                          : ASPECT_COLOR;
    return true;
}

static bool window_has(GLenum buffer, GLenum bits) {
    bool is_core = gl_has(GL_FEATURE_DESKTOP) && !gl_has(GL_FEATURE_FIXED_FUNCTION);
    return is_core ? get_attachment_parameter(GL_DRAW_FRAMEBUFFER, buffer,
                                              GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_NONE
                   : gl_get_integer(bits) > 0;
}

static struct sized_part of_window(const struct pixel_flow_window *window,
                                   enum image_aspect aspect) {
    return (struct sized_part){
        {.image = parts_id_of_window(window->surface, aspect),
         .window = window->surface,
         .is_disposable = !window->keeps_contents,
         .is_partly_repainted = window->is_partly_repainted && aspect == ASPECT_COLOR,
         .aspect = aspect,
         .area = WHOLE_IMAGE,
         .bits = ~0U},
        window->width,
        window->height,
    };
}

static GLenum draw_buffer(GLint index) {
    if (gl_has(GL_FEATURE_DRAW_BUFFERS)) {
        return (GLenum)gl_get_integer(GL_DRAW_BUFFER0 + (GLenum)index);
    }
    return gl_has(GL_FEATURE_DESKTOP) ? (GLenum)gl_get_integer(GL_DRAW_BUFFER)
                                      : GL_COLOR_ATTACHMENT0;
}

/* Beside a back buffer, the front one and the auxiliary ones keep what is drawn to them. */
static void read_window_targets(const struct pixel_flow_window *window, struct targets *targets) {
    GLenum buffer = gl_has(GL_FEATURE_DESKTOP) ? draw_buffer(0) : GL_BACK;
    bool is_back = buffer == GL_BACK || buffer == GL_BACK_LEFT || buffer == GL_BACK_RIGHT;
    bool is_front = buffer == GL_FRONT || buffer == GL_FRONT_LEFT;
    targets->are_unknown =
        !window->surface || !(is_back || buffer == GL_NONE || (is_front && window->keeps_contents));
    if (buffer != GL_NONE) {
        targets->items[targets->count++] = of_window(window, ASPECT_COLOR);
    }
    if (window_has(GL_DEPTH, GL_DEPTH_BITS)) {
        targets->items[targets->count++] = of_window(window, ASPECT_DEPTH);
    }
    if (window_has(GL_STENCIL, GL_STENCIL_BITS)) {
        targets->items[targets->count++] = of_window(window, ASPECT_STENCIL);
    }
}

static GLenum binding_for(GLenum binding) {
    return gl_has(GL_FEATURE_READ_FRAMEBUFFER) ? binding : GL_FRAMEBUFFER;
}

static void read_attached_targets(struct targets *targets) {
    GLenum binding = binding_for(GL_DRAW_FRAMEBUFFER);
    GLint buffers = gl_has(GL_FEATURE_DRAW_BUFFERS) ? gl_get_integer(GL_MAX_DRAW_BUFFERS) : 1;
    for (GLint index = 0; index < buffers; index++) {
        GLenum point = draw_buffer(index);
        struct sized_part *next = &targets->items[targets->count];
        if (point != GL_NONE && targets->count == MAX_COLORS) {
            targets->are_unknown = true;
        } else if (point != GL_NONE && read_attached(binding, point, next)) {
            next->draw_buffer = index;
            targets->count++;
        }
    }
    targets->count += read_attached(binding, GL_DEPTH_ATTACHMENT, &targets->items[targets->count]);
    targets->count +=
        read_attached(binding, GL_STENCIL_ATTACHMENT, &targets->items[targets->count]);
}

static bool is_same_window(const struct pixel_flow_window *one,
                           const struct pixel_flow_window *other) {
    return one->surface == other->surface && one->width == other->width &&
           one->height == other->height && one->keeps_contents == other->keeps_contents &&
           one->is_partly_repainted == other->is_partly_repainted;
}

const struct targets *parts_of_targets(struct known_targets *known,
                                       const struct pixel_flow_window *window) {
    uint64_t revision = gl_current->usage->target_revision;
    if (known->are_valid && known->target_revision == revision &&
        is_same_window(&known->window, window)) {
        return &known->targets;
    }
    known->are_valid = true;
    known->target_revision = revision;
    known->has_operation = false;
    known->window = *window;
    known->targets.count = 0;
    known->targets.are_unknown = false;
    struct gl_guard guard = gl_guard_begin();
    if (gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING)) {
        read_attached_targets(&known->targets);
    } else {
        read_window_targets(window, &known->targets);
    }
    gl_guard_end(guard);
    return &known->targets;
}

static bool read_source(const struct pixel_flow_window *window, enum image_aspect aspect,
                        struct sized_part *source) {
    bool reads_apart = gl_has(GL_FEATURE_READ_FRAMEBUFFER);
    if (!gl_get_integer(reads_apart ? GL_READ_FRAMEBUFFER_BINDING : GL_FRAMEBUFFER_BINDING)) {
        *source = of_window(window, aspect);
        return window->surface != NULL;
    }
    GLenum point = aspect == ASPECT_DEPTH ? GL_DEPTH_ATTACHMENT : GL_STENCIL_ATTACHMENT;
    if (aspect == ASPECT_COLOR) {
        bool has_choice = gl_has(GL_FEATURE_ES3) || gl_has(GL_FEATURE_DESKTOP);
        point = has_choice ? (GLenum)gl_get_integer(GL_READ_BUFFER) : GL_COLOR_ATTACHMENT0;
    }
    return point != GL_NONE && read_attached(binding_for(GL_READ_FRAMEBUFFER), point, source);
}

bool parts_of_source(const struct pixel_flow_window *window, enum image_aspect aspect,
                     struct sized_part *source) {
    struct gl_guard guard = gl_guard_begin();
    bool is_there = read_source(window, aspect, source);
    gl_guard_end(guard);
    return is_there;
}

void parts_add_texture(struct pixel_operation *operation, GLuint texture) {
    operation->sampled[operation->sampled_count++] = parts_id_of_object(GL_OBJECT_TEXTURE, texture);
}

void parts_add_sampled(struct pixel_operation *operation, bool is_program_known) {
    _Static_assert(MAX_SAMPLED_TEXTURES + MAX_IMAGE_UNITS <= PERSISTENCE_MAX_READS, "room for all");
    struct gl_sampled sampled[MAX_SAMPLED_TEXTURES];
    size_t count = is_program_known ? gl_sampled_textures(sampled) : gl_bound_textures(sampled);
    for (size_t i = 0; i < count; i++) {
        parts_add_texture(operation, sampled[i].texture.name);
    }
}

void parts_add_images(struct pixel_operation *operation, GLuint program) {
    struct gl_image_unit units[MAX_IMAGE_UNITS];
    bool has_units = gl_app_uses(GL_APP_USES_IMAGES) && gl_has(GL_FEATURE_SHADER_STORES);
    size_t count = has_units ? gl_image_units(program, units) : 0;
    for (size_t i = 0; i < count; i++) {
        parts_add_texture(operation, units[i].texture);
    }
}

struct image_area parts_area(GLint x, GLint y, GLsizei width, GLsizei height) {
    return (struct image_area){x, y, (int)CLAMP((int64_t)x + width, INT32_MIN, INT32_MAX),
                               (int)CLAMP((int64_t)y + height, INT32_MIN, INT32_MAX)};
}

static struct image_area intersect(struct image_area one, struct image_area other) {
    return (struct image_area){MAX_OF(one.left, other.left), MAX_OF(one.bottom, other.bottom),
                               MIN_OF(one.right, other.right), MIN_OF(one.top, other.top)};
}

struct image_area parts_scissored(struct image_area area) {
    if (!gl_IsEnabled(GL_SCISSOR_TEST)) {
        return area;
    }
    GLint box[4] = {0};
    gl_GetIntegerv(GL_SCISSOR_BOX, box);
    return intersect(area, parts_area(box[0], box[1], box[2], box[3]));
}

struct image_part parts_within(const struct sized_part *image, struct image_area area) {
    struct image_part part = image->part;
    part.area = intersect(area, WHOLE_IMAGE);
    if (image->width > 0 && area.right >= image->width) {
        part.area.right = WHOLE_IMAGE.right;
    }
    if (image->height > 0 && area.top >= image->height) {
        part.area.top = WHOLE_IMAGE.top;
    }
    return part;
}

static unsigned written_channels(GLint index) {
    GLboolean mask[4] = {0};
    GLint masks[4] = {0};
    if (index > 0 && (gl_has(GL_FEATURE_DESKTOP3) || gl_has(GL_FEATURE_INDEXED_BLEND))) {
        gl_GetIntegeri_v(GL_COLOR_WRITEMASK, (GLuint)index, masks);
    } else {
        gl_GetBooleanv(GL_COLOR_WRITEMASK, mask);
    }
    unsigned channels = 0;
    for (size_t i = 0; i < COUNT_OF(mask); i++) {
        channels |= (unsigned)(mask[i] || masks[i]) << i;
    }
    return channels == ALL_CHANNELS ? ~0U : channels;
}

unsigned parts_written_bits(const struct sized_part *target) {
    if (target->part.aspect == ASPECT_COLOR) {
        return written_channels(target->draw_buffer);
    }
    if (target->part.aspect == ASPECT_DEPTH) {
        return gl_get_integer(GL_DEPTH_WRITEMASK) ? ~0U : 0;
    }
    unsigned bits = (unsigned)gl_get_integer(GL_STENCIL_WRITEMASK) & STENCIL_BITS;
    return bits == STENCIL_BITS ? ~0U : bits;
}
