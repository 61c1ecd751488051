#include "profiler/counters.h"

#include "base/log.h"

#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#define TALLIED(index) .tally = TALLY_##index
#define ESTIMATED .is_estimated = true
#define SPARSE .is_sparse = true
#define LEVEL .is_level = true

const struct counter builtin_counters[BUILTIN_COUNTER_COUNT] = {
    [COUNTER_FRAME_MS] = {"frame_ms", "frame time", COUNTER_UNIT_MS},
    [COUNTER_DRAWS] = {"draws", "draws", TALLIED(DRAWS)},
    [COUNTER_TRIANGLES] = {"triangles", "triangles", TALLIED(TRIANGLES), TALLY_UNSIZED_DRAWS},
    [COUNTER_VERTEX_MS] = {"vertex_ms_estimated", "vertex", COUNTER_UNIT_MS, ESTIMATED},
    [COUNTER_FRAGMENT_MS] = {"fragment_ms_estimated", "fragment", COUNTER_UNIT_MS, ESTIMATED},
    [COUNTER_TEXTURE_MS] = {"texture_ms_estimated", "texture", COUNTER_UNIT_MS, ESTIMATED},
    [COUNTER_RASTER_MS] = {"raster_ms_estimated", "raster", COUNTER_UNIT_MS, ESTIMATED},
    [COUNTER_SAMPLING_MS] = {"sampling_ms", "sampling", COUNTER_UNIT_MS},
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
    [COUNTER_UPLOADED_BYTES] = {"uploaded_bytes", "uploaded", COUNTER_UNIT_BYTES,
                                TALLIED(UPLOADED_BYTES)},
    [COUNTER_READ_BYTES] = {"read_back_bytes", "read back", COUNTER_UNIT_BYTES,
                            TALLIED(READ_BYTES)},
    [COUNTER_DRIVER_MS] = {"driver_ms", "driver", COUNTER_UNIT_MS, SPARSE},
    [COUNTER_WAIT_MS] = {"wait_ms", "CPU waits", COUNTER_UNIT_MS},
    [COUNTER_PRESENT_MS] = {"present_ms", "in present", COUNTER_UNIT_MS},
    [COUNTER_HUD_MS] = {"hud_ms", "vhud's CPU", COUNTER_UNIT_MS},
    [COUNTER_GPU_MS] = {"gpu_ms_estimated", "GPU time", COUNTER_UNIT_MS, ESTIMATED, SPARSE},
    [COUNTER_GPU_IDLE_MS] = {"gpu_idle_ms_estimated", "GPU idle", COUNTER_UNIT_MS, ESTIMATED,
                             SPARSE},
    [COUNTER_THREAD_CPU_MS] = {"thread_cpu_ms", "thread CPU", COUNTER_UNIT_MS},
    [COUNTER_PROCESS_CPU_MS] = {"process_cpu_ms", "process CPU", COUNTER_UNIT_MS},
    [COUNTER_TEXTURE_BYTES] = {"texture_bytes_estimated", "textures", COUNTER_UNIT_BYTES, ESTIMATED,
                               LEVEL},
    [COUNTER_BUFFER_BYTES] = {"buffer_bytes_estimated", "buffers", COUNTER_UNIT_BYTES, ESTIMATED,
                              LEVEL},
    [COUNTER_RENDERBUFFER_BYTES] = {"renderbuffer_bytes_estimated", "renderbuffers",
                                    COUNTER_UNIT_BYTES, ESTIMATED, LEVEL},
    [COUNTER_DRIVER_BYTES] = {"driver_bytes", "driver's memory", COUNTER_UNIT_BYTES, SPARSE, LEVEL},
    [COUNTER_RSS_BYTES] = {"rss_bytes", "process RSS", COUNTER_UNIT_BYTES, SPARSE, LEVEL},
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
    [COUNTER_BUSY_MS] = {"busy_ms", "busy time", COUNTER_UNIT_MS},
    [COUNTER_IDLE_MS] = {"idle_ms", "idle", COUNTER_UNIT_MS},
    [COUNTER_APP_MS] = {"app_ms", "app's work", COUNTER_UNIT_MS, SPARSE},
    [COUNTER_BLOCKED_MS] = {"blocked_ms", "blocked", COUNTER_UNIT_MS, SPARSE},
    [COUNTER_GPU_WAIT_MS] = {"gpu_wait_ms", "GPU waits", COUNTER_UNIT_MS},
    [COUNTER_DISTURBED_MS] = {"disturbed_ms", "taken out", COUNTER_UNIT_MS},
    [COUNTER_DRIVER_THREADS_MS] = {"driver_threads_ms", "driver's threads", COUNTER_UNIT_MS},
    [COUNTER_ERRORS_SEEN] = {"gl_errors_seen", "GL errors seen", TALLIED(ERRORS)},
    [COUNTER_ERRORS] = {"gl_errors", "GL errors", TALLIED(ERRORS), TALLY_UNKNOWN_ERRORS},
};

const struct choices counter_choices = CHOICES("counter", builtin_counters);

/* Only registering takes the lock. Readers see a pointer once the count covers it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const struct counter *registered[MAX_COUNTERS - BUILTIN_COUNTER_COUNT];
static atomic_size_t registered_count;

size_t counter_count(void) {
    return BUILTIN_COUNTER_COUNT + registered_count;
}

const struct counter *counter_get(enum counter_id id) {
    assert(id < counter_count());
    return id < BUILTIN_COUNTER_COUNT ? &builtin_counters[id]
                                      : registered[id - BUILTIN_COUNTER_COUNT];
}

static enum counter_id find_exact(const char *name, enum counter_id first) {
    size_t count = counter_count();
    for (enum counter_id id = first; id < count; id++) {
        if (strcmp(counter_get(id)->name, name) == 0) {
            return id;
        }
    }
    return COUNTER_NONE;
}

enum counter_id counter_register(const struct counter *counter) {
    assert(counter->name && counter->label && !counter->tally);
    pthread_mutex_lock(&lock);
    enum counter_id id = find_exact(counter->name, 0);
    if (id == COUNTER_NONE && counter_count() < MAX_COUNTERS) {
        id = (enum counter_id)counter_count();
        registered[atomic_load(&registered_count)] = counter;
        registered_count++;
    }
    pthread_mutex_unlock(&lock);
    if (id == COUNTER_NONE) {
        log_debug(LOG_VHUD, "the registry has no room for the counter '%s'", counter->name);
    }
    return id;
}

static enum counter_id find_builtin(const char *name) {
    char full_name[128];
    text_format(full_name, sizeof full_name, "%s" COUNTER_ESTIMATE_SUFFIX, name);
    for (enum counter_id id = 0; id < BUILTIN_COUNTER_COUNT; id++) {
        const char *known = builtin_counters[id].name;
        if (text_equals_in_any_case(known, name) || text_equals_in_any_case(known, full_name)) {
            return id;
        }
    }
    return COUNTER_NONE;
}

enum counter_id counter_find(const char *name) {
    /* No built-in name has a dot, and a trigger may look for an app's counter in every frame. */
    enum counter_id id = strchr(name, '.') ? COUNTER_NONE : find_builtin(name);
    if (id == COUNTER_NONE) {
        id = find_exact(name, BUILTIN_COUNTER_COUNT);
    }
    return id == COUNTER_NONE || counter_get(id)->is_recorded_only ? COUNTER_NONE : id;
}
