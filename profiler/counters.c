#include "profiler/counters.h"

_Static_assert(COUNTER_COUNT <= 64, "a sample has a bit for each");

#define TALLIED(index) .tally = TALLY_##index
#define ESTIMATED .is_estimated = true
#define SPARSE .is_sparse = true
#define LEVEL .is_level = true

const struct counter counters[COUNTER_COUNT] = {
    [COUNTER_FRAME_MS] = {"frame_ms", "frame time", MEASURE_MS},
    [COUNTER_DRAWS] = {"draws", "draws", TALLIED(DRAWS)},
    [COUNTER_TRIANGLES] = {"triangles", "triangles", TALLIED(TRIANGLES), TALLY_UNSIZED_DRAWS},
    [COUNTER_VERTEX_MS] = {"vertex_ms_estimated", "vertex", MEASURE_MS, ESTIMATED},
    [COUNTER_FRAGMENT_MS] = {"fragment_ms_estimated", "fragment", MEASURE_MS, ESTIMATED},
    [COUNTER_TEXTURE_MS] = {"texture_ms_estimated", "texture", MEASURE_MS, ESTIMATED},
    [COUNTER_RASTER_MS] = {"raster_ms_estimated", "raster", MEASURE_MS, ESTIMATED},
    [COUNTER_SAMPLING_MS] = {"sampling_ms", "sampling", MEASURE_MS},
    [COUNTER_VERTICES] = {"vertices", "vertices", TALLIED(VERTICES), TALLY_UNKNOWN_VERTICES},
    [COUNTER_POINTS] = {"points", "points", TALLIED(POINTS), TALLY_UNKNOWN_POINTS},
    [COUNTER_LINES] = {"lines", "lines", TALLIED(LINES), TALLY_UNKNOWN_LINES},
    [COUNTER_INSTANCES] = {"instances", "instances", TALLIED(INSTANCES), TALLY_UNKNOWN_INSTANCES},
    [COUNTER_CALLS] = {"gl_calls", "GL calls", TALLIED(CALLS)},
    [COUNTER_PROGRAM_SWITCHES] = {"program_switches", "program switches",
                                  TALLIED(PROGRAM_SWITCHES)},
    [COUNTER_TEXTURE_SWITCHES] = {"texture_switches", "texture switches",
                                  TALLIED(TEXTURE_SWITCHES)},
    [COUNTER_TARGET_SWITCHES] = {"target_switches", "target switches", TALLIED(TARGET_SWITCHES)},
    [COUNTER_REDUNDANT_STATE] = {"redundant_state", "redundant state", TALLIED(REDUNDANT_STATE)},
    [COUNTER_UPLOADED_BYTES] = {"uploaded_bytes", "uploaded", MEASURE_BYTES,
                                TALLIED(UPLOADED_BYTES)},
    [COUNTER_READ_BYTES] = {"read_back_bytes", "read back", MEASURE_BYTES, TALLIED(READ_BYTES)},
    [COUNTER_DRIVER_MS] = {"driver_ms", "driver", MEASURE_MS, SPARSE},
    [COUNTER_WAIT_MS] = {"wait_ms", "CPU waits", MEASURE_MS},
    [COUNTER_PRESENT_MS] = {"present_ms", "in present", MEASURE_MS},
    [COUNTER_HUD_MS] = {"hud_ms", "vhud's CPU", MEASURE_MS},
    [COUNTER_GPU_MS] = {"gpu_ms_estimated", "GPU time", MEASURE_MS, ESTIMATED, SPARSE},
    [COUNTER_GPU_IDLE_MS] = {"gpu_idle_ms_estimated", "GPU idle", MEASURE_MS, ESTIMATED, SPARSE},
    [COUNTER_THREAD_CPU_MS] = {"thread_cpu_ms", "thread CPU", MEASURE_MS},
    [COUNTER_PROCESS_CPU_MS] = {"process_cpu_ms", "process CPU", MEASURE_MS},
    [COUNTER_TEXTURE_BYTES] = {"texture_bytes_estimated", "textures", MEASURE_BYTES, ESTIMATED,
                               LEVEL},
    [COUNTER_BUFFER_BYTES] = {"buffer_bytes_estimated", "buffers", MEASURE_BYTES, ESTIMATED, LEVEL},
    [COUNTER_RENDERBUFFER_BYTES] = {"renderbuffer_bytes_estimated", "renderbuffers", MEASURE_BYTES,
                                    ESTIMATED, LEVEL},
    [COUNTER_DRIVER_BYTES] = {"driver_bytes", "driver's memory", MEASURE_BYTES, SPARSE, LEVEL},
    [COUNTER_RSS_BYTES] = {"rss_bytes", "process RSS", MEASURE_BYTES, SPARSE, LEVEL},
    [COUNTER_NEW_TEXTURES] = {"textures_created", "new textures", TALLIED(NEW_TEXTURES)},
    [COUNTER_NEW_BUFFERS] = {"buffers_created", "new buffers", TALLIED(NEW_BUFFERS)},
    [COUNTER_NEW_SHADERS] = {"shaders_compiled", "new shaders", TALLIED(NEW_SHADERS)},
    [COUNTER_NEW_PROGRAMS] = {"programs_linked", "new programs", TALLIED(NEW_PROGRAMS)},
    [COUNTER_NEW_FRAMEBUFFERS] = {"framebuffers_created", "new framebuffers",
                                  TALLIED(NEW_FRAMEBUFFERS)},
    [COUNTER_VERTEX_INVOCATIONS] = {"vertex_invocations", "vertices shaded", SPARSE},
    [COUNTER_CLIPPER_INPUTS] = {"clipper_inputs", "into clipper", SPARSE},
    [COUNTER_CLIPPER_OUTPUTS] = {"clipper_outputs", "out of clipper", SPARSE},
    [COUNTER_FRAGMENT_INVOCATIONS] = {"fragment_invocations", "fragments shaded", SPARSE},
    [COUNTER_COMPUTE_INVOCATIONS] = {"compute_invocations", "compute runs", SPARSE},
};

const struct choices counter_choices = CHOICES("counter", counters);

bool counter_find(const char *name, int *id, struct error *error) {
    char full_name[128];
    text_format(full_name, sizeof full_name, "%s" COUNTER_ESTIMATE_SUFFIX, name);
    for (*id = 0; *id < COUNTER_COUNT; (*id)++) {
        const char *known = counters[*id].name;
        if (text_equals_in_any_case(known, name) || text_equals_in_any_case(known, full_name)) {
            return true;
        }
    }
    return error && choices_find(&counter_choices, name, id, error);
}

struct sample sample_from_tally(const struct tally *tally) {
    struct sample sample = {.tally = *tally};
    for (enum counter_id id = 0; id < COUNTER_COUNT; id++) {
        const struct counter *counter = &counters[id];
        bool is_known =
            counter->tally && !(counter->unknown_with && tally->counts[counter->unknown_with]);
        sample.values[id] = is_known ? (double)tally->counts[counter->tally] : UNKNOWN;
    }
    sample.values[COUNTER_SAMPLING_MS] = 0;
    return sample;
}

void sample_set(struct sample *sample, enum counter_id id, double value) {
    if (number_known(value)) {
        sample->values[id] = value;
        sample->carried &= ~(UINT64_C(1) << id);
    }
}
