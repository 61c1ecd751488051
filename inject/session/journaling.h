/* What each frame puts in the journal, and the recordings that start and end by themselves. */
#pragma once

#include "inject/session/state.h"

void journaling_start(struct session *session);

/* Once this process is known to render, and as each later frame begins. */
void journaling_follow_range(struct session *session);

/* Once the frame has its time and its number. */
void journaling_end_frame(struct session *session, struct surface *surface);
void journaling_add_profile(struct session *session);

/* Makes a save that the trigger has put off. */
void journaling_save_if_triggered(struct session *session);

/* Hands the writers all that is left. */
void journaling_end(struct session *session);

/* These two keep their own delay out of the frame times. */
bool journaling_start_recording(struct session *session, const char *path, struct error *error);
bool journaling_save_last(struct session *session, const char *path,
                          struct writer_listener listener, struct error *error);
void journaling_stop_recording(struct session *session, struct writer_listener listener);
