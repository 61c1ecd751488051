#include "profiler/gl/audit/audit.h"

#include "gl/guard.h"
#include "gl/hazards.h"
#include "gl/state/attribute.h"
#include "profiler/gl/audit/minified.h"
#include "profiler/gl/usage/usage.h"

#include <assert.h>

enum {
    MAX_PROBES_IN_A_FRAME = 4,
    LARGE_TEXTURE_BYTES = 4 << 20,
};

THREAD_LOCAL bool audit_is_on;

static THREAD_LOCAL struct {
    struct id_map probed; /* textures */
    int probes_left;
    bool has_last;
    struct gl_draw last;
    uint64_t calls_at_last; /* less the redundant ones */
} audit;

void audit_begin_frame(void) {
    audit_is_on = true;
    audit.probes_left = MAX_PROBES_IN_A_FRAME;
    audit.has_last = false;
}

/* One that is rendered to, or written in frame after frame, cannot be compressed. */
static bool could_be_compressed(const struct gl_resource *object) {
    const struct gl_level *image = &object->image;
    int64_t texels = (int64_t)image->width * image->height * image->depth;
    return object->kind == GL_OBJECT_TEXTURE && object->bytes >= LARGE_TEXTURE_BYTES &&
           !(object->marks & GL_MARK_RENDERED) && object->frames_written == 1 && !image->samples &&
           !gl_level_is_compressed(image) && gl_level_bytes(image) >= 3 * texels;
}

void audit_end_frame(void) {
    assert(audit_is_on);
    struct gl_resource largest;
    if (gl_current && gl_object_memory_largest(&largest, 1, could_be_compressed)) {
        usage_find(FINDING_UNCOMPRESSED, 0, NULL, largest.name);
    }
    audit_is_on = false;
    usage_forget_reads();
}

void audit_forget(void) {
    id_map_finish(&audit.probed, NULL);
}

static void look_at_input(void *has_client_array, const struct attribute_input *input) {
    if (attribute_is_enabled(input->index)) {
        GLuint buffer = attribute_locate(input->index).buffer;
        usage_note_read(GL_OBJECT_BUFFER, buffer);
        *(bool *)has_client_array |= !buffer;
    }
}

static void look_at_arrays(const struct gl_draw *draw) {
    GLuint indices = draw->type ? gl_bound_name(GL_OBJECT_BUFFER, GL_ELEMENT_ARRAY_BUFFER) : 0;
    bool has_client_array = draw->type && !indices;
    usage_note_read(GL_OBJECT_BUFFER, indices);
    attribute_visit_inputs(look_at_input, &has_client_array);
    if (has_client_array) {
        usage_find(FINDING_CLIENT_ARRAYS, draw->call, NULL, 0);
    }
}

static void look_at_textures(const struct gl_draw *draw) {
    struct gl_sampled sampled[MAX_SAMPLED_TEXTURES];
    size_t count = gl_sampled_textures(sampled);
    for (size_t i = 0; i < count; i++) {
        GLuint name = sampled[i].texture.name;
        uint64_t id = usage_id_of(GL_OBJECT_TEXTURE, name);
        usage_note_read(GL_OBJECT_TEXTURE, name);
        if (audit.probes_left > 0 && !id_map_get(&audit.probed, id) &&
            minified_is_worth_trying(&sampled[i]) && id_map_put(&audit.probed, id, &audit)) {
            audit.probes_left--;
            if (minified_try(draw, &sampled[i])) {
                usage_find(FINDING_MINIFIED, draw->call, gl_object_noun(GL_OBJECT_TEXTURE), name);
            }
        }
    }
}

static void compare_with_last(const struct gl_draw *draw) {
    uint64_t calls =
        tally_of_this_thread(TALLY_CALLS) - tally_of_this_thread(TALLY_REDUNDANT_STATE);
    if (audit.has_last && calls == audit.calls_at_last + 1 && draw->mode == audit.last.mode &&
        draw->type == audit.last.type && draw->instancecount == audit.last.instancecount) {
        usage_find(FINDING_MERGEABLE, draw->call, NULL, 0);
    }
    audit.has_last = true;
    audit.last = *draw;
    audit.calls_at_last = calls;
}

void audit_draw(const struct gl_draw *draw) {
    if (gl_hazards(GL_HAZARDS_OF_CALLS)) {
        return;
    }
    compare_with_last(draw);
    struct gl_guard guard = gl_guard_begin();
    look_at_arrays(draw);
    look_at_textures(draw);
    gl_guard_end(guard);
}
