/* What carries each command out. */
#pragma once

#include "inject/session/commands/run.h"

/* In general.c */
command_handler handle_mode;
command_handler handle_panel;
command_handler handle_sort;
command_handler handle_experiment;
command_handler handle_speed;
command_handler handle_keyboard;
command_handler handle_freeze;
command_handler handle_resume;
command_handler handle_cancel;
command_handler handle_status;
command_handler handle_watch;
command_handler handle_quit;

/* In console.c */
command_handler handle_console;
command_handler handle_console_scroll;
command_handler handle_filter;

/* In paging.c */
command_handler handle_page;

/* In stepping.c */
command_handler handle_draw;
command_handler handle_pass;
command_handler handle_warning;
command_handler handle_inspector;
command_handler handle_scroll;

/* In viewing.c */
command_handler handle_view;
command_handler handle_attachment;
command_handler handle_texture;
command_handler handle_level;
command_handler handle_layer;
command_handler handle_channel;
command_handler handle_zoom;
command_handler handle_cursor;
command_handler handle_highlight;
command_handler handle_picture;
command_handler handle_pixel;

/* In files.c */
command_handler handle_screenshot;
command_handler handle_target;
command_handler handle_inspect;
command_handler handle_shader;

/* In describing.c */
command_handler handle_describe;
command_handler handle_snapshot;

/* In profiling.c */
enum outcome {
    OUTCOME_DONE,
    OUTCOME_CANCELLED,
    OUTCOME_FAILED,
};

/* Profiles the frozen frame, unless that has been done. */
enum outcome ensure_profile(struct command_run *run);

command_handler handle_profile;
command_handler handle_what_if;
command_handler handle_rank;
command_handler handle_bucket;
command_handler handle_bucket_by;
command_handler handle_diagnose;

/* In recording.c */
command_handler handle_mark;
command_handler handle_record;
command_handler handle_save_last;
command_handler handle_trigger;
