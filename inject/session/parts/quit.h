/* Whether `quit` has been run. The app exits once its frame has been presented. */
#pragma once

#include "inject/control/request.h"

/* `answer` is NULL unless a request asked for it. */
void quit_request(struct answer *answer);
bool quit_is_requested(void);

/* Once the files are finished. `failure` is NULL for none. */
void quit_reply(const char *failure);

/* In a forked child. */
void quit_forget(void);
