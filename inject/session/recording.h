/* What each frame puts in the recording, and the recordings that start and end by themselves. */
#pragma once

#include "inject/session/state.h"

void recording_start(struct session *session);

/* Once this process is known to render, and as each later frame begins. */
void recording_follow_range(struct session *session);

/* Once the frame has its time and its number. */
void recording_end_frame(struct session *session, struct surface *surface);
void recording_add_profile(struct session *session);

/* Makes a save that the trigger has put off. */
void recording_save_if_triggered(struct session *session);

/* Hands the writers all that is left. */
void recording_end(struct session *session);

/* These two keep their own delay out of the frame times. */
bool recording_start_recording(struct session *session, const char *path, struct error *error);
bool recording_save_last(struct session *session, const char *path, struct writer_listener listener,
                         struct error *error);
void recording_stop_recording(struct session *session, struct writer_listener listener);
