#include "inject/control/status.h"

#include "profiler/experiments.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    WATCHED_FRAMES = 1024
};

/* Held only to copy, since the render thread takes it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct frame_status latest;
static struct session_status current;
static struct frame_status *watched;
static uint64_t watched_count;
static int watchers;

void status_set_frame(const struct frame_status *frame, bool is_presented) {
    pthread_mutex_lock(&lock);
    latest = *frame;
    if (watched && is_presented) {
        watched[watched_count++ % WATCHED_FRAMES] = *frame;
    }
    pthread_mutex_unlock(&lock);
}

void status_set_session(const struct session_status *session_status) {
    pthread_mutex_lock(&lock);
    current = *session_status;
    pthread_mutex_unlock(&lock);
}

static struct frame_status read_latest(struct session_status *session_status) {
    pthread_mutex_lock(&lock);
    struct frame_status frame = latest;
    if (session_status) {
        *session_status = current;
    }
    pthread_mutex_unlock(&lock);
    frame.carried = frame.frame ? 0 : UINT64_MAX;
    frame.fps = frame.frame ? frame.fps : UNKNOWN;
    return frame;
}

static double value_of(const struct frame_status *frame, size_t id) {
    return frame->carried >> id & 1 ? UNKNOWN : frame->values[id];
}

static void write_figures(struct json *json, const struct frame_status *frame) {
    json_number(json, "time_s", frame->time_s);
    json_integer(json, "surface", frame->surface);
    json_number(json, "fps", frame->fps);
    for (size_t id = 0; id < COUNTER_COUNT; id++) {
        json_number(json, counters[id].name, value_of(frame, id));
    }
    for (size_t i = 0; i < frame->app.count; i++) {
        json_number(json, app_counter_name(i), frame->app.values[i]);
    }
}

static void write_place(struct json *json, uint64_t frame,
                        const struct session_status *session_status) {
    json_integer(json, "frame", (int64_t)frame);
    json_bool(json, "frozen", session_status->is_frozen);
    if (session_status->is_frozen) {
        json_integer(json, "draw", (int64_t)session_status->draw);
    }
}

void status_write_place(struct json *json) {
    struct session_status session_status;
    uint64_t frame = read_latest(&session_status).frame;
    write_place(json, frame, &session_status);
}

void status_write(struct json *json) {
    struct session_status session_status;
    struct frame_status frame = read_latest(&session_status);
    json_integer(json, "pid", getpid());
    write_place(json, frame.frame, &session_status);
    json_string(json, "mode", session_status.mode);
    json_string(json, "recording", session_status.recording[0] ? session_status.recording : NULL);
    json_string(json, "trigger", session_status.trigger[0] ? session_status.trigger : NULL);
    json_begin_array(json, "experiments");
    for (size_t id = 0; id < EXPERIMENT_COUNT; id++) {
        if (session_status.experiments & EXPERIMENT_BIT(id)) {
            json_string(json, NULL, experiments[id].name);
        }
    }
    json_end_array(json);
    write_figures(json, &frame);
}

double status_read_counter(const char *name) {
    struct frame_status frame = read_latest(NULL);
    int id;
    if (strcmp(name, "frame") == 0 || strcmp(name, "fps") == 0) {
        return strcmp(name, "fps") == 0 ? frame.fps : (double)frame.frame;
    }
    return counter_find(name, &id, NULL) ? value_of(&frame, (size_t)id)
                                         : app_counters_find(&frame.app, name);
}

bool status_begin_watch(uint64_t *next) {
    struct frame_status *frames = watchers ? watched : calloc(WATCHED_FRAMES, sizeof *watched);
    watchers += frames != NULL;
    pthread_mutex_lock(&lock);
    watched = frames;
    *next = watched_count;
    pthread_mutex_unlock(&lock);
    return frames != NULL;
}

void status_end_watch(void) {
    if (--watchers == 0) {
        struct frame_status *frames = watched;
        pthread_mutex_lock(&lock);
        watched = NULL;
        pthread_mutex_unlock(&lock);
        free(frames);
    }
}

bool status_write_watched(struct json *json, uint64_t *next) {
    struct frame_status frame;
    pthread_mutex_lock(&lock);
    uint64_t behind = watched_count - *next;
    uint64_t dropped = behind > WATCHED_FRAMES ? behind - WATCHED_FRAMES / 2 : 0;
    *next += dropped;
    if (behind > 0) {
        frame = watched[(*next)++ % WATCHED_FRAMES];
    }
    pthread_mutex_unlock(&lock);
    if (behind > 0) {
        json_integer(json, "frame", (int64_t)frame.frame);
        write_figures(json, &frame);
    }
    if (dropped > 0) {
        json_integer(json, "dropped_frames", (int64_t)dropped);
    }
    return behind > 0;
}

void status_reset(void) {
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    watched = NULL;
    watchers = 0;
}
