/* The web server. It listens on loopback, and answers only its own page. */
#pragma once

#include "base/error.h"

#include <poll.h>

/* A `port` of 0 takes a free one. */
bool http_start(uint16_t port, struct error *error);

/* The page's address, with the token. */
const char *http_address(void);

/* Also shortens the timeout, if there is work that no descriptor tells of. */
struct pollfd http_poll(int *timeout_ms);
void http_serve(void);
