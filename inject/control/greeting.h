/* The first line of a viewer's connection to the control socket, which is answered as a command is.
 */
#pragma once

/* It covers all that a viewer and an app exchange, and the messages of `vhud relay`. */
#define PROTOCOL_VERSION "1"

#define GREETING_START "viewer "

/* Lines of commands follow. */
#define GREETING_FOR_COMMANDS GREETING_START PROTOCOL_VERSION " commands"

/* After the answer, the app sends a recording's entries for as long as the connection lasts. */
#define GREETING_FOR_STREAM GREETING_START PROTOCOL_VERSION " stream"

/* A number follows, which tells this run from others that have had its pid. */
#define GREETING_ACCEPTED "{\"ok\": true, \"run\": "

enum {
    VIEWER_MAX_LINE_BYTES = 1 << 20
};
