/* What the C in gl/notes.txt may call. */
#pragma once

#include "gl/habits.h"
#include "gl/hazards.h"
#include "gl/lists.h"
#include "gl/lodgers.h"
#include "gl/stand_ins.h"
#include "inject/session/capture.h"
#include "inject/session/listening.h"
#include "profiler/advice/audit.h"
#include "profiler/usage/usage.h"

/* Here, and not in gl/policy.txt, so that a bind takes one indirect jump. */
static ALWAYS_INLINE void note_texture_name(GLuint name) {
    const struct gl_context *context = gl_current;
    gl_lodgers_yield(GL_LODGER_TEXTURE, 1, &name);
    if (context && (context->has_stand_ins || context->mip_charts || context->compiling.list)) {
        gl_stand_ins_yield(name);
        gl_list_touch(GL_LIST_TOUCHES_TEXTURES);
    }
}
