/* Which targets a frame renders to, and whether it starts each afresh. */
#include "gl/hazards.h"
#include "profiler/gl/usage/usage.h"

GLuint usage_resolve_framebuffer(GLuint framebuffer) {
    return framebuffer == USAGE_BOUND ? usage_draw_framebuffer() : framebuffer;
}

void usage_note_target_change(void) {
    if (gl_current && gl_current->usage) {
        gl_current->usage->target_revision++;
    }
}

/* NULL past USAGE_MAX_TARGETS. */
static struct usage_target *find_target(struct usage *usage, GLuint framebuffer) {
    for (size_t i = 0; i < usage->target_count; i++) {
        if (usage->targets[i].framebuffer == framebuffer) {
            return &usage->targets[i];
        }
    }
    if (usage->target_count == USAGE_MAX_TARGETS) {
        return NULL;
    }
    usage->targets[usage->target_count] = (struct usage_target){framebuffer};
    return &usage->targets[usage->target_count++];
}

static void begin_rendering(struct usage *usage, GLuint framebuffer) {
    usage->target_revision++;
    gpu_clock_render_to(&usage->gpu_clock, framebuffer);
    statistics_open(&usage->statistics);
}

static void note_new_target(struct usage *usage) {
    GLuint framebuffer = usage_draw_framebuffer();
    struct usage_target *target = find_target(usage, framebuffer);
    gl_hazards_note_drawing();
    begin_rendering(usage, framebuffer);
    if (target && !target->is_prepared && (!target->is_drawn || target != usage->drawn_last)) {
        usage_find(target->is_drawn ? FINDING_TARGET_RESUMED : FINDING_TARGET_UNCLEARED,
                   GL_ID_BindFramebuffer, gl_object_noun(GL_OBJECT_FRAMEBUFFER), framebuffer);
    }
    if (target) {
        *target = (struct usage_target){framebuffer, .is_drawn = true};
    }
    usage->drawn_last = target;
    usage->is_same_target = true;
}

void usage_before_draw(void) {
    struct usage *usage = usage_of_state();
    if (usage && !usage->is_same_target) {
        note_new_target(usage);
    }
}

void usage_before_action(enum gl_id call) {
    struct usage *usage = usage_of_state();
    if (usage) {
        bool is_dispatch = call == GL_ID_DispatchCompute || call == GL_ID_DispatchComputeIndirect;
        begin_rendering(usage, is_dispatch ? GPU_CLOCK_NO_TARGET : usage_draw_framebuffer());
        usage->is_same_target = false;
        usage->first_timed_draw = 0;
    }
}

static void prepare(struct usage *usage, GLuint framebuffer) {
    struct usage_target *target = find_target(usage, framebuffer);
    if (target) {
        target->is_prepared = true;
    }
    usage->is_same_target = false;
}

void usage_after_clear_or_blit(GLuint framebuffer) {
    struct usage *usage = usage_of_state();
    if (usage) {
        prepare(usage, usage_resolve_framebuffer(framebuffer));
    }
}

/* At the end of a pass it saves the store, and says nothing of the next pass. */
void usage_invalidate(GLuint framebuffer) {
    struct usage *usage = usage_of_state();
    if (usage && find_target(usage, usage_resolve_framebuffer(framebuffer)) != usage->drawn_last) {
        prepare(usage, usage_resolve_framebuffer(framebuffer));
    }
}

/* With another image it is another target. */
void usage_attach(GLuint framebuffer, GLuint texture) {
    struct usage *usage = usage_of_state();
    struct usage_target *target =
        usage ? find_target(usage, usage_resolve_framebuffer(framebuffer)) : NULL;
    if (target) {
        target->is_drawn = false;
        usage->is_same_target = false;
    }
    if (texture) {
        gl_object_memory_mark(GL_OBJECT_TEXTURE, texture, GL_MARK_RENDERED);
    }
}
