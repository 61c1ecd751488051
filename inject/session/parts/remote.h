/* The session's side of `vhud ctl` and of the app's own commands. */
#pragma once

#include <stdbool.h>

/* Queues the requests that have come. */
void remote_queue_commands(void);

/* Whether `vhud ctl` has ever sent one. */
bool remote_has_had_client(void);

/* Updates what `status` says of the session, if that may have changed. */
void remote_publish_status(void);
