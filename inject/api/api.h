/* The table through which the session reaches a graphics API. No draw passes through it. */
#pragma once

#include "inject/api/surface.h"
#include "profiler/replay/replay_ops.h"

/* How the running app's frames can be timed on the GPU, just now. */
enum gpu_timing {
    GPU_TIMING_NONE, /* the API may not be called, so nothing at all can be measured */
    GPU_TIMING_QUERIES,
    GPU_TIMING_FREE_WAIT, /* drawing the HUD waits for the GPU anyway */
    GPU_TIMING_COSTLY_WAIT,
};

/*
 * Unless a member says otherwise, it is called on the thread that presents, with the session's
 * lock. A frame makes its calls in the order of the first five.
 */
struct api_ops {
    const char *name;
    unsigned experiments; /* a mask of those that it can run */
    const struct replay_ops *replay;

    /* `timer` is the user's setting. */
    enum gpu_timing (*gpu_timing)(enum timer_kind timer);

    /* The surface is NULL for the process's first frame, which begins before any is known. */
    void (*begin_frame)(struct surface *surface, const struct frame_plan *plan);

    /* Without the lock, as soon as the app presents: ends the timing of the app's own work. */
    void (*end_drawing)(struct surface *surface);

    /* Completes the report, before the HUD is drawn. */
    void (*collect)(struct surface *surface, const struct report_request *request,
                    struct frame_report *report);

    /* Without the lock, after the driver's present: forgets what a layer below vhud drew in it. */
    void (*discard_counts)(void);

    /*
     * On any thread, between two frames: takes the plan's capture in place of the last one's,
     * unless the app has begun to draw. Says whether a capture is due now.
     */
    bool (*change_capture)(const struct frame_plan *plan);

    /* Destroys a report's frame, and lets the threads that its capture held up go on. */
    void (*release_capture)(struct captured_frame *frame);

    /* Waits until the GPU has done this thread's work, and returns how long that took in ms. */
    double (*wait_idle)(void);

    /* Describes the device that this thread renders with. Where there is none, changes nothing. */
    void (*identify)(struct device_identity *identity);

    /* On any thread. Edits are made through frame_ops, and outlast their frame. */
    size_t (*count_shader_edits)(void);
    void (*reset_shader_edits)(void);

    /* On any thread, as the session ends: from here on the app's calls are only passed on. */
    void (*stop)(void);

    /*
     * Without the lock, after `stop`: undoes what a plan had left under way on this thread. NULL
     * stands for the surface that the thread is drawing to, if the API may be called just now.
     */
    void (*abandon_frame)(struct surface *surface);
};
