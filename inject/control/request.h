/* A line of commands from `vhud ctl` or from the app, on its way to the session and back. */
#pragma once

#include "base/json.h"
#include "hud/command.h"

#include <stdatomic.h>

enum {
    MAX_REQUESTS = 256, /* that are not yet answered */
    REQUEST_MAX_COMMANDS = 256,
};

/* Each command's answer holds the request, until it is given. So does whoever made it. */
struct request {
    command_list commands;
    bool has_client;
    uint64_t viewer;          /* whose connection it came from; 0 for none */
    atomic_bool is_abandoned; /* its client has gone */
    atomic_size_t references;
    struct request *next;
    struct answer {
        struct request *request;
        const struct command *command;
        struct json details; /* the fields after "ok" and "command", in an object left open */
        struct text line;
        bool has_succeeded;
        atomic_bool is_given;
    } answers[];
};

/* NULL with the reason. */
struct request *request_parse(const char *text, const char *directory, bool has_client,
                              struct error *error);
void request_release(struct request *request);

/* Frees it whatever holds it, and so is for one that was neither posted nor answered. */
void request_discard(struct request *request);

void request_post(struct request *request);

/* The one that was posted first, or NULL. */
struct request *request_take(void);

/* Once for each, on any thread. `failure` is NULL for none; without a client it is printed. */
void answer_give(struct answer *answer, const char *failure);

/* The line for a failure that no command has. */
void answer_write_refusal(struct text *line, const char *why);

/* In a forked child. */
void request_forget_all(void);
