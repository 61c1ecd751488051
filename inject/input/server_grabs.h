/*
 * The app's grabs of the X server. A grabbed server answers no other connection, so a thread of the
 * app's must not wait for a reply on vhud's. Safe on any thread, and takes no lock.
 *
 * A connection is known by its descriptor, which is the same through Xlib and XCB.
 */
#pragma once

#include <stdbool.h>

/* Grabs do not nest, so adding a connection again changes nothing. */
void server_grabs_add(int fd);

/* For an ungrab or a disconnect. A broken connection has no descriptor, and -1 removes them all. */
void server_grabs_remove(int fd);

bool server_grabs_exist(void);
