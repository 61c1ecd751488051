#include "inject/session/recording.h"

#include "base/file.h"
#include "base/log.h"
#include "base/real_time.h"
#include "base/run_clock.h"
#include "gl/context.h"
#include "inject/launch/output_name.h"
#include "profiler/device/sources.h"
#include "profiler/recording/marks.h"

#include <string.h>

enum {
    MAX_TRIGGERED_SAVES = 20,
};

static void note_driver(struct recording *recording) {
    if (gl_current) {
        memcpy(recording->renderer, gl_current->renderer, sizeof recording->renderer);
        memcpy(recording->driver, gl_current->driver, sizeof recording->driver);
    }
}

void recording_start(struct session *session) {
    const struct settings *settings = &session->options.settings;
    struct flight *flight = &session->recording.recorder.flight;
    flight->max_ns = (int64_t)(settings->flight_seconds * NS_PER_SECOND);
    flight->max_bytes = (size_t)(settings->flight_mib * (1 << 20));
    session->recording.trigger = settings->trigger;
    device_add_counter_sources();
    note_driver(&session->recording);
}

static void put_pair(struct text *pairs, const char *key, const char *value) {
    if (*value) {
        bytes_put_text(pairs, key);
        bytes_put_text(pairs, value);
    }
}

static void put_command_line(struct text *pairs) {
    char line[1024] = "";
    file_read_start("/proc/self/cmdline", line, sizeof line - 1);
    for (size_t length; line[(length = strlen(line)) + 1];) {
        line[length] = ' ';
    }
    put_pair(pairs, "command", line);
}

static struct text describe(struct session *session, bool is_live) {
    struct recording *recording = &session->recording;
    const struct settings *settings = &session->options.settings;
    const struct surface *surface = session->surface;
    int width = surface ? surface->width : recording->width;
    int height = surface ? surface->height : recording->height;
    struct text pairs = {0};
    char text[64];
    if (surface) {
        note_driver(recording);
    }
    if (settings->record_arguments) {
        put_command_line(&pairs);
    }
    put_pair(&pairs, "kind", is_live ? "recording" : "flight recorder");
    put_pair(&pairs, "unix_time",
             text_format(text, sizeof text, "%lld",
                         (long long)(real_time_read_ns(CLOCK_REALTIME) / NS_PER_SECOND)));
    put_pair(&pairs, "gpu", recording->renderer);
    put_pair(&pairs, "driver", recording->driver);
    put_pair(&pairs, "size", width ? text_format(text, sizeof text, "%dx%d", width, height) : "");
    put_pair(&pairs, "mode", choices_name(&mode_choices, session->view.mode));
    put_pair(&pairs, "exact", !is_live ? "" : settings->record_exact ? "on" : "off");
    put_pair(&pairs, "calls", !is_live ? "" : settings->record_calls ? "on" : "off");
    put_pair(&pairs, "trigger",
             is_live || !recording->unsaved_frame ? "" : recording->trigger.text);
    return pairs;
}

static void note_delay(struct session *session, int64_t began_ns) {
    int64_t now_ns = real_time_ns();
    if (now_ns - began_ns > NS_PER_MS) {
        session->held_up_ns = now_ns;
    }
}

bool recording_start_recording(struct session *session, const char *path, struct error *error) {
    int64_t began_ns = real_time_ns();
    struct text system = describe(session, true);
    bool is_started = recorder_start(&session->recording.recorder, path, &system, error);
    text_finish(&system);
    note_delay(session, began_ns);
    session->revision++;
    return is_started;
}

void recording_stop_recording(struct session *session, struct writer_listener listener) {
    recorder_stop(&session->recording.recorder, session->presented + 1, listener);
    session->recording.is_in_range = false;
    session->revision++;
}

bool recording_save_last(struct session *session, const char *path, struct writer_listener listener,
                         struct error *error) {
    if (!session->presented) {
        return FAIL(error, "no frame has been presented yet");
    }
    int64_t began_ns = real_time_ns();
    struct recorder *recorder = &session->recording.recorder;
    struct text system = describe(session, false);
    recorder_commit(recorder, session->presented + 1);
    bool is_saving = recorder_save_last(recorder, path, &system, listener, error);
    text_finish(&system);
    note_delay(session, began_ns);
    return is_saving;
}

static bool start_range(void *data, const char *path, struct error *error) {
    struct session *session = data;
    session->recording.is_in_range = recording_start_recording(session, path, error);
    return session->recording.is_in_range;
}

void recording_follow_range(struct session *session) {
    const struct options *options = &session->options;
    struct recording *recording = &session->recording;
    uint64_t frame = session->presented + 1;
    bool is_past = options->record_to && frame > options->record_to;
    if (recording->is_in_range && is_past && session_is_recording(session)) {
        recording_stop_recording(session, (struct writer_listener){0});
    }
    if (!options->record_path || recording->has_begun_range || frame < options->record_from ||
        is_past) {
        return;
    }
    struct error error;
    recording->has_begun_range = true;
    if (!output_name_open_run(options->record_path, OUTPUT_RECORDING, session->is_first_renderer,
                              (struct output_opener){start_range, session}, &error)) {
        log_message("there will be no recording: %s", error.text);
    }
}

static void write_frame(struct session *session, const struct surface *surface) {
    const struct meter *meter = &surface->meter;
    struct late_result late[COUNT_OF(meter->late_scopes) + COUNT_OF(meter->late_statistics)];
    size_t late_count = 0;
    for (size_t i = 0; i < meter->late_scopes_count; i++) {
        const struct late_scopes *each = &meter->late_scopes[i];
        late[late_count++] = (struct late_result){each->frame, each->scopes, each->idle_ms};
    }
    for (size_t i = 0; i < meter->late_statistics_count; i++) {
        const struct late_statistics *each = &meter->late_statistics[i];
        late[late_count++] = (struct late_result){each->frame, .statistics = each->ready.values};
    }
    struct frame_record frame = {
        .number = session->presented,
        .surface = surface->number,
        .end_ns = surface->presented_run_ns,
        .sample = history_sample(&surface->history, 0),
        .is_exact = meter->is_exact,
        .lists_calls = meter->lists_calls,
        .calls = meter->lists_calls && meter->has_fresh_calls ? &meter->calls : NULL,
        .late = late,
        .late_count = late_count,
    };
    recorder_write_frame(&session->recording.recorder, &frame);
}

static void on_triggered_save(void *unused, const char *failure) {
    (void)unused;
    if (failure) {
        log_message("the trigger's save has failed: %s", failure);
    }
}

static bool start_triggered_save(void *data, const char *path, struct error *error) {
    struct session *session = data;
    const struct recording *recording = &session->recording;
    if (!recording_save_last(session, path, (struct writer_listener){on_triggered_save}, error)) {
        return false;
    }
    log_message("frame %llu met the trigger '%s': saving '%s'",
                (unsigned long long)recording->unsaved_frame, recording->trigger.text, path);
    return true;
}

/* After a save, the next waits a third of the flight recorder's reach, so it loses no frame. */
static void save_for_trigger(struct session *session) {
    struct recording *recording = &session->recording;
    struct error error;
    if (!output_name_open(session->options.settings.trigger_file, session->is_first_renderer,
                          (struct output_opener){start_triggered_save, session}, &error)) {
        on_triggered_save(NULL, error.text);
    }
    recording->unsaved_frame = 0;
    recording->next_save_ns =
        run_clock_ns() + flight_reach_ns(&recording->recorder.flight, run_clock_ns()) / 3;
    if (++recording->saves == MAX_TRIGGERED_SAVES) {
        log_message("the trigger is off after %d saves", MAX_TRIGGERED_SAVES);
        recording->trigger.count = 0;
        session->revision++;
    }
}

void recording_end_frame(struct session *session, struct surface *surface) {
    struct recording *recording = &session->recording;
    if (!recorder_is_on(&recording->recorder)) {
        return;
    }
    bool was_recording = session_is_recording(session);
    recording->width = surface->width;
    recording->height = surface->height;
    if (surface->history.added == 1) {
        note_driver(recording);
    }
    if (!recording->unsaved_frame &&
        trigger_fires(&recording->trigger, history_sample(&surface->history, 0))) {
        char text[sizeof recording->trigger.text + 16];
        marks_add(text_format(text, sizeof text, "trigger: %s", recording->trigger.text));
        recording->unsaved_frame = session->presented;
    }
    write_frame(session, surface);
    if (recording->unsaved_frame && run_clock_ns() >= recording->next_save_ns) {
        save_for_trigger(session);
    }
    session->revision += was_recording != session_is_recording(session);
}

void recording_add_profile(struct session *session) {
    if (!recorder_is_on(&session->recording.recorder)) {
        return;
    }
    struct json json = JSON_ON_ONE_LINE;
    profile_write(session->profile, &json);
    if (!json.text.failed) {
        recorder_add_profile(&session->recording.recorder, session->profile->frame, json.text.data);
    }
    text_finish(&json.text);
}

void recording_save_if_triggered(struct session *session) {
    if (session->recording.unsaved_frame) {
        save_for_trigger(session);
    }
}

void recording_end(struct session *session) {
    recording_save_if_triggered(session);
    if (session_is_recording(session)) {
        recording_stop_recording(session, (struct writer_listener){0});
    }
}
