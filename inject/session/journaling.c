#include "inject/session/journaling.h"

#include "base/file.h"
#include "base/real_time.h"
#include "base/run_clock.h"
#include "gl/context.h"
#include "inject/session/output_name.h"
#include "profiler/experiments.h"
#include "profiler/journal/frames.h"
#include "profiler/journal/marks.h"
#include "profiler/journal/names.h"
#include "profiler/journal/system.h"

#include <string.h>

enum {
    MOST_TRIGGERED_SAVES = 20,
    /* These share a mask with the experiments. */
    CONDITION_EXACT = EXPERIMENT_BIT(EXPERIMENT_COUNT),
    CONDITION_CALLS = EXPERIMENT_BIT(EXPERIMENT_COUNT + 1),
};

static void note_driver(struct journaling *journaling) {
    if (gl_current) {
        memcpy(journaling->renderer, gl_current->renderer, sizeof journaling->renderer);
        memcpy(journaling->driver, gl_current->driver, sizeof journaling->driver);
    }
}

void journaling_start(struct session *session) {
    const struct settings *settings = &session->options.settings;
    struct flight *flight = &session->journaling.journal.flight;
    flight->most_ns = (int64_t)(settings->flight_seconds * NS_PER_SECOND);
    flight->most_bytes = (size_t)(settings->flight_mib * (1 << 20));
    session->journaling.trigger = settings->trigger;
    note_driver(&session->journaling);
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
    struct journaling *journaling = &session->journaling;
    const struct settings *settings = &session->options.settings;
    const struct surface *surface = session->surface;
    int width = surface ? surface->width : journaling->width;
    int height = surface ? surface->height : journaling->height;
    struct text pairs = {0};
    char text[64];
    if (surface) {
        note_driver(journaling);
    }
    if (settings->record_arguments) {
        put_command_line(&pairs);
    }
    put_pair(&pairs, "kind", is_live ? "recording" : "flight recorder");
    put_pair(&pairs, "unix_time",
             text_format(text, sizeof text, "%lld",
                         (long long)(real_time_read_ns(CLOCK_REALTIME) / NS_PER_SECOND)));
    put_pair(&pairs, "gpu", journaling->renderer);
    put_pair(&pairs, "driver", journaling->driver);
    put_pair(&pairs, "size", width ? text_format(text, sizeof text, "%dx%d", width, height) : "");
    put_pair(&pairs, "mode", choices_name(&mode_choices, session->view.mode));
    put_pair(&pairs, "exact", !is_live ? "" : settings->record_exact ? "on" : "off");
    put_pair(&pairs, "calls", !is_live ? "" : settings->record_calls ? "on" : "off");
    put_pair(&pairs, "trigger",
             is_live || !journaling->unsaved_frame ? "" : journaling->trigger.text);
    return pairs;
}

static void note_delay(struct session *session, int64_t began_ns) {
    int64_t now_ns = real_time_ns();
    if (now_ns - began_ns > NS_PER_MS) {
        session->held_up_ns = now_ns;
    }
}

bool journaling_start_recording(struct session *session, const char *path, struct error *error) {
    int64_t began_ns = real_time_ns();
    struct text system = describe(session, true);
    bool is_started = journal_start(&session->journaling.journal, path, &system, error);
    text_finish(&system);
    note_delay(session, began_ns);
    session->revision++;
    return is_started;
}

void journaling_stop_recording(struct session *session, struct writer_listener listener) {
    journal_stop(&session->journaling.journal, session->presented + 1, listener);
    session->journaling.is_in_range = false;
    session->revision++;
}

bool journaling_save_last(struct session *session, const char *path,
                          struct writer_listener listener, struct error *error) {
    if (!session->presented) {
        return FAIL(error, "no frame has been presented yet");
    }
    int64_t began_ns = real_time_ns();
    struct journal *journal = &session->journaling.journal;
    struct text system = describe(session, false);
    journal_commit(journal, session->presented + 1);
    bool is_saving = journal_save_last(journal, path, &system, listener, error);
    text_finish(&system);
    note_delay(session, began_ns);
    return is_saving;
}

static bool start_range(void *data, const char *path, struct error *error) {
    struct session *session = data;
    session->journaling.is_in_range = journaling_start_recording(session, path, error);
    return session->journaling.is_in_range;
}

void journaling_follow_range(struct session *session) {
    const struct options *options = &session->options;
    struct journaling *journaling = &session->journaling;
    uint64_t frame = session->presented + 1;
    bool is_past = options->record_to && frame > options->record_to;
    if (journaling->is_in_range && is_past && session_is_recording(session)) {
        journaling_stop_recording(session, (struct writer_listener){0});
    }
    if (!options->record_path || journaling->has_begun_range || frame < options->record_from ||
        is_past) {
        return;
    }
    struct error error;
    journaling->has_begun_range = true;
    if (!output_name_open_run(options->record_path, OUTPUT_RECORDING, session->is_first_renderer,
                              (struct output_opener){start_range, session}, &error)) {
        log_message("there will be no recording: %s", error.text);
    }
}

static uint32_t name_conditions(struct journaling *journaling, const struct surface *surface) {
    unsigned mask = (history_sample(&surface->history, 0)->experiments & (CONDITION_EXACT - 1)) |
                    (surface->meter.is_exact ? CONDITION_EXACT : 0) |
                    (surface->meter.lists_calls ? CONDITION_CALLS : 0);
    if (mask != journaling->conditions) {
        char text[NAME_MOST_BYTES] = "";
        for (size_t id = 0; id < EXPERIMENT_COUNT + 2; id++) {
            if (mask & EXPERIMENT_BIT(id)) {
                text_format_more(text, sizeof text, "%s%s", text[0] ? " " : "",
                                 id < EXPERIMENT_COUNT    ? experiments[id].name
                                 : id == EXPERIMENT_COUNT ? "exact"
                                                          : "calls");
            }
        }
        journaling->conditions = mask;
        journaling->conditions_name = names_number(text, -1);
    }
    return journaling->conditions_name;
}

static void write_late(struct entries *batch, const struct meter *meter) {
    for (const struct late_scopes *late = meter->late_scopes;
         late < meter->late_scopes + meter->late_scopes_count; late++) {
        if (late->frame) {
            frames_write_values(batch, late->frame, COUNTER_GPU_MS,
                                (double[]){late->scopes->frame_ms, late->idle_ms}, 2);
            frames_write_gpu(batch, late->frame, late->scopes);
        }
    }
    for (const struct late_statistics *late = meter->late_statistics;
         late < meter->late_statistics + meter->late_statistics_count; late++) {
        if (late->frame) {
            frames_write_values(batch, late->frame, COUNTER_VERTEX_INVOCATIONS, late->ready.values,
                                STATISTIC_COUNT);
        }
    }
}

static void write_frame(struct session *session, const struct surface *surface,
                        const struct app_counters *app) {
    struct journal *journal = &session->journaling.journal;
    const struct meter *meter = &surface->meter;
    struct frame_facts frame = {session->presented, surface->number, surface->presented_run_ns,
                                name_conditions(&session->journaling, surface),
                                history_sample(&surface->history, 0)};
    double sensors[SENSOR_COUNT];
    frames_write_frame(&journal->batch, &frame);
    frames_write_app_values(&journal->batch, frame.number, app);
    write_late(&journal->batch, meter);
    if (meter->lists_calls && meter->has_fresh_calls) {
        frames_write_calls(&journal->batch, frame.number, &meter->calls);
    }
    if (system_take_sensors(sensors)) {
        sensors[SENSOR_GPU_LOAD] = meter->has_gpu_load ? meter->gpu_load_percent : UNKNOWN;
        frames_write_values(&journal->batch, frame.number, FIRST_SENSOR_COLUMN, sensors,
                            SENSOR_COUNT);
    }
    journal_end_frame(journal, frame.number, frame.end_ns);
}

static void hear_of_triggered_save(void *unused, const char *failure) {
    (void)unused;
    if (failure) {
        log_message("the trigger's save has failed: %s", failure);
    }
}

static bool start_triggered_save(void *data, const char *path, struct error *error) {
    struct session *session = data;
    const struct journaling *journaling = &session->journaling;
    if (!journaling_save_last(session, path, (struct writer_listener){hear_of_triggered_save},
                              error)) {
        return false;
    }
    log_message("frame %llu met the trigger '%s': saving '%s'",
                (unsigned long long)journaling->unsaved_frame, journaling->trigger.text, path);
    return true;
}

/* After a save, the next waits a third of the flight recorder's reach, so it loses no frame. */
static void save_for_trigger(struct session *session) {
    struct journaling *journaling = &session->journaling;
    struct error error;
    if (!output_name_open(session->options.settings.trigger_file, session->is_first_renderer,
                          (struct output_opener){start_triggered_save, session}, &error)) {
        hear_of_triggered_save(NULL, error.text);
    }
    journaling->unsaved_frame = 0;
    journaling->next_save_ns =
        run_clock_ns() + flight_reach_ns(&journaling->journal.flight, run_clock_ns()) / 3;
    if (++journaling->saves == MOST_TRIGGERED_SAVES) {
        log_message("the trigger is off after %d saves", MOST_TRIGGERED_SAVES);
        journaling->trigger.count = 0;
        session->revision++;
    }
}

void journaling_end_frame(struct session *session, struct surface *surface) {
    struct journaling *journaling = &session->journaling;
    if (!journal_is_on(&journaling->journal)) {
        return;
    }
    struct app_counters app = app_counters_read();
    bool was_recording = session_is_recording(session);
    journaling->width = surface->width;
    journaling->height = surface->height;
    if (surface->history.added == 1) {
        note_driver(journaling);
    }
    if (!journaling->unsaved_frame &&
        trigger_fires(&journaling->trigger, history_sample(&surface->history, 0), &app)) {
        char text[sizeof journaling->trigger.text + 16];
        marks_add(text_format(text, sizeof text, "trigger: %s", journaling->trigger.text));
        journaling->unsaved_frame = session->presented;
    }
    write_frame(session, surface, &app);
    if (journaling->unsaved_frame && run_clock_ns() >= journaling->next_save_ns) {
        save_for_trigger(session);
    }
    session->revision += was_recording != session_is_recording(session);
}

void journaling_add_profile(struct session *session) {
    if (!journal_is_on(&session->journaling.journal)) {
        return;
    }
    struct json json = JSON_ON_ONE_LINE;
    profile_write(session->profile, &json);
    if (!json.text.failed) {
        journal_add_profile(&session->journaling.journal, session->profile->frame, json.text.data);
    }
    text_finish(&json.text);
}

void journaling_save_if_triggered(struct session *session) {
    if (session->journaling.unsaved_frame) {
        save_for_trigger(session);
    }
}

void journaling_end(struct session *session) {
    journaling_save_if_triggered(session);
    if (session_is_recording(session)) {
        journaling_stop_recording(session, (struct writer_listener){0});
    }
}
