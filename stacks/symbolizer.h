/* A process of vhud-symbolizer. It is no child of the app's, so it never shows in wait(). */
#pragma once

#include "base/error.h"
#include "stacks/channel.h"

/* A zeroed one is not running. It belongs to one thread, which stops it before it ends. */
struct symbolizer {
    struct channel channel;
    struct descriptor far_end; /* open only during the start */
    pid_t starter;
    struct launch *launch;
};

static inline bool symbolizer_is_running(const struct symbolizer *symbolizer) {
    return symbolizer->channel.socket.is_open;
}

/* `must_give_up` is the channel's. The error is a whole sentence. */
bool symbolizer_start(struct symbolizer *symbolizer, bool (*must_give_up)(void),
                      struct error *error);
void symbolizer_stop(struct symbolizer *symbolizer);

/* In a forked child. The process stays the parent's. */
void symbolizer_forget(struct symbolizer *symbolizer);
