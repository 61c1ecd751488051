#include "cli/serve/apps.h"

#include "base/array.h"
#include "base/real_time.h"
#include "cli/serve/board.h"

#include <string.h>

enum {
    MAX_APPS = 32,
    WATCHED_STATUS_NS = 100 * NS_PER_MS,
};

static struct app {
    uint32_t id; /* 0 for a free slot */
    uint64_t pid;
    char name[64];
    char run[64]; /* "" until it has answered */
    bool is_listed;
    bool has_ended;
    struct error problem;

    uint32_t status_channel;
    bool is_greeted;
    int64_t asked_ns;
    bool awaits_status;
    struct text status;
    uint64_t status_revision;

    struct spool *spool; /* NULL unless it is watched */
    uint32_t stream_channel;
    struct error spool_failure; /* which ends the session, since later entries would lack a part */
} apps[MAX_APPS];

static uint32_t last_id;
static uint64_t revision = 1;

static struct app *find(uint32_t id) {
    for (struct app *app = apps; app < apps + MAX_APPS; app++) {
        if (id && app->id == id) {
            return app;
        }
    }
    return NULL;
}

uint32_t apps_find(uint64_t pid) {
    for (struct app *app = apps; app < apps + MAX_APPS; app++) {
        if (app->id && app->pid == pid && !app->has_ended) {
            return app->id;
        }
    }
    return 0;
}

uint64_t apps_pid(uint32_t id) {
    const struct app *app = find(id);
    return app && !app->has_ended ? app->pid : 0;
}

static void forget(struct app *app) {
    spool_release(app->spool);
    text_finish(&app->status);
    *app = (struct app){0};
}

/* One that was watched stays, so that its session can still be read and saved. */
static void end(struct app *app) {
    board_close(&app->status_channel);
    board_close(&app->stream_channel);
    app->has_ended = true;
    app->problem.text[0] = '\0';
    revision++;
    if (!app->spool) {
        forget(app);
    }
}

/* The app that ended and came first gives way. */
static struct app *find_slot(void) {
    struct app *slot = NULL;
    for (struct app *app = apps; app < apps + MAX_APPS; app++) {
        if ((!app->id || app->has_ended) && (!slot || app->id < slot->id)) {
            slot = app;
        }
    }
    if (slot) {
        forget(slot);
    }
    return slot;
}

static void set_problem(struct app *app, struct cursor why) {
    struct error problem;
    error_format(&problem, "%.*s", (int)cursor_left(&why), why.at);
    revision += strcmp(problem.text, app->problem.text) != 0;
    app->problem = problem;
}

/* False if another run has the pid by now. */
static bool take_greeting(struct app *app, struct cursor greeting) {
    char run[sizeof app->run];
    text_format(run, sizeof run, "%.*s", (int)cursor_left(&greeting), greeting.at);
    if (app->run[0] && strcmp(run, app->run) != 0) {
        end(app);
        return false;
    }
    memcpy(app->run, run, sizeof run);
    return true;
}

static void on_stream_message(void *data, struct wire_message message) {
    struct app *app = data;
    if (message.type == WIRE_OPENED && take_greeting(app, message.payload)) {
        spool_expect_repeats(app->spool);
        set_problem(app, (struct cursor){"", ""});
    } else if (message.type == WIRE_DATA &&
               !spool_add(app->spool, message.payload, &app->spool_failure)) {
        board_close(&app->stream_channel);
        revision++;
    } else if (message.type == WIRE_CLOSE) {
        app->stream_channel = 0;
        set_problem(app, message.payload);
    }
}

static void open_stream(struct app *app) {
    if (app->spool && app->is_greeted && !app->stream_channel && !app->has_ended &&
        !app->spool_failure.text[0]) {
        app->stream_channel = board_open_app(WIRE_OPEN_STREAM, app->pid,
                                             (struct channel_listener){on_stream_message, app});
    }
}

static void take_answer(struct app *app, struct cursor answer) {
    static const char start[] = "{\"ok\": true, \"command\": \"status\"";
    if (cursor_left(&answer) >= sizeof start && memcmp(answer.at, start, sizeof start - 1) == 0) {
        text_clear(&app->status);
        text_append_bytes(&app->status, answer.at, cursor_left(&answer));
        revision += app->status_revision++ == 0;
    }
    app->awaits_status = false;
}

static void on_status_message(void *data, struct wire_message message) {
    struct app *app = data;
    if (message.type == WIRE_OPENED && take_greeting(app, message.payload)) {
        app->is_greeted = true;
        set_problem(app, (struct cursor){"", ""});
        open_stream(app);
    } else if (message.type == WIRE_DATA) {
        take_answer(app, message.payload);
    } else if (message.type == WIRE_CLOSE) {
        app->status_channel = 0;
        app->is_greeted = false;
        app->awaits_status = false;
        set_problem(app, message.payload);
    }
}

static void note_listed(uint64_t pid, struct cursor name) {
    struct app *app = find(apps_find(pid));
    if (!app && (app = find_slot())) {
        app->id = ++last_id;
        app->pid = pid;
        text_format(app->name, sizeof app->name, "%.*s", (int)cursor_left(&name), name.at);
        revision++;
    }
    if (!app) {
        return;
    }
    app->is_listed = true;
    if (!app->status_channel) {
        app->status_channel = board_open_app(WIRE_OPEN_COMMANDS, pid,
                                             (struct channel_listener){on_status_message, app});
    }
    open_stream(app);
}

void apps_update(struct cursor list) {
    for (struct app *app = apps; app < apps + MAX_APPS; app++) {
        app->is_listed = false;
    }
    while (cursor_left(&list) && !list.failed) {
        uint64_t pid = cursor_number(&list);
        note_listed(pid, cursor_text(&list));
    }
    for (struct app *app = apps; app < apps + MAX_APPS; app++) {
        if (app->id && !app->has_ended && !app->is_listed && !app->status_channel &&
            !app->stream_channel) {
            end(app);
        }
    }
}

static void send_line(const struct app *app, const char *line) {
    board_send_line(app->status_channel, line, strlen(line));
}

void apps_poll(bool has_viewers) {
    int64_t now_ns = real_time_ns();
    for (struct app *app = apps; app < apps + MAX_APPS; app++) {
        int64_t interval_ns = app->spool ? WATCHED_STATUS_NS : NS_PER_SECOND;
        if (has_viewers && app->is_greeted && app->status_channel && !app->awaits_status &&
            now_ns - app->asked_ns >= interval_ns) {
            send_line(app, "status");
            app->asked_ns = now_ns;
            app->awaits_status = true;
        }
    }
}

struct spool *apps_watch(uint32_t id) {
    struct app *app = find(id);
    if (app && !app->spool && !app->spool_failure.text[0]) {
        app->spool = spool_create(SPOOL_BYTES, &app->spool_failure);
        revision++;
        open_stream(app);
    }
    return app ? app->spool : NULL;
}

void apps_cancel(uint32_t id) {
    const struct app *app = find(id);
    if (app && app->status_channel) {
        send_line(app, "cancel");
    }
}

const struct text *apps_status(uint32_t id, uint64_t *status_revision) {
    const struct app *app = find(id);
    *status_revision = app ? app->status_revision : 0;
    return app ? &app->status : NULL;
}

static bool is_answering(const struct app *app) {
    const int64_t max_wait_ns = 3 * NS_PER_SECOND;
    return app->is_greeted && !(app->awaits_status && real_time_ns() - app->asked_ns > max_wait_ns);
}

void apps_write(struct json *json, const char *key) {
    json_begin_array(json, key);
    for (struct app *app = apps; app < apps + MAX_APPS; app++) {
        if (!app->id) {
            continue;
        }
        json_begin_object(json, NULL);
        json_integer(json, "id", app->id);
        json_integer(json, "pid", (int64_t)app->pid);
        json_string(json, "name", app->name);
        json_bool(json, "has_ended", app->has_ended);
        json_bool(json, "is_answering", is_answering(app));
        json_string(json, "problem",
                    app->spool_failure.text[0] ? app->spool_failure.text : app->problem.text);
        /* As a string, since nothing has checked that it is JSON. */
        json_string(json, "status", text_string(&app->status));
        json_end_object(json);
    }
    json_end_array(json);
}

uint64_t apps_revision(void) {
    return revision;
}
