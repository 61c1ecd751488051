/*
 * Launching an app for a viewer. A process of its own waits for the app and reads its output, so
 * that the app outlives the relay and never meets a closed pipe.
 */
#pragma once

#include "base/error.h"

#define KEEPER_OPTION "--keep"

/*
 * `order` is that of WIRE_LAUNCH. Returns a socket on which one line of JSON arrives when the app
 * has ended, or -1.
 */
int keeper_start(const char *order, struct error *error);

/* The process itself: `vhud relay --keep ORDER`. */
int keeper_run(char *order);
