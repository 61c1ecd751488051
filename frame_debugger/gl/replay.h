/* Replaying a captured frame in the app's context. */
#pragma once

#include "base/image.h"
#include "frame_debugger/gl/frame.h"

/* A replay calls `visit` for each event, which calls replay_issue unless it skips that event. */
struct replay_visitor {
    void (*visit)(void *data, const struct frame *frame, const struct frame_event *event);
    void *data;
    /* Optional. It sees each call between the events, and returns whether to play it. */
    bool (*filter)(void *data, const struct frame_call *call);
};

#define REPLAY_WHOLE_FRAME SIZE_MAX

/* Puts everything back as it was when the frame began. */
void replay_rewind(const struct frame *frame);

/* All but the windows' colours, which take long to put back and change no draw's cost. */
void replay_rewind_for_timing(const struct frame *frame);

/* After a rewind, plays up to and including the draw with this number; 0 is for a frame of none. */
void replay_play(const struct frame *frame, size_t last_draw, struct replay_visitor visitor);

void replay_issue(const struct frame *frame, const struct frame_event *event);

/* NULL for an event that is not a draw, and for a legacy draw that has no mode and count. */
const struct gl_draw *replay_draw_of(const struct frame_event *event);

/* Replays the frame just as the app left it, and sets summary.differing_pixels. */
void replay_verify(struct frame *frame, struct replay_visitor visitor);

/* Leaves everything as the app left it, however the replays went. */
void replay_restore_final_state(const struct frame *frame, struct replay_visitor visitor);

/* That attachment of the draw's target, or else its main one. Draw 0 gives the window. */
bool replay_find_image(const struct frame *frame, size_t draw_number, int attachment,
                       struct frame_image *image, struct error *error);

/* Reads one layer as the last replay left it. */
bool replay_read_image(const struct frame *frame, const struct frame_image *image,
                       struct pixels *pixels, struct error *error);
