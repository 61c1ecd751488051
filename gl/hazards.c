#include "gl/hazards.h"

#include "base/log.h"
#include "gl/app_features.h"
#include "gl/context.h"
#include "gl/guard.h"
#include "gl/multiview.h"
#include "gl/names.h"
#include "gl/object.h"
#include "gl/queries.h"
#include "gl/shader_stores.h"
#include "gl/uniforms.h"

#include <fnmatch.h>

static bool is_old(void) {
    return !gl_has(GL_FEATURE_BASELINE);
}

static bool reports_no_errors(void) {
    return gl_current->reports_no_errors;
}

static bool is_inside_begin_end(void) {
    return gl_current->legacy_draw.is_open;
}

static bool is_in_list(void) {
    return gl_current->compiling.mode != GL_NONE;
}

static bool feedback_is(bool is_paused) {
    if (!gl_current->uses_feedback) {
        return false;
    }
    if (!gl_has(GL_FEATURE_FEEDBACK_OBJECTS)) {
        return gl_current->has_begun_feedback && !is_paused;
    }
    return gl_get_integer(GL_TRANSFORM_FEEDBACK_ACTIVE) &&
           (bool)gl_get_integer(GL_TRANSFORM_FEEDBACK_PAUSED) == is_paused;
}

static bool has_active_feedback(void) {
    return feedback_is(false);
}

static bool has_paused_feedback(void) {
    return feedback_is(true);
}

static bool has_render_mode(void) {
    return gl_app_uses(GL_APP_USES_RENDER_MODE) && gl_has(GL_FEATURE_FIXED_FUNCTION) &&
           gl_get_integer(GL_RENDER_MODE) != GL_RENDER;
}

static bool uses_subroutines(void) {
    return gl_current->uses_subroutines;
}

static bool program_is_deleted(void) {
    GLuint program = gl_bound_name(GL_OBJECT_PROGRAM, GL_NONE);
    return program && gl_program_integer(program, GL_DELETE_STATUS);
}

static bool any_program(bool (*test)(GLuint program)) {
    GLuint programs[GL_DRAW_STAGES];
    size_t count = gl_draw_programs(programs);
    for (size_t i = 0; i < count; i++) {
        if (test(programs[i])) {
            return true;
        }
    }
    return false;
}

static bool is_unlinked(GLuint program) {
    return !gl_program_integer(program, GL_LINK_STATUS);
}

static bool program_is_unlinked(void) {
    return any_program(is_unlinked);
}

/* Looking for an open query may raise an error, which KHR_no_error does not allow. */
static bool has_counting_query(void) {
    return gl_app_uses(GL_APP_USES_QUERIES) && (reports_no_errors() || gl_counting_query_is_open());
}

static bool has_timing_query(void) {
    return gl_app_uses(GL_APP_USES_QUERIES) && gl_timing_query_is_open();
}

static bool renders_conditionally(void) {
    return gl_current->renders_conditionally;
}

static bool has_shader_stores(void) {
    return gl_app_uses(GL_APP_USES_STORAGE) && gl_has(GL_FEATURE_SHADER_STORES) &&
           any_program(gl_program_may_store);
}

static bool resolves_implicitly(void) {
    return gl_has(GL_FEATURE_IMPLICIT_RESOLVE) &&
           gl_bound_name(GL_OBJECT_FRAMEBUFFER, GL_FRAMEBUFFER) && gl_get_integer(GL_SAMPLES) > 0;
}

static bool has_pixel_local_storage(void) {
    return gl_has(GL_FEATURE_PIXEL_LOCAL_STORAGE) &&
           gl_IsEnabled(GL_SHADER_PIXEL_LOCAL_STORAGE_EXT);
}

static bool has_unknown_command(void) {
    return gl_app_uses(GL_APP_USES_UNKNOWN_COMMAND);
}

static bool has_unsaved_state(void) {
    return gl_app_uses(GL_APP_USES_UNSAVED_STATE);
}

static bool stores_by_handle(void) {
    return gl_app_uses(GL_APP_USES_BINDLESS_STORES);
}

static bool shares_drawing(void) {
    return gl_current->share_group->has_many_drawers;
}

/* A core profile may give one mode for both faces, or refuse the query. */
static bool has_unfilled_polygons(void) {
    if (!gl_has(GL_FEATURE_DESKTOP)) {
        return false;
    }
    GLint modes[2] = {GL_NONE, GL_FILL};
    if (!reports_no_errors()) {
        struct gl_guard guard = gl_guard_begin();
        gl_GetIntegerv(GL_POLYGON_MODE, modes);
        gl_guard_end(guard);
    }
    return modes[0] != GL_FILL || modes[1] != GL_FILL;
}

static bool has_unpack_buffer(void) {
    return gl_bound_name(GL_OBJECT_BUFFER, GL_PIXEL_UNPACK_BUFFER);
}

static bool has_query_buffer(void) {
    return gl_bound_name(GL_OBJECT_BUFFER, GL_QUERY_BUFFER);
}

static bool draws_many_views(void) {
    return gl_app_uses(GL_APP_USES_MULTIVIEW) && gl_has(GL_FEATURE_MULTIVIEW) &&
           gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING) &&
           (gl_attached_views(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0) > 0 ||
            gl_attached_views(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT) > 0);
}

/* One for each bit of enum gl_hazard, in order. */
static const struct {
    bool (*is_present)(void);
    bool asks_gl;
    const char *reason;
} hazards[] = {
    {is_old, false, "its context is older than OpenGL 2.0 or OpenGL ES 2.0"},
    {reports_no_errors, false,
     "its context was made with KHR_no_error, which --set no_error=drop prevents"},
    {is_inside_begin_end, false, "a glBegin is open"},
    {is_in_list, false, "a display list is being compiled"},
    {has_active_feedback, true, "its draws write to transform feedback"},
    {has_paused_feedback, true, "its transform feedback is paused"},
    {has_render_mode, true, "its draws write to a selection or feedback buffer"},
    {uses_subroutines, false, "it uses shader subroutines, whose choice would be lost"},
    {program_is_deleted, true, "the program in use has been deleted"},
    {program_is_unlinked, true, "the program in use has since failed to link"},
    {has_counting_query, true, "its queries would count the extra draws"},
    {has_timing_query, true, "its queries would count the extra draws"},
    {renders_conditionally, false, "it renders conditionally"},
    {has_shader_stores, true, "its shaders can write to buffers or images"},
    {resolves_implicitly, true, "its multisampled targets would lose their samples"},
    {has_pixel_local_storage, true, "its pixel local storage would be lost"},
    {has_unknown_command, false, "it calls an extension whose effects vhud does not know"},
    {has_unsaved_state, false, "it sets state that vhud cannot put back"},
    {stores_by_handle, false, "its shaders can write to images or buffers that are bound nowhere"},
    {shares_drawing, false, "another thread draws with the same objects"},
    {has_unfilled_polygons, true, "its polygons are drawn as lines or points"},
    {has_unpack_buffer, true, "a pixel unpack buffer is bound"},
    {has_query_buffer, true, "a query buffer is bound"},
    {draws_many_views, true, "it draws to several views at once"},
};

_Static_assert(GL_HAZARD_MULTIVIEW == 1 << (COUNT_OF(hazards) - 1), "a row for each hazard");

unsigned gl_hazards(unsigned wanted) {
    if (!gl_current) {
        return wanted;
    }
    unsigned found = 0;
    for (unsigned left = wanted; left; left &= left - 1) {
        int index = __builtin_ctz(left);
        bool is_unknown = hazards[index].asks_gl && (is_inside_begin_end() || is_in_list());
        if (is_unknown || hazards[index].is_present()) {
            found |= 1U << index;
        }
    }
    return found;
}

const char *gl_hazard_reason(unsigned found) {
    return found ? hazards[__builtin_ctz(found)].reason : NULL;
}

/* These cannot be replayed, but they only set state, make objects or upload to them. */
static bool has_known_effects(const char *name) {
    static const char *const patterns[] = {
        "gl*Parameter*",
        "gl*Pointer*",
        "gl*Fence*",
        "gl*Program*[BTV]",
        "gl*Matrix*",
        "gl*x",
        "gl*xv",
        "gl*xOES",
        "gl*xvOES",
        "gl*Barrier*",
        "gl*TilingQCOM",
        "gl*RenderbufferStorage*",
        "gl*FramebufferTexture*",
        "gl*FramebufferRenderbuffer*",
        "glActiveStencilFaceEXT",
        "glAlpha*",
        "glBindMultiTextureEXT",
        "glClipPlane*",
        "glColor*",
        "glCompileShaderIncludeARB",
        "glDebugMessage*",
        "glDeleteObjectARB",
        "glDepthRange*",
        "glEGLImageTarget*",
        "gl*ableClientState*",
        "gl*ableVertexArray*",
        "glFrustum*",
        "glGenerate*Mipmap*",
        "glMultiTex[BCEGIS]*",
        "glNamedCopyBuffer*",
        "gl*NamedStringARB",
        "glNormal*",
        "glOrtho*",
        "glPrimitiveRestart*",
        "glRenderMode",
        "glStencil*SeparateATI",
        "glTexCoord*",
        "glTexture[IS][mtu]*",
        "glTextureBuffer*",
        "glCompressed*",
        "gl*PageCommitment*",
        "glShadingRate*",
        "glUniform[1-4]*",
        "glVertex*",
    };
    /* A handle lets a shader reach a texture that is bound nowhere. */
    if (fnmatch("*Handle*", name, 0) == 0) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        if (fnmatch(patterns[i], name, 0) == 0) {
            return true;
        }
    }
    return false;
}

void gl_hazards_note_unknown(const char *name) {
    log_debug(LOG_APP, "it calls %s, whose effects vhud does not know", name);
    gl_note_app_feature(GL_APP_USES_UNSAVED_STATE);
    gl_note_app_feature(GL_APP_USES_UNKNOWN_COMMAND);
}

void gl_hazards_note_unsupported(enum gl_id id) {
    static atomic_bool is_noted[GL_ID_COUNT];
    if (is_noted[id]) {
        return;
    }
    gl_note_app_feature(GL_APP_USES_UNSAVED_STATE);
    if (id == GL_ID_RenderMode) {
        gl_note_app_feature(GL_APP_USES_RENDER_MODE);
    }
    if (id == GL_ID_MakeImageHandleResidentARB || id == GL_ID_MakeImageHandleResidentNV ||
        id == GL_ID_MakeBufferResidentNV || id == GL_ID_MakeNamedBufferResidentNV) {
        gl_note_app_feature(GL_APP_USES_BINDLESS_STORES);
    }
    if (fnmatch("*BufferStorage[EM][xe]*", gl_commands[id].name, 0) == 0) {
        gl_note_app_feature(GL_APP_USES_EXTERNAL_BUFFERS);
    }
    if (!has_known_effects(gl_commands[id].name)) {
        gl_hazards_note_unknown(gl_commands[id].name);
    }
    is_noted[id] = true;
}

void gl_hazards_note_drawing(void) {
    static THREAD_LOCAL char this_thread;
    struct gl_share_group *group = gl_current->share_group;
    if (group->last_drawer == &this_thread) {
        return;
    }
    if (atomic_exchange(&group->last_drawer, &this_thread) && group->contexts > 1) {
        group->has_many_drawers = true;
    }
}

/* A list may be called at any time, unseen. */
void gl_hazards_note_conditional_render(bool has_begun) {
    if (gl_current && is_in_list()) {
        gl_note_app_feature(GL_APP_USES_UNKNOWN_COMMAND);
    } else if (gl_current) {
        gl_current->renders_conditionally = has_begun;
    }
}
