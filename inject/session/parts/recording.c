#include "inject/session/parts/recording.h"

#include "base/file.h"
#include "base/log.h"
#include "base/own_time.h"
#include "base/real_time.h"
#include "base/run_clock.h"
#include "inject/launch/output_name.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/present.h"
#include "inject/session/parts/process.h"
#include "inject/session/parts/script.h"
#include "profiler/device/sources.h"
#include "profiler/frame_log.h"
#include "profiler/hitch/log.h"
#include "profiler/recording/marks.h"
#include "profiler/recording/recorder.h"

#include <assert.h>
#include <string.h>

enum {
    MAX_TRIGGERED_SAVES = 20,
    IDLE_COMMIT_INTERVAL_NS = 100 * NS_PER_MS,
};

static struct frame_log frame_log;
static struct recorder recorder;
static atomic_bool has_lost_output;

/* Of --record */
static bool has_begun_range;
static bool is_in_range;

/* Of the latest frame, for a file that is opened between frames */
static struct device_identity device;
static int width;
static int height;

static struct trigger trigger;
static uint64_t unsaved_frame; /* the first that met it since the last save; 0 for none */
static int64_t next_save_ns;
static unsigned saves;

void recording_init(const struct api_ops *api) {
    recorder.flight.max_ns = (int64_t)(process_settings()->flight_seconds * NS_PER_SECOND);
    recorder.flight.max_bytes = (size_t)(process_settings()->flight_mib * (1 << 20));
    recording_reset_trigger();
    device_add_counter_sources();
    api->identify(&device);
}

static bool open_log(void *unused, const char *path, struct error *error) {
    (void)unused;
    return frame_log_open(&frame_log, path, error);
}

void recording_open_outputs(bool is_forked) {
    if (is_forked) {
        frame_log_close(&frame_log);
        recorder_disown(&recorder);
        has_begun_range = false;
    }
    const char *path = process_options()->log_path;
    struct error error;
    if (path && !output_name_open_run(path, OUTPUT_LOG, process_is_first_renderer(),
                                      (struct output_opener){open_log}, &error)) {
        log_message("there will be no log: %s", error.text);
        has_lost_output = true;
    }
    recording_follow_range();
}

bool recording_is_on(void) {
    return recorder.live != NULL;
}

const char *recording_path(void) {
    return recording_is_on() ? recorder.live_path : "";
}

bool recording_keeps_frames(void) {
    return frame_log_is_open(&frame_log) || recorder_is_on(&recorder);
}

static void note_surface(const struct surface *surface, bool is_device_due) {
    width = surface->width;
    height = surface->height;
    if (is_device_due && surface->device.renderer[0]) {
        device = surface->device;
    }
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

enum destination {
    TO_FILE,
    TO_FLIGHT_FILE,
    TO_VIEWER,
};

static struct text describe_system(enum destination destination) {
    static const char *const kinds[] = {"recording", "flight recorder", "viewer"};
    bool is_live = destination == TO_FILE;
    const struct settings *settings = process_settings();
    struct text pairs = {0};
    char text[64];
    if (present_surface()) {
        note_surface(present_surface(), true);
    }
    if (settings->record_arguments) {
        put_command_line(&pairs);
    }
    put_pair(&pairs, "kind", kinds[destination]);
    put_pair(&pairs, "unix_time",
             text_format(text, sizeof text, "%lld",
                         (long long)(real_time_read_ns(CLOCK_REALTIME) / NS_PER_SECOND)));
    put_pair(&pairs, "gpu", device.renderer);
    put_pair(&pairs, "driver", device.driver);
    put_pair(&pairs, "size", width ? text_format(text, sizeof text, "%dx%d", width, height) : "");
    put_pair(&pairs, "mode", choices_name(&mode_choices, hud_state_view()->mode));
    put_pair(&pairs, "exact", !is_live ? "" : settings->record_exact ? "on" : "off");
    put_pair(&pairs, "calls", !is_live ? "" : settings->record_calls ? "on" : "off");
    put_pair(&pairs, "trigger", destination == TO_FLIGHT_FILE && unsaved_frame ? trigger.text : "");
    return pairs;
}

/* The frame that the recording was asked to reach; 0 for none. */
static uint64_t find_last_frame(void) {
    uint64_t quit = script_last_frame();
    uint64_t range = is_in_range ? process_options()->record_to : 0;
    return quit && range ? MIN_OF(quit, range) : MAX_OF(quit, range);
}

/* In advance, since an app can end in ways that leave no time for it. */
static void expect_last_frame(void) {
    char cause[64];
    if (find_last_frame()) {
        writer_set_cut_short(recorder.live,
                             text_format(cause, sizeof cause, "the app ended before frame %llu",
                                         (unsigned long long)find_last_frame()));
    }
}

bool recording_start(const char *path, struct error *error) {
    struct own_span span = own_time_begin(DISTURBED_BY_FILE);
    struct text system = describe_system(TO_FILE);
    bool is_started = recorder_start(&recorder, path, &system, error);
    if (is_started) {
        expect_last_frame();
    }
    text_finish(&system);
    own_time_end(span);
    hud_state_invalidate();
    return is_started;
}

static void stop(struct writer_listener listener) {
    struct own_span span = own_time_begin(DISTURBED_BY_FILE);
    recorder_stop(&recorder, present_frame_number(), listener);
    own_time_end(span);
    is_in_range = false;
    hud_state_invalidate();
}

void recording_stop(struct writer_listener listener) {
    assert(recording_is_on());
    writer_set_cut_short(recorder.live, NULL);
    stop(listener);
}

bool recording_save_last(const char *path, struct writer_listener listener, struct error *error) {
    if (!present_frame_count()) {
        return FAIL(error, "no frame has been presented yet");
    }
    struct own_span span = own_time_begin(DISTURBED_BY_FILE);
    struct text system = describe_system(TO_FLIGHT_FILE);
    hitch_log_wait();
    recorder_commit(&recorder, present_frame_number());
    bool is_saving = recorder_save_last(&recorder, path, &system, listener, error);
    text_finish(&system);
    own_time_end(span);
    return is_saving;
}

bool recording_has_viewer(void) {
    return recorder.streams != 0;
}

void recording_serve_viewers(void) {
    for (int slot; (slot = stream_begin_next()) >= 0;) {
        struct own_span span = own_time_begin(DISTURBED_BY_FILE);
        struct text system = describe_system(TO_VIEWER);
        recorder_begin_stream(&recorder, slot, &system);
        text_finish(&system);
        own_time_end(span);
    }
    /* A hitch's cause and a message must not wait for a frame that may never come. */
    static uint64_t seen_frames;
    static int64_t next_commit_ns;
    if (recording_has_viewer() && real_time_ns() >= next_commit_ns) {
        if (seen_frames == present_frame_count()) {
            recorder_commit(&recorder, present_frame_number());
        }
        seen_frames = present_frame_count();
        next_commit_ns = real_time_ns() + IDLE_COMMIT_INTERVAL_NS;
    }
}

static bool start_range(void *unused, const char *path, struct error *error) {
    (void)unused;
    is_in_range = recording_start(path, error);
    if (is_in_range) {
        expect_last_frame();
    }
    return is_in_range;
}

bool recording_awaits_range(void) {
    return process_options()->record_path && !has_begun_range;
}

void recording_follow_range(void) {
    assert(process_is_renderer());
    const struct options *options = process_options();
    uint64_t frame = present_frame_number();
    bool is_past = options->record_to && frame > options->record_to;
    if (is_in_range && is_past && recording_is_on()) {
        recording_stop((struct writer_listener){0});
    }
    if (!recording_awaits_range() || frame < options->record_from || is_past) {
        return;
    }
    struct error error;
    has_begun_range = true;
    if (!output_name_open_run(options->record_path, OUTPUT_RECORDING, process_is_first_renderer(),
                              (struct output_opener){start_range}, &error)) {
        log_message("there will be no recording: %s", error.text);
        has_lost_output = true;
    }
}

static void on_triggered_save(void *unused, const char *failure) {
    (void)unused;
    if (failure) {
        log_message("the trigger's save has failed: %s", failure);
        has_lost_output = true;
    }
}

static bool start_triggered_save(void *unused, const char *path, struct error *error) {
    (void)unused;
    if (!recording_save_last(path, (struct writer_listener){on_triggered_save}, error)) {
        return false;
    }
    log_message("frame %llu met the trigger '%s': saving '%s'", (unsigned long long)unsaved_frame,
                trigger.text, path);
    return true;
}

/* After a save, the next waits a third of the flight recorder's reach, so it loses no frame. */
static void save_if_triggered(void) {
    if (!unsaved_frame) {
        return;
    }
    struct error error;
    if (!output_name_open(process_settings()->trigger_file, process_is_first_renderer(),
                          (struct output_opener){start_triggered_save}, &error)) {
        on_triggered_save(NULL, error.text);
    }
    unsaved_frame = 0;
    next_save_ns = run_clock_ns() + flight_reach_ns(&recorder.flight, run_clock_ns()) / 3;
    if (++saves == MAX_TRIGGERED_SAVES) {
        log_message("the trigger is off after %d saves", MAX_TRIGGERED_SAVES);
        trigger.count = 0;
        hud_state_invalidate();
    }
}

void recording_add_frame(const struct surface *surface, const struct frame_record *frame) {
    frame_log_add(&frame_log, frame->number, frame->end_ns, frame->surface, frame->sample);
    if (frame_log.has_failed) {
        has_lost_output = true;
    }
    if (!recorder_is_on(&recorder)) {
        hitch_log_update(NULL, NULL);
        return;
    }
    bool was_on = recording_is_on();
    note_surface(surface, surface->history.added == 1);
    if (!unsaved_frame && trigger_fires(&trigger, frame->sample)) {
        char text[sizeof trigger.text + 16];
        marks_add(text_format(text, sizeof text, "trigger: %s", trigger.text));
        unsaved_frame = frame->number;
    }
    recorder_write_frame(&recorder, frame);
    if (unsaved_frame && run_clock_ns() >= next_save_ns) {
        save_if_triggered();
    }
    /* The recorder closes a file that it cannot write. */
    if (was_on != recording_is_on()) {
        hud_state_invalidate();
    }
}

void recording_add_profile(const struct profile *profile) {
    if (!recorder_is_on(&recorder)) {
        return;
    }
    struct json json = JSON_ON_ONE_LINE;
    profile_write(profile, &json);
    if (!json.text.failed) {
        recorder_add_profile(&recorder, profile->frame, json.text.data);
    }
    text_finish(&json.text);
}

void recording_add_mark(const char *text) {
    marks_add(text);
    recorder_commit(&recorder, present_frame_number());
}

const char *recording_trigger(void) {
    return trigger.count ? trigger.text : "";
}

bool recording_set_trigger(const char *text, struct error *error) {
    if (recorder.flight.max_ns == 0) {
        return FAIL(error, "the flight recorder is off, since flight_seconds is 0");
    }
    save_if_triggered();
    saves = 0;
    return trigger_parse(&trigger, text, error);
}

void recording_reset_trigger(void) {
    trigger = process_settings()->trigger;
}

void recording_flush(void) {
    save_if_triggered();
    if (recording_is_on()) {
        stop((struct writer_listener){0});
    }
}

/* --frames is only a bound where a script quits by itself, but a range names its frames. */
void recording_close_outputs(const char *cause) {
    bool misses_range =
        is_in_range && process_options()->record_to && present_frame_count() < find_last_frame();
    if (recording_is_on() && (cause || !misses_range)) {
        writer_set_cut_short(recorder.live, cause);
    }
    frame_log_close(&frame_log);
    recording_flush();
}

bool recording_has_lost_output(void) {
    return has_lost_output || writer_has_lost_frames();
}

void recording_forget_file(void) {
    recorder.live = NULL;
    recorder.streams = 0;
}
