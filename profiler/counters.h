/*
 * The registry of all that is measured of a frame. The built-in counters come first, in the order
 * of the log's columns, and sources add theirs at run time. Every function is safe on any thread.
 */
#pragma once

#include "base/choice.h"
#include "profiler/tally.h"

enum counter_id {
    COUNTER_FRAME_MS,
    COUNTER_DRAWS,
    COUNTER_TRIANGLES,
    /* In the order of the units */
    COUNTER_VERTEX_MS,
    COUNTER_FRAGMENT_MS,
    COUNTER_TEXTURE_MS,
    COUNTER_RASTER_MS,
    COUNTER_SAMPLING_MS,
    COUNTER_VERTICES,
    COUNTER_POINTS,
    COUNTER_LINES,
    COUNTER_INSTANCES,
    COUNTER_CALLS,
    COUNTER_PROGRAM_SWITCHES,
    COUNTER_TEXTURE_SWITCHES,
    COUNTER_TARGET_SWITCHES,
    COUNTER_REDUNDANT_STATE,
    COUNTER_UPLOADED_BYTES,
    COUNTER_READ_BYTES,
    COUNTER_DRIVER_MS,
    COUNTER_WAIT_MS,
    COUNTER_PRESENT_MS,
    COUNTER_HUD_MS,
    COUNTER_GPU_MS,
    COUNTER_GPU_IDLE_MS,
    COUNTER_THREAD_CPU_MS,
    COUNTER_PROCESS_CPU_MS,
    COUNTER_TEXTURE_BYTES,
    COUNTER_BUFFER_BYTES,
    COUNTER_RENDERBUFFER_BYTES,
    COUNTER_DRIVER_BYTES,
    COUNTER_RSS_BYTES,
    COUNTER_NEW_TEXTURES,
    COUNTER_NEW_BUFFERS,
    COUNTER_NEW_SHADERS,
    COUNTER_NEW_PROGRAMS,
    COUNTER_NEW_FRAMEBUFFERS,
    /* The pipeline statistics */
    COUNTER_VERTEX_INVOCATIONS,
    COUNTER_CLIPPER_INPUTS,
    COUNTER_CLIPPER_OUTPUTS,
    COUNTER_FRAGMENT_INVOCATIONS,
    COUNTER_COMPUTE_INVOCATIONS,
    /* More of the frame's time */
    COUNTER_BUSY_MS,
    COUNTER_IDLE_MS,
    COUNTER_APP_MS,
    COUNTER_BLOCKED_MS,
    COUNTER_GPU_WAIT_MS,
    COUNTER_DISTURBED_MS,
    COUNTER_DRIVER_THREADS_MS,
    COUNTER_ERRORS_SEEN, /* a lower bound of the next, and always known */
    COUNTER_ERRORS,
    BUILTIN_COUNTER_COUNT,
    /* counter_register gives out the ids in between. */
    MAX_COUNTERS = 2048,
    COUNTER_NONE = MAX_COUNTERS,
};

enum counter_unit {
    COUNTER_UNIT_NUMBER,
    COUNTER_UNIT_MS,
    COUNTER_UNIT_BYTES,
    COUNTER_UNIT_PERCENT,
    COUNTER_UNIT_KINDS,
};

struct counter {
    const char *name;
    const char *label;
    enum counter_unit unit;
    bool is_estimated;
    bool is_sparse;        /* measured in only some frames; the history carries its value forward */
    bool is_level;         /* like memory in use: its sum over frames means nothing */
    bool is_from_app;      /* any real number, with no unit; left out of the log */
    bool is_recorded_only; /* left out of the log and the status, and not found by name */
    /* For built-in counters only; 0 for none. */
    enum tally_index tally;        /* the count that gives its value */
    enum tally_index unknown_with; /* while this count is above 0, the value is unknown */
};

#define COUNTER_ESTIMATE_SUFFIX "_estimated"
#define COUNTER_APP_PREFIX "app."

/*
 * Keeps the pointer, so `counter` and its texts must last as long as the process. A name that is
 * taken gives the id that it has, and a full registry gives COUNTER_NONE. Every registered counter
 * costs each frame a little, so a source with many registers one only as it opens it.
 */
enum counter_id counter_register(const struct counter *counter);

/* The ids run from 0 up to this, which only grows. */
size_t counter_count(void);
const struct counter *counter_get(enum counter_id id);

/*
 * COUNTER_NONE for none. A built-in name may be in any case and leave out its "_estimated"; any
 * other must be exact.
 */
enum counter_id counter_find(const char *name);

/* For the loops that run in every frame. */
extern const struct counter builtin_counters[BUILTIN_COUNTER_COUNT];

/* The built-in counters: all that the launcher knows of when it checks a setting. */
extern const struct choices counter_choices;
