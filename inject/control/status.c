#include "inject/control/status.h"

#include "profiler/app_counters.h"
#include "profiler/experiments.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    WATCHED_FRAMES = 1024
};

struct watched_frames {
    struct frame_status frames[WATCHED_FRAMES];
    struct sample samples[WATCHED_FRAMES];
};

/* Held only to copy, since the render thread takes it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct frame_status latest = {.fps = UNKNOWN};
static struct sample latest_sample;
static struct session_status current;
static struct notes {
    struct note {
        char text[96];
        double share;
    } task, waiting, likely_limit;
} notes;
static struct watched_frames *watched;
static uint64_t watched_count;
static int watchers;

void status_set_frame(const struct frame_status *frame, const struct sample *sample,
                      bool is_presented) {
    pthread_mutex_lock(&lock);
    latest = *frame;
    samples_reserve(&latest_sample, 1);
    sample_copy(&latest_sample, sample);
    if (watched && is_presented) {
        size_t slot = watched_count++ % WATCHED_FRAMES;
        watched->frames[slot] = *frame;
        samples_reserve(watched->samples, WATCHED_FRAMES);
        sample_copy(&watched->samples[slot], sample);
    }
    pthread_mutex_unlock(&lock);
}

void status_set_session(const struct session_status *session_status) {
    pthread_mutex_lock(&lock);
    current = *session_status;
    pthread_mutex_unlock(&lock);
}

static void set_note(struct note *note, const char *text, double share) {
    pthread_mutex_lock(&lock);
    text_format(note->text, sizeof note->text, "%s", text ? text : "");
    note->share = share;
    pthread_mutex_unlock(&lock);
}

void status_set_task(const char *label, double progress) {
    set_note(&notes.task, label, progress);
}

void status_set_waiting(const char *command) {
    set_note(&notes.waiting, command, UNKNOWN);
}

void status_set_likely_limit(const char *text, double share) {
    set_note(&notes.likely_limit, text, share);
}

/* `sample` may be NULL. */
static struct frame_status read_latest(struct session_status *session_status,
                                       struct sample *sample) {
    pthread_mutex_lock(&lock);
    struct frame_status frame = latest;
    *session_status = current;
    if (sample) {
        sample_copy(sample, &latest_sample);
    }
    pthread_mutex_unlock(&lock);
    return frame;
}

static void write_counters(struct json *json, const struct frame_status *frame,
                           const struct sample *sample,
                           double (*get)(const struct sample *sample, enum counter_id id)) {
    json_number(json, "time_s", frame->time_s);
    json_integer(json, "surface", frame->surface);
    json_number(json, "fps", frame->fps);
    for (enum counter_id id = 0; id < sample_counter_count(sample); id++) {
        const struct counter *counter = counter_get(id);
        if (!counter->is_recorded_only) {
            json_number(json, counter->name, frame->frame ? get(sample, id) : UNKNOWN);
        }
    }
}

static const char *or_null(const char *text) {
    return text[0] ? text : NULL;
}

static void write_position(struct json *json, uint64_t frame,
                           const struct session_status *session_status) {
    json_integer(json, "frame", (int64_t)frame);
    json_bool(json, "frozen", session_status->is_frozen);
    if (session_status->is_frozen) {
        json_integer(json, "draw", (int64_t)session_status->draw);
        caveats_write(&session_status->caveats, json);
        json_string(json, "met", or_null(session_status->met.text));
    }
}

void status_write_position(struct json *json) {
    struct session_status session_status;
    uint64_t frame = read_latest(&session_status, NULL).frame;
    write_position(json, frame, &session_status);
}

static void write_notes(struct json *json) {
    pthread_mutex_lock(&lock);
    struct notes now = notes;
    pthread_mutex_unlock(&lock);
    json_string(json, "task", or_null(now.task.text));
    json_number(json, "task_progress", now.task.text[0] ? now.task.share : UNKNOWN);
    json_string(json, "waiting_for_frame", or_null(now.waiting.text));
    json_string(json, "likely_limit", or_null(now.likely_limit.text));
    json_number(json, "likely_limit_share",
                now.likely_limit.text[0] ? now.likely_limit.share : UNKNOWN);
}

void status_write(struct json *json) {
    struct session_status session_status;
    struct sample sample = {0};
    samples_reserve(&sample, 1);
    struct frame_status frame = read_latest(&session_status, &sample);
    json_integer(json, "pid", getpid());
    write_position(json, frame.frame, &session_status);
    json_string(json, "mode", session_status.mode);
    json_string(json, "recording", or_null(session_status.recording));
    json_string(json, "trigger", or_null(session_status.trigger));
    json_string(json, "freeze_when", or_null(session_status.condition));
    json_number(json, "freeze_when_cost_ms", session_status.condition_cost_ms);
    json_string(json, "freeze_when_missed", or_null(session_status.last_miss.text));
    write_notes(json);
    json_begin_array(json, "experiments");
    for (size_t id = 0; id < EXPERIMENT_COUNT; id++) {
        if (session_status.experiments & EXPERIMENT_BIT(id)) {
            json_string(json, NULL, experiments[id].name);
        }
    }
    json_end_array(json);
    write_counters(json, &frame, &sample, sample_get);
    samples_finish(&sample, 1);
}

double status_read_counter(const char *name) {
    enum counter_id id = counter_find(name);
    if (id == COUNTER_NONE) {
        struct app_counter_name full = app_counter_name(name);
        id = counter_find(full.text);
    }
    pthread_mutex_lock(&lock);
    struct frame_status frame = latest;
    double value = frame.frame ? sample_get(&latest_sample, id) : UNKNOWN;
    pthread_mutex_unlock(&lock);
    if (strcmp(name, "frame") == 0) {
        return (double)frame.frame;
    }
    return strcmp(name, "fps") == 0 ? frame.fps : value;
}

bool status_begin_watch(uint64_t *next) {
    struct watched_frames *frames = watchers ? watched : calloc(1, sizeof *watched);
    if (frames && !watchers) {
        samples_reserve(frames->samples, WATCHED_FRAMES);
    }
    watchers += frames != NULL;
    pthread_mutex_lock(&lock);
    watched = frames;
    *next = watched_count;
    pthread_mutex_unlock(&lock);
    return frames != NULL;
}

void status_end_watch(void) {
    assert(watchers > 0);
    if (--watchers == 0) {
        struct watched_frames *frames = watched;
        pthread_mutex_lock(&lock);
        watched = NULL;
        pthread_mutex_unlock(&lock);
        samples_finish(frames->samples, WATCHED_FRAMES);
        free(frames);
    }
}

bool status_write_watched(struct json *json, uint64_t *next) {
    assert(watchers > 0);
    struct frame_status frame;
    struct sample sample = {0};
    samples_reserve(&sample, 1);
    pthread_mutex_lock(&lock);
    uint64_t behind = watched_count - *next;
    uint64_t dropped = behind > WATCHED_FRAMES ? behind - WATCHED_FRAMES / 2 : 0;
    *next += dropped;
    if (behind > 0) {
        size_t slot = (*next)++ % WATCHED_FRAMES;
        frame = watched->frames[slot];
        sample_copy(&sample, &watched->samples[slot]);
    }
    pthread_mutex_unlock(&lock);
    if (behind > 0) {
        json_integer(json, "frame", (int64_t)frame.frame);
        write_counters(json, &frame, &sample, sample_get_own);
    }
    samples_finish(&sample, 1);
    if (dropped > 0) {
        json_integer(json, "dropped_frames", (int64_t)dropped);
    }
    return behind > 0;
}

void status_reset(void) {
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    notes = (struct notes){0};
    watched = NULL;
    watchers = 0;
}
