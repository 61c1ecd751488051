/* Getting a frame captured for the commands that need one. */
#pragma once

#include "inject/api/api.h"

/* Asks for the frame that begins now, if a command in the queue or `freeze when` needs it. */
void frame_capture_plan(struct frame_plan *plan);

/* For an idle app, whose frame was planned before the commands came or were cancelled. */
void frame_capture_plan_again(void);

/* Whether a capture has been asked for, and no report has had its outcome yet. */
bool frame_capture_is_pending(void);

/* A frame that is plainly unlike a refused one does not take its place, and the tries end there. */
void frame_capture_collect(const struct frame_report *report);

/* The frame that is being presented, if it was captured; else NULL. See its `summary.caveats`. */
struct captured_frame *frame_capture_frame(void);

/* Once the frame's commands have run. */
void frame_capture_release(const struct api_ops *api);

/* Why the commands that wait for a capture are to fail, or NULL while it is worth another try. */
const char *frame_capture_failure(void);

/* Why the last try was refused, while they wait for another frame that may never come; else NULL.
 */
const char *frame_capture_refusal(void);

/* Once they have failed, so that the next command gets its own tries. */
void frame_capture_forget_failure(void);
