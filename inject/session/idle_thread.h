/* The thread that serves an idle app's windows, whether or not a client is connected. */
#pragma once

/* `serve` returns how long to sleep, in ms. Once in a process, it starts; with the session's lock.
 */
void idle_thread_start(int (*serve)(void));

/* Joins it. It only ever tries the session's lock, so the caller may hold that. */
void idle_thread_stop(void);
