/* The launcher's options, and this process's role among those that one launch starts. */
#pragma once

#include "inject/launch/options.h"

/* At the app's first context. */
void process_start(void);
bool process_has_started(void);

/* For a setting that is needed before the start, which reads them too. */
void process_read_options(void);

/* Zeroed until they are read. They do not change after that. */
const struct options *process_options(void);

static inline const struct settings *process_settings(void) {
    return &process_options()->settings;
}

enum process_role {
    PROCESS_UNDECIDED,      /* it has presented no frame */
    PROCESS_FORKED,         /* nor has this one, but it holds the state of a parent that has */
    PROCESS_FIRST_RENDERER, /* it follows the script, and gives files the names that were asked */
    PROCESS_LATER_RENDERER,
};

enum process_role process_role(void);

static inline bool process_is_first_renderer(void) {
    return process_role() == PROCESS_FIRST_RENDERER;
}

static inline bool process_is_renderer(void) {
    return process_role() >= PROCESS_FIRST_RENDERER;
}

/* Whether no other process of the launch has presented yet. */
bool process_may_become_first(void);

/* At its first frame. */
void process_choose_role(void);
