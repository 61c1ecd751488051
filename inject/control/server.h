/* The control socket. It has a thread of its own, so that no client can delay a frame. */
#pragma once

/* `run_requests` is called on that thread, now and then, while a client waits for an answer. */
void server_start(void (*run_requests)(void));

/* Lets the last answers out, and removes the socket. Safe in a signal handler. */
void server_end(void);

/* As server_end, for an app that goes on: the thread and the sockets are gone when it returns. */
void server_stop(void);
