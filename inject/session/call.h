/* One command being carried out, and the handlers that are kept outside commands.c. */
#pragma once

#include "inject/session/state.h"

struct call {
    struct session *session;
    const struct queued *queued;
    const struct command *command;
    const char *path; /* NULL for none */
    bool is_brief_freeze;
    bool is_deferred; /* its handler has seen to it that the outcome is told later */
    struct error error;
};

typedef bool call_handler(struct call *call);

bool call_check_frozen(struct call *call);

/* Drops the commands that count on this one. For a person at the HUD that is no failure. */
bool call_report_cancelled(struct call *call);

/* In reply.c. A command's document goes to its file, or else into the answer, and is freed. */
struct json call_begin_document(const struct call *call);
bool call_deliver(struct call *call, struct json *document);

/* In stepping.c */
/* Where the command's movement ends, from 1; or 0 and an error. */
size_t call_move(struct call *call, size_t from, size_t count, const char *noun);
/* False for 0. */
bool call_select_draw(struct call *call, size_t number);
call_handler run_draw;
call_handler run_pass;
call_handler run_warning;
call_handler run_inspector;
call_handler run_scroll;

/* In viewing.c */
call_handler run_attachment;
call_handler run_texture;
call_handler run_level;
call_handler run_layer;
call_handler run_channel;
call_handler run_zoom;
call_handler run_cursor;
call_handler run_highlight;
call_handler run_picture;
call_handler run_pixel;

/* In editing.c */
call_handler run_shader;

/* In profiling.c */
call_handler run_profile;
call_handler run_what_if;
call_handler run_rank;
call_handler run_bucket;
call_handler run_bucket_by;

/* In console.c */
call_handler run_console;
call_handler run_console_scroll;
call_handler run_filter;

/* In diagnosing.c */
call_handler run_diagnose;

/* In saving.c */
call_handler run_mark;
call_handler run_record;
call_handler run_save_last;
call_handler run_trigger;

/* In remote.c */
call_handler run_status;
call_handler run_watch;
