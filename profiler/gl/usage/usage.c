#include "profiler/gl/usage/usage.h"

#include <stdlib.h>
#include <string.h>

struct usage *usage_create_for_context(void) {
    gl_current->usage = calloc(1, sizeof *gl_current->usage);
    if (gl_current->usage) {
        gl_current->usage->era = 1;
    }
    return gl_current->usage;
}

void usage_find(enum finding_id id, enum gl_id call, const char *noun, GLuint name) {
    struct usage *usage = usage_current();
    if (usage && usage->findings[id].count++ == 0) {
        usage->findings[id] = (struct finding){1, usage->draws, call, noun, name};
    }
}

void usage_end_frame(void) {
    gl_object_memory_end_frame();
    struct usage *usage = usage_current();
    if (usage) {
        usage->draws = 0;
        usage->target_count = 0;
        usage->drawn_last = NULL;
        usage->is_settled = false;
        memset(usage->findings, 0, sizeof usage->findings);
        memset(usage->fresh_queries, 0, sizeof usage->fresh_queries);
    }
}
