#include "profiler/gl/replay/storage_counter.h"

#include "base/log.h"
#include "base/number.h"
#include "gl/copy/buffer.h"
#include "gl/hazards.h"
#include "gl/program_variant.h"
#include "profiler/gl/experiments/override.h"

#include <stdlib.h>
#include <string.h>

/* Early tests write depth and stencil before the shader runs, so its discard spares only colours.
 */
static char *counting_source(long version, GLuint binding_index) {
    struct text source = {0};
    text_append(&source,
                "#version %ld es\n"
                "layout(early_fragment_tests) in;\n"
                "layout(std430, binding = %u) buffer vhud_block { highp uint vhud_counts[]; };\n"
                "uniform highp int vhud_word;\n"
                "void main() {\n"
                "    atomicAdd(vhud_counts[vhud_word], 1u);\n"
                "    discard;\n"
                "}\n",
                version, binding_index);
    return source.data;
}

/* All the stages of a GLES program must have one version. */
static char *source_in_310(const char *vertex, struct glsl_version version) {
    static const char old_words[] =
        "#define attribute in\n"
        "#define varying out\n"
        "#define texture2D texture\n"
        "#define texture2DLod textureLod\n"
        "#define texture2DProj textureProj\n"
        "#define texture2DProjLod textureProjLod\n"
        "#define textureCube texture\n"
        "#define textureCubeLod textureLod\n";
    struct text source = {0};
    text_append(&source, "#version 310 es\n%s%s", version.number < 300 ? old_words : "",
                version.word ? version.word + version.length : vertex);
    return source.data;
}

static void build(struct gl_program_variant *variant, GLuint binding_index) {
    const long storage_version = 310;
    struct shader_sources sources;
    struct error error = {"it lacks a source"};
    gl_sources_read(&sources);
    char *vertex = sources.of_stage[0];
    struct glsl_version version = shader_source_version(vertex ? vertex : "");
    if (vertex && version.number < storage_version) {
        sources.of_stage[0] = source_in_310(vertex, version);
        free(vertex);
    }
    free(sources.of_stage[GL_FRAGMENT_STAGE]);
    sources.of_stage[GL_FRAGMENT_STAGE] =
        counting_source(MAX_OF(version.number, storage_version), binding_index);
    if (sources.of_stage[0] && sources.of_stage[GL_FRAGMENT_STAGE] &&
        !gl_sources_missing(0, GL_FRAGMENT_STAGE) &&
        gl_program_variant_build(variant, &sources, &error)) {
        variant->location = gl_GetUniformLocation(variant->program.object.name, "vhud_word");
    } else {
        log_debug(LOG_APP, "program %u cannot count its pixels in a storage buffer: %s",
                  gl_program_at(0), error.text);
    }
    shader_sources_finish(&sources);
}

static bool use_program(const struct storage_counter *counter, GLuint *app_program) {
    static const char purpose[] = "counting";
    if (gl_hazards(GL_HAZARDS_OF_REBINDING)) {
        return false;
    }
    bool is_new = false;
    uint64_t key = gl_programs_id() + gl_current->share_group->program_changes;
    struct gl_program_variant *variant =
        gl_program_variant_kept(id_hash(key, purpose, sizeof purpose), &is_new);
    if (variant && is_new) {
        build(variant, counter->binding_index);
    }
    if (!variant || !gl_program_variant_use(variant, app_program)) {
        return false;
    }
    gl_Uniform1i(variant->location, (GLint)counter->pending.count);
    return true;
}

static GLuint bound_buffer(const struct storage_counter *counter) {
    GLint buffer = 0;
    gl_GetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, counter->binding_index, &buffer);
    return (GLuint)buffer;
}

static void bind_buffer(const struct storage_counter *counter, GLuint buffer) {
    GLuint app_buffer = gl_bound_name(GL_OBJECT_BUFFER, GL_SHADER_STORAGE_BUFFER);
    gl_BindBufferBase(GL_SHADER_STORAGE_BUFFER, counter->binding_index, buffer);
    gl_BindBuffer(GL_SHADER_STORAGE_BUFFER, app_buffer);
}

static void create_buffer(struct storage_counter *counter, size_t words) {
    GLuint *zeros = calloc(words, sizeof *zeros);
    if (zeros) {
        counter->binding_index = (GLuint)gl_get_integer(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS) - 1;
        gl_GenBuffers(1, &counter->buffer);
        struct gl_object previous = gl_object_bind(
            (struct gl_object){GL_OBJECT_BUFFER, counter->buffer, GL_SHADER_STORAGE_BUFFER});
        gl_BufferData(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)(words * sizeof *zeros), zeros,
                      GL_DYNAMIC_COPY);
        gl_object_bind(previous);
    }
    free(zeros);
}

/* It takes the last binding, and keeps it for as long as the app has no use for that. */
static bool use_buffer(struct storage_counter *counter, const struct frame *frame) {
    if (!counter->buffer) {
        create_buffer(counter, frame->base.summary.draws.count);
    }
    if (counter->buffer && !bound_buffer(counter)) {
        bind_buffer(counter, counter->buffer);
    }
    return counter->buffer && bound_buffer(counter) == counter->buffer;
}

/* The first sample stands for the pixel. Else both triangles on an edge would count its pixels. */
static void issue_on_one_sample(const struct frame *frame, const struct frame_event *event) {
    if (gl_get_integer(GL_SAMPLES) <= 1) {
        replay_issue(frame, event);
        return;
    }
    bool was_masked = gl_IsEnabled(GL_SAMPLE_MASK);
    GLint app_mask = 0;
    gl_GetIntegeri_v(GL_SAMPLE_MASK_VALUE, 0, &app_mask);
    gl_Enable(GL_SAMPLE_MASK);
    gl_SampleMaski(0, 1);
    replay_issue(frame, event);
    gl_SampleMaski(0, (GLbitfield)app_mask);
    gl_set_enabled(GL_SAMPLE_MASK, was_masked);
}

/* False if nothing was drawn. */
static bool count(struct storage_counter *counter, const struct frame *frame,
                  const struct frame_event *event, double *pixels) {
    struct override override;
    GLuint app_program = 0;
    bool is_counted = false;
    override_begin_event(&override, 0, event);
    if (use_buffer(counter, frame) && use_program(counter, &app_program)) {
        gl_guard_failed();
        issue_on_one_sample(frame, event);
        double **slot = gl_guard_failed() ? NULL : ARRAY_PUSH(&counter->pending);
        if (slot) {
            *slot = pixels;
        }
        is_counted = slot != NULL;
        gl_UseProgram(app_program);
    }
    override_end(&override);
    return is_counted;
}

void storage_counter_replay(struct storage_counter *counter, const struct frame *frame,
                            const struct frame_event *event, struct counted_draw draw) {
    state_set app_state = {0};
    if (draw.may_discard) {
        state_capture(&state_of_context, STATE_LIMITS | STATE_BUCKET, 0, &app_state);
        gl_DepthMask(false);
        gl_StencilMask(0);
        gl_Disable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    }
    bool is_counted = count(counter, frame, event, draw.pixels);
    state_put_back(&app_state);
    /* One that has written depth or stencil is not repeated, since that would change them. */
    bool is_tested = gl_IsEnabled(GL_DEPTH_TEST) || gl_IsEnabled(GL_STENCIL_TEST);
    bool may_be_sampled = frame->base.summary.targets.items[event->target].framebuffer != 0;
    if (!is_counted || draw.may_discard || (!is_tested && may_be_sampled)) {
        override_replay(0, frame, event);
    }
}

void storage_counter_finish(struct storage_counter *counter) {
    if (!counter->buffer) {
        return;
    }
    size_t words = counter->pending.count;
    GLuint *counts = words ? calloc(words, sizeof *counts) : NULL;
    gl_MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    if (counts && buffer_read(counter->buffer, 0, words * sizeof *counts, counts)) {
        for (size_t i = 0; i < words; i++) {
            *counter->pending.items[i] = counts[i];
        }
    }
    free(counts);
    if (bound_buffer(counter) == counter->buffer) {
        bind_buffer(counter, 0);
    }
    gl_DeleteBuffers(1, &counter->buffer);
    ARRAY_FINISH(&counter->pending);
}
