/* The one account of what vhud did to a frame's time. A frame that vhud slowed has no time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum disturbance {
    /* These stall the frame, so that its length says nothing of the app. */
    DISTURBED_BY_HUD_SETUP,
    DISTURBED_BY_CAPTURE,
    DISTURBED_BY_FREEZE,
    DISTURBED_BY_READ_BACK,
    DISTURBED_BY_AUDIT,
    DISTURBED_BY_DIAGNOSIS,
    DISTURBED_BY_FILE,
    /* These slow it by an amount that their own measurements allow for. */
    DISTURBED_BY_SAMPLING,
    DISTURBED_BY_TIMING,
    DISTURBANCE_COUNT,
};

/* Of one surface's frame under way. A zeroed one has had no frame. */
struct own_time {
    unsigned disturbances; /* a bit for each */
    int64_t began_ns;
};

void own_time_note(struct own_time *own, enum disturbance disturbance);

/* For a stall of every surface, such as a freeze. Needs the session's lock. */
void own_time_note_for_all(enum disturbance disturbance);

struct frame_duration {
    double elapsed_ms; /* since the last present; UNKNOWN if vhud stalled the frame */
    double frame_ms;   /* the same, and UNKNOWN too if vhud only slowed it */
    bool is_slowed;
};

/* At a present, which also begins the next frame. */
struct frame_duration own_time_end_frame(struct own_time *own, uint64_t frame, int64_t now_ns);
