/* Where the frames' figures are kept: the log, a recording, and the flight recorder. */
#pragma once

#include "inject/api/api.h"
#include "profiler/recording/frames.h"
#include "profiler/recording/writer.h"

/* At the session's start. */
void recording_init(const struct api_ops *api);

/* At this process's first frame: opens --log and --record. A forked child opens its own. */
void recording_open_outputs(bool is_forked);

/* Whether a recording is being written to a file, and its path or else "". */
bool recording_is_on(void);
const char *recording_path(void);

/* Whether a viewer receives the frames. */
bool recording_has_viewer(void);

/* Often, also while no frame comes: begins the streams that viewers have asked for. */
void recording_serve_viewers(void);

/* Whether a log, a recording or the flight recorder wants each frame's figures. */
bool recording_keeps_frames(void);

/* As each frame begins: starts and stops the recording of --record. */
void recording_follow_range(void);

/* Whether --record was given, and its first frame has not come. Needs no lock. */
bool recording_awaits_range(void);

void recording_add_frame(const struct surface *surface, const struct frame_record *frame);
void recording_add_profile(const struct profile *profile);
void recording_add_mark(const char *text);

/* These two keep their own delay out of the frame times. */
bool recording_start(const char *path, struct error *error);
bool recording_save_last(const char *path, struct writer_listener listener, struct error *error);
void recording_stop(struct writer_listener listener);

/* The trigger's text; "" for none. */
const char *recording_trigger(void);
bool recording_set_trigger(const char *text, struct error *error);

/* To the one in the settings. */
void recording_reset_trigger(void);

/*
 * These hand the writers all that is left of the recordings. The first is for the app's own exit.
 * The second also closes the log. Its `cause` cuts the recording short, and is NULL for `quit`.
 */
void recording_flush(void);
void recording_close_outputs(const char *cause);

/* Whether the log, a recording or a trigger's save could not be written. Needs no lock. */
bool recording_has_lost_output(void);

/* In a forked child, whose parent has the file. It only stores. */
void recording_forget_file(void);
