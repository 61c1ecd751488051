#include "profiler/gl/timing/test_draws.h"

#include "gl/copy/quad.h"
#include "gl/copy/scratch.h"
#include "gl/guard.h"

#include <assert.h>

enum {
    TARGET_SIDE = 256
};

static const char heavy_fragment[] =
    "varying vec2 position;\n"
    "void main() {\n"
    "    vec2 p = position;\n"
    "    for (int i = 0; i < 48; i++) {\n"
    "        p = sin(p.yx * 3.1 + p);\n"
    "    }\n"
    "    gl_FragColor = vec4(p, 0.5, 0.5);\n"
    "}\n";

/* Blending keeps a driver from skipping the draws that a later one covers. */
static void blend(void) {
    gl_Enable(GL_BLEND);
    gl_BlendEquation(GL_FUNC_ADD);
    gl_BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
}

bool test_draws_run(void (*work)(void *data), void *data, struct error *error) {
    assert(gl_guard_is_active());
    const struct gl_level level = {.width = TARGET_SIDE, .height = TARGET_SIDE};
    struct transfer transfer;
    transfer_begin(&transfer);
    struct scratch target = scratch_create_bound(&transfer, &level);
    bool is_ready = scratch_exists(&target) ||
                    FAIL(error, "the driver refused a target for calibrating the timer");
    if (is_ready) {
        struct quad quad;
        is_ready =
            quad_begin(&quad, (struct gl_program_recipe){.fragment = heavy_fragment},
                       (struct gl_object){GL_OBJECT_TEXTURE, 0, GL_TEXTURE_2D}, &level, error);
        if (is_ready) {
            blend();
            work(data);
        }
        quad_end(&quad);
    }
    transfer_end(&transfer);
    scratch_delete(&target);
    return is_ready;
}
