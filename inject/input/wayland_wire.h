/*
 * Follows the bytes that libwayland receives. The app's queues are private, and any of its threads
 * may fill them, so this is the one place to learn of a ping or a close request without running
 * the app's listeners.
 */
#pragma once

#include "inject/input/wayland_library.h"

#include <sys/socket.h>

/* Before the display's first event. Asking again changes nothing. */
void wayland_wire_add(struct wl_display *display);
void wayland_wire_remove(const struct wl_display *display);

/* After any recvmsg of the process's that has taken `size` bytes. */
void wayland_wire_note(int fd, const struct msghdr *message, size_t size);
