#include "profiler/gl/usage/usage.h"

#include "gl/names.h"

#include <stdlib.h>
#include <string.h>

struct usage *usage_create_for_context(void) {
    program_totals_set_flush(programs_leave_context);
    gl_current->usage = calloc(1, sizeof *gl_current->usage);
    if (gl_current->usage) {
        gl_current->usage->epoch = 1;
        gl_current->usage->element_epoch = 1;
    }
    return gl_current->usage;
}

void usage_find(enum finding_id id, enum gl_id call, const char *noun, GLuint name) {
    struct usage *usage = usage_current();
    if (usage && usage->findings[id].count++ == 0) {
        struct finding *first = &usage->findings[id];
        *first = (struct finding){1, usage->draws, gl_commands[call].name, noun, name};
        first->is_untraced = usage->untraced_findings >> id & 1;
        first->stack = first->is_untraced ? NULL : stack_here();
    }
}

void usage_leave_untraced(unsigned findings) {
    struct usage *usage = usage_current();
    if (usage) {
        usage->untraced_findings = findings;
    }
}

static void describe_texture(const struct finding *finding, struct found_texture *found) {
    if (!finding->count) {
        return;
    }
    struct gl_resource texture = gl_object_memory_find(GL_OBJECT_TEXTURE, (GLuint)finding->name);
    struct gl_resource_text words = gl_resource_describe(&texture);
    text_format(found->name, sizeof found->name, "%s", words.name);
    text_format(found->format, sizeof found->format, "%s", words.format);
    found->bytes = texture.bytes;
}

static void collect_findings(const struct usage *usage, struct findings *findings) {
    _Static_assert((int)GL_OBJECT_KIND_COUNT <= (int)MAX_OBJECT_KINDS, "each kind has a count");
    memcpy(findings->items, usage->findings, sizeof findings->items);
    describe_texture(&findings->items[FINDING_MINIFIED], &findings->minified);
    describe_texture(&findings->items[FINDING_UNCOMPRESSED], &findings->uncompressed);
    struct finding *uncompressed = &findings->items[FINDING_UNCOMPRESSED];
    if (uncompressed->count) {
        uncompressed->stack =
            gl_object_memory_find(GL_OBJECT_TEXTURE, (GLuint)uncompressed->name).defined_by;
    }
    findings->object_kind_count = GL_OBJECT_KIND_COUNT;
    for (enum gl_object_kind kind = 0; kind < GL_OBJECT_KIND_COUNT; kind++) {
        findings->objects[kind] = (struct object_count){
            gl_object_noun(kind), gl_object_memory_count(kind), gl_origins_commonest(kind)};
    }
}

void usage_end_frame(struct findings *findings) {
    gl_object_memory_end_frame();
    struct usage *usage = usage_current();
    findings->is_collected = usage != NULL;
    if (usage) {
        collect_findings(usage, findings);
        usage->draws = 0;
        usage->first_timed_draw = 0;
        usage->target_count = 0;
        usage->drawn_last = NULL;
        usage->is_same_target = false;
        memset(usage->findings, 0, sizeof usage->findings);
        memset(usage->fresh_queries, 0, sizeof usage->fresh_queries);
    }
}
