/*
 * The first line of a viewer's connection to the control socket. The app answers it as it does a
 * command, with its own version of the protocol.
 */
#pragma once

/* It covers all that a viewer and an app exchange, and the messages of `vhud relay`. */
#define PROTOCOL_VERSION "1"

#define GREETING_START "viewer "

/* Lines of commands follow. */
#define GREETING_FOR_COMMANDS GREETING_START PROTOCOL_VERSION " commands"

/* After the answer, the app sends a recording's entries for as long as the connection lasts. */
#define GREETING_FOR_STREAM GREETING_START PROTOCOL_VERSION " stream"

enum {
    VIEWER_MAX_LINE_BYTES = 1 << 20
};
