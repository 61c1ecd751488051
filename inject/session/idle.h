/* Serving `vhud ctl` for an app that presents no frames. */
#pragma once

/* With the lock: a presenting thread has just run the requests. */
void idle_note_frame(void);

/* On the control thread, without the lock, now and then while a client waits. */
void idle_serve_requests(void);
