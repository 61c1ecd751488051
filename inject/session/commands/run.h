/* One command being carried out, and what its handler can call on. */
#pragma once

#include "inject/session/parts/queue.h"

struct command_run {
    const struct queued *queued;
    const struct command *command;
    const char *path;     /* NULL for none */
    bool is_brief_freeze; /* the frame is frozen for this command alone */
    bool is_deferred;     /* its handler has seen to it that the reply comes later */
    struct error error;
};

/* False with `error` set, for a command that has failed. */
typedef bool command_handler(struct command_run *run);

static inline bool run_is_from_hud(const struct command_run *run) {
    return run->queued->origin == FROM_HUD;
}

/* Fails, and says what must come first: that action on the HUD, and else those commands. */
bool run_fail_without(struct command_run *run, const char *problem, const char *action,
                      const char *commands);

/* Fails unless a frame is frozen. */
bool run_check_frozen(struct command_run *run);

/* Drops the commands that count on this one. For a person at the HUD that is no failure. */
bool run_report_cancelled(struct command_run *run);

/* Where the command's movement ends among 1 to `count`; or 0 and an error. */
size_t run_move(struct command_run *run, size_t from, size_t count, const char *noun);

/* In the debugger and in the profile alike. Fails for 0, which run_move gives on an error. */
bool run_select_draw(size_t number);

/* A command's document goes to its file, or else into the answer, and is freed. */
struct json run_begin_document(const struct command_run *run);
bool run_deliver(struct command_run *run, struct json *document);
