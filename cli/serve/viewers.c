#include "cli/serve/viewers.h"

#include "base/real_time.h"
#include "cli/serve/apps.h"
#include "cli/serve/board.h"
#include "hud/view.h"
#include "profiler/experiments.h"

#include <string.h>

enum {
    MAX_REQUESTS = 32,
    MAX_LAUNCHES = 8,
    RELOAD_S = 3,
    SILENCE_S = 15,
    BACKLOG_BYTES = 8 << 20,
};

static struct viewer {
    char name[VIEWER_NAME_SIZE]; /* "" for a free slot */
    uint64_t feed;               /* 0 while it is detached */
    int64_t gone_ns;             /* unless it is heard from before */
    uint32_t app;

    uint32_t channel;
    uint32_t requests[MAX_REQUESTS]; /* that await their answers, oldest first */
    size_t request_count;
    struct launch {
        uint32_t channel;
        uint32_t request;
    } launches[MAX_LAUNCHES];

    struct text replies;
    struct spool_reader reader;
    uint64_t state_revision;
    int64_t next_state_ns;
    uint64_t status_revision;
} viewers[MAX_VIEWERS];

static uint64_t last_feed;
static uint32_t suggested_app;

void viewers_suggest(uint32_t app) {
    suggested_app = app;
}

static void put_outcome(struct viewer *viewer, uint32_t request, struct wire_message message) {
    wire_put(&viewer->replies, message.type == WIRE_DATA ? FEED_REPLY : FEED_FAILURE, request,
             message.payload.at, cursor_left(&message.payload));
}

static void fail(struct viewer *viewer, uint32_t request, const char *why) {
    wire_put(&viewer->replies, FEED_FAILURE, request, why, strlen(why));
}

static void leave_app(struct viewer *viewer) {
    board_close(&viewer->channel);
    for (size_t i = 0; i < viewer->request_count; i++) {
        fail(viewer, viewer->requests[i], "the command was given up, since the page left its app");
    }
    viewer->request_count = 0;
}

static void remove_viewer(struct viewer *viewer) {
    leave_app(viewer);
    for (size_t i = 0; i < MAX_LAUNCHES; i++) {
        board_close(&viewer->launches[i].channel);
    }
    text_finish(&viewer->replies);
    spool_reader_finish(&viewer->reader);
    *viewer = (struct viewer){0};
}

struct viewer *viewers_find(const char *name) {
    for (struct viewer *viewer = viewers; viewer < viewers + MAX_VIEWERS; viewer++) {
        if (*name && strcmp(viewer->name, name) == 0) {
            viewer->gone_ns =
                viewer->feed ? real_time_ns() + SILENCE_S * NS_PER_SECOND : viewer->gone_ns;
            return viewer;
        }
    }
    return NULL;
}

/* A free one, or else that of the viewer who left first. */
static struct viewer *find_slot(void) {
    struct viewer *slot = NULL;
    for (struct viewer *viewer = viewers; viewer < viewers + MAX_VIEWERS; viewer++) {
        if (!viewer->feed && (!slot || viewer->gone_ns < slot->gone_ns)) {
            slot = viewer;
        }
    }
    if (slot) {
        remove_viewer(slot);
    }
    return slot;
}

uint64_t viewers_attach(const char *name, uint32_t app) {
    struct viewer *viewer = viewers_find(name);
    if (!viewer && !(viewer = find_slot())) {
        return 0;
    }
    if (viewer->app != app) {
        leave_app(viewer);
    }
    text_format(viewer->name, sizeof viewer->name, "%s", name);
    viewer->feed = ++last_feed;
    viewer->gone_ns = real_time_ns() + SILENCE_S * NS_PER_SECOND;
    viewer->app = app;
    viewer->state_revision = 0;
    viewer->status_revision = 0;
    spool_reader_finish(&viewer->reader);
    struct spool *spool = apps_watch(app);
    if (spool) {
        viewer->reader = spool_follow(spool, BACKLOG_BYTES);
    }
    return viewer->feed;
}

static struct viewer *find_by_feed(uint64_t feed) {
    for (struct viewer *viewer = viewers; viewer < viewers + MAX_VIEWERS; viewer++) {
        if (viewer->feed == feed) {
            return viewer;
        }
    }
    return NULL;
}

void viewers_detach(uint64_t feed) {
    struct viewer *viewer = find_by_feed(feed);
    if (viewer) {
        viewer->feed = 0;
        viewer->gone_ns = real_time_ns() + RELOAD_S * NS_PER_SECOND;
    }
}

static bool needs_state(const struct viewer *viewer) {
    return viewer->state_revision != apps_revision() || real_time_ns() >= viewer->next_state_ns;
}

bool viewers_have_news(uint64_t feed) {
    const struct viewer *viewer = find_by_feed(feed);
    if (!viewer) {
        return true;
    }
    uint64_t status_revision;
    apps_status(viewer->app, &status_revision);
    return needs_state(viewer) || status_revision > viewer->status_revision ||
           viewer->replies.length || spool_reader_has_more(&viewer->reader);
}

static void write_choices(struct json *json) {
    json_begin_array(json, "experiments");
    for (size_t id = 0; id < EXPERIMENT_COUNT; id++) {
        json_begin_object(json, NULL);
        json_string(json, "name", experiments[id].name);
        json_string(json, "label", experiments[id].label);
        json_string(json, "help", experiments[id].effect);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "modes");
    for (size_t mode = 0; mode < mode_choices.count; mode++) {
        json_string(json, NULL, choices_name(&mode_choices, mode));
    }
    json_end_array(json);
}

static void put_state(struct viewer *viewer, struct text *out) {
    struct json json = JSON_ON_ONE_LINE;
    json_begin_object(&json, NULL);
    json_string(&json, "destination", board_destination());
    json_string(&json, "problem", board_problem());
    json_integer(&json, "suggested", suggested_app);
    apps_write(&json, "apps");
    write_choices(&json);
    json_end_object(&json);
    wire_put(out, FEED_STATE, 0, json.text.data, json.text.length);
    out->failed |= json.text.failed;
    text_finish(&json.text);
    viewer->state_revision = apps_revision();
    viewer->next_state_ns = real_time_ns() + NS_PER_SECOND;
}

static bool put_recording(struct viewer *viewer, struct text *out) {
    struct text file = {0};
    bool is_read = spool_read(&viewer->reader, &file);
    wire_put(out, FEED_RECORDING, 0, text_string(&file), file.length);
    text_finish(&file);
    return is_read;
}

/* All but the replies is made only as it is read, so a slow viewer just gets less of it. */
bool viewers_read(uint64_t feed, struct text *out) {
    struct viewer *viewer = find_by_feed(feed);
    if (!viewer) {
        return false;
    }
    if (needs_state(viewer)) {
        put_state(viewer, out);
    }
    uint64_t status_revision;
    const struct text *status = apps_status(viewer->app, &status_revision);
    if (status_revision > viewer->status_revision) {
        viewer->status_revision = status_revision;
        wire_put(out, FEED_STATUS, 0, status->data, status->length);
    }
    text_append_bytes(out, text_string(&viewer->replies), viewer->replies.length);
    text_finish(&viewer->replies);
    return (!spool_reader_has_more(&viewer->reader) || put_recording(viewer, out)) && !out->failed;
}

static void on_answers(void *data, struct wire_message message) {
    struct viewer *viewer = data;
    uint32_t *requests = viewer->requests;
    if (message.type == WIRE_DATA && viewer->request_count > 0) {
        put_outcome(viewer, requests[0], message);
        memmove(requests, requests + 1, --viewer->request_count * sizeof *requests);
    } else if (message.type == WIRE_CLOSE) {
        for (size_t i = 0; i < viewer->request_count; i++) {
            put_outcome(viewer, requests[i], message);
        }
        viewer->channel = 0;
        viewer->request_count = 0;
    }
}

void viewer_run(struct viewer *viewer, uint32_t request, struct cursor line) {
    uint64_t pid = apps_pid(viewer->app);
    if (pid && !viewer->channel) {
        viewer->channel =
            board_open_app(WIRE_OPEN_COMMANDS, pid, (struct channel_listener){on_answers, viewer});
    }
    if (!viewer->channel) {
        fail(viewer, request, board_problem() ? board_problem() : "the app is not running");
    } else if (memchr(line.at, '\n', cursor_left(&line))) {
        fail(viewer, request, "commands must be on one line");
    } else if (viewer->request_count == MAX_REQUESTS) {
        fail(viewer, request, "too many commands are waiting");
    } else {
        viewer->requests[viewer->request_count++] = request;
        board_send_line(viewer->channel, line.at, cursor_left(&line));
    }
}

static struct launch *find_launch(struct viewer *viewer, uint32_t channel) {
    for (size_t i = 0; i < MAX_LAUNCHES; i++) {
        if (viewer->launches[i].channel == channel) {
            return &viewer->launches[i];
        }
    }
    return NULL;
}

static void on_launch_ended(void *viewer, struct wire_message message) {
    struct launch *launch = find_launch(viewer, message.channel);
    put_outcome(viewer, launch->request, message);
    board_close(&launch->channel);
}

void viewer_launch(struct viewer *viewer, uint32_t request, struct cursor order) {
    struct launch *launch = find_launch(viewer, 0);
    if (!launch) {
        fail(viewer, request, "this page has launched too many apps that still run");
        return;
    }
    *launch = (struct launch){
        board_open(WIRE_LAUNCH, order, (struct channel_listener){on_launch_ended, viewer}),
        request};
    if (!launch->channel) {
        fail(viewer, request, board_problem() ? board_problem() : "too many connections");
    }
}

void viewer_cancel(const struct viewer *viewer) {
    apps_cancel(viewer->app);
}

bool viewers_sweep(void) {
    bool has_any = false;
    for (struct viewer *viewer = viewers; viewer < viewers + MAX_VIEWERS; viewer++) {
        bool is_behind = viewer->replies.length > WIRE_MAX_PAYLOAD || viewer->replies.failed;
        if (viewer->name[0] && (real_time_ns() >= viewer->gone_ns || is_behind)) {
            remove_viewer(viewer);
        }
        has_any |= viewer->name[0] != '\0';
    }
    return has_any;
}
