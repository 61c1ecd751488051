#include "profiler/recording/recorder.h"

#include "base/log.h"
#include "base/messages.h"
#include "base/output.h"
#include "base/real_time.h"
#include "base/run_clock.h"
#include "profiler/hitch/log.h"
#include "profiler/recording/marks.h"
#include "profiler/recording/names.h"
#include "profiler/recording/program_totals.h"
#include "profiler/recording/stacks.h"
#include "profiler/recording/threads.h"

#include <assert.h>

static void write_message(const struct message *message, bool has_new_text, void *data) {
    struct entries *entries = data;
    entries_put(entries, message->last_frame);
    entries_put(entries, message->serial);
    entries_put(entries, message->count);
    entries_put(entries, message->first_frame);
    if (has_new_text) {
        entries_put_text(entries, message_kind_names[message->kind]);
        entries_put_text(entries, message->text);
    }
    entries_close(entries, ENTRY_MESSAGE);
    if (has_new_text && message->stack) {
        stacks_write_message(entries, message->serial, message->stack);
    }
}

/* Writes the names and modules after those that are `written`, and returns how many there are. */
static struct table_counts write_tables(struct entries *entries, struct table_counts written) {
    written.names = names_write(entries, written.names);
    written.modules = stacks_write_modules(entries, written.modules);
    return written;
}

static void update_columns(struct recorder *recorder) {
    columns_update(&recorder->encoder.columns, !recorder->live && !recorder->has_streamed);
}

/* The entries that later ones refer to. */
static struct table_counts write_preamble(struct recorder *recorder, struct entries *entries,
                                          const struct text *system) {
    text_append_bytes(&entries->body, text_string(system), system->length);
    entries_close(entries, ENTRY_SYSTEM);
    update_columns(recorder);
    columns_write_declarations(&recorder->encoder.columns, entries);
    struct entries messages = {0};
    messages_visit(0, write_message, &messages);
    struct table_counts written = write_tables(entries, (struct table_counts){0});
    text_append_bytes(&entries->bytes, text_string(&messages.bytes), messages.bytes.length);
    entries_finish(&messages);
    return written;
}

static bool send_to_file(struct recorder *recorder) {
    struct entries tables = {0};
    recorder->written = write_tables(&tables, recorder->written);
    bool is_sent = (!tables.bytes.length || writer_add(recorder->live, &tables.bytes)) &&
                   writer_add(recorder->live, &recorder->batch.bytes);
    entries_finish(&tables);
    if (!is_sent && !writer_has_failed(recorder->live)) {
        log_message("the recording stops here: writing '%.400s' has fallen %d MiB behind",
                    recorder->live_path, WRITER_MAX_BYTES >> 20);
    }
    return is_sent && !writer_has_failed(recorder->live);
}

static void send_to_stream(struct recorder *recorder, int slot) {
    struct entries tables = {0};
    recorder->streamed[slot] = write_tables(&tables, recorder->streamed[slot]);
    if ((tables.bytes.length && !stream_add(slot, &tables.bytes)) ||
        !stream_add(slot, &recorder->batch.bytes)) {
        recorder->streams &= ~(1U << slot);
    }
    entries_finish(&tables);
}

/* False if the file can take no more. */
static bool gather_and_send(struct recorder *recorder, uint64_t frame) {
    const size_t max_kept_bytes = 256 << 10;
    struct entries *batch = &recorder->batch;
    marks_write(batch, frame);
    stacks_write_frames(batch);
    recorder->message_revision = messages_visit(recorder->message_revision, write_message, batch);
    if (batch->bytes.length && recorder->flight.max_ns > 0) {
        flight_add(&recorder->flight, run_clock_ns(), &batch->bytes);
    }
    for (int slot = 0; recorder->streams >> slot; slot++) {
        if (recorder->streams >> slot & 1) {
            send_to_stream(recorder, slot);
        }
    }
    bool is_sent = !recorder->live || !batch->bytes.length || send_to_file(recorder);
    text_clear(&batch->bytes);
    if (batch->bytes.capacity > max_kept_bytes) {
        entries_finish(batch);
    }
    return is_sent;
}

void recorder_commit(struct recorder *recorder, uint64_t frame) {
    if (!gather_and_send(recorder, frame)) {
        writer_close(recorder->live, (struct writer_listener){0});
        recorder->live = NULL;
    }
}

/* The programs' periods start at a frame and double, so that a short recording has some too. */
static void write_programs(struct recorder *recorder, uint64_t frame, int64_t end_ns) {
    uint64_t frame_count = frame - recorder->programs_frame;
    if (frame_count >= recorder->programs_frames || end_ns >= recorder->programs_ns) {
        program_totals_write(&recorder->batch, frame, frame_count);
        recorder->programs_frames = recorder->programs_frames ? 2 * frame_count : 1;
        recorder->programs_frame = frame;
        recorder->programs_ns = end_ns + NS_PER_SECOND / 2;
    }
}

/* The threads' CPU clocks also run for vhud's work, a freeze included. */
static bool is_apps_own(const struct sample *sample) {
    const double max_disturbed_share = 0.1;
    return sample->values[COUNTER_DISTURBED_MS] <=
           max_disturbed_share * sample->values[COUNTER_BUSY_MS];
}

void recorder_write_frame(struct recorder *recorder, const struct frame_record *frame) {
    assert(recorder_is_on(recorder));
    update_columns(recorder);
    frames_write(&recorder->encoder, &recorder->batch, frame);
    threads_write(&recorder->batch, frame->number, frame->end_ns, is_apps_own(frame->sample));
    write_programs(recorder, frame->number, frame->end_ns);
    recorder_commit(recorder, frame->number);
}

void recorder_add_profile(struct recorder *recorder, uint64_t frame, const char *json) {
    entries_put(&recorder->batch, frame);
    entries_put_text(&recorder->batch, json);
    entries_close(&recorder->batch, ENTRY_PROFILE);
    recorder_commit(recorder, frame);
}

static struct writer *open_with(const char *path, bool is_live, struct entries *entries,
                                struct error *error) {
    struct writer *writer = NULL;
    if (entries->bytes.failed) {
        error_format(error, "out of memory");
    } else if ((writer = writer_open(path, is_live, error)) &&
               !writer_add(writer, &entries->bytes)) {
        writer_close(writer, (struct writer_listener){0});
        writer = NULL;
        error_format(error, "out of memory");
    }
    entries_finish(entries);
    return writer;
}

bool recorder_start(struct recorder *recorder, const char *path, const struct text *system,
                    struct error *error) {
    if (recorder->live) {
        return FAIL(error, "'%.400s' is being recorded; use 'record stop' first",
                    recorder->live_path);
    }
    struct entries entries = {0};
    recorder->written = write_preamble(recorder, &entries, system);
    recorder->live = open_with(path, true, &entries, error);
    recorder->programs_frames = 0;
    text_format(recorder->live_path, sizeof recorder->live_path, "%s", path);
    return recorder->live != NULL;
}

void recorder_stop(struct recorder *recorder, uint64_t frame, struct writer_listener listener) {
    assert(recorder->live);
    hitch_log_wait();
    gather_and_send(recorder, frame);
    writer_close(recorder->live, listener);
    recorder->live = NULL;
}

bool recorder_save_last(struct recorder *recorder, const char *path, const struct text *system,
                        struct writer_listener listener, struct error *error) {
    if (recorder->flight.max_ns == 0) {
        return FAIL(error, "the flight recorder is off, since flight_seconds is 0");
    }
    if (recorder->live && output_is_same_file(recorder->live_path, path)) {
        return FAIL(error, "'%.400s' is being recorded; give another name", path);
    }
    struct entries entries = {0};
    write_preamble(recorder, &entries, system);
    flight_copy(&recorder->flight, &entries.bytes);
    struct writer *writer = open_with(path, false, &entries, error);
    if (writer) {
        writer_close(writer, listener);
    }
    return writer != NULL;
}

void recorder_begin_stream(struct recorder *recorder, int slot, const struct text *system) {
    struct entries entries = {0};
    recorder->streamed[slot] = write_preamble(recorder, &entries, system);
    flight_copy(&recorder->flight, &entries.bytes);
    recorder->streams |= (unsigned)stream_add(slot, &entries.bytes) << slot;
    recorder->has_streamed = true;
    entries_finish(&entries);
}

void recorder_disown(struct recorder *recorder) {
    recorder->streams = 0;
    recorder->live = NULL;
    flight_finish(&recorder->flight);
}
