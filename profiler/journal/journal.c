#include "profiler/journal/journal.h"

#include "base/messages.h"
#include "base/output.h"
#include "base/real_time.h"
#include "base/run_clock.h"
#include "profiler/journal/frames.h"
#include "profiler/journal/marks.h"
#include "profiler/journal/names.h"
#include "profiler/journal/programs.h"
#include "profiler/journal/threads.h"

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
}

/* What later entries count on. Returns how many names it holds. */
static uint32_t write_preamble(struct entries *entries, const struct text *system) {
    text_append_bytes(&entries->body, text_string(system), system->length);
    entries_close(entries, ENTRY_SYSTEM);
    frames_write_columns(entries);
    messages_visit(0, write_message, entries);
    return names_write(entries, 0);
}

static bool send_to_file(struct journal *journal) {
    struct entries names = {0};
    journal->names_written = names_write(&names, journal->names_written);
    bool is_sent = (!names.bytes.length || writer_add(journal->live, &names.bytes)) &&
                   writer_add(journal->live, &journal->batch.bytes);
    entries_finish(&names);
    if (!is_sent && !writer_has_failed(journal->live)) {
        log_message("the recording stops here: writing '%.400s' has fallen %d MiB behind",
                    journal->live_path, WRITER_MOST_BYTES >> 20);
    }
    return is_sent && !writer_has_failed(journal->live);
}

/* False if the file can take no more. */
static bool gather_and_send(struct journal *journal, uint64_t frame) {
    const size_t most_kept_bytes = 256 << 10;
    struct entries *batch = &journal->batch;
    marks_write(batch, frame);
    journal->message_revision = messages_visit(journal->message_revision, write_message, batch);
    if (batch->bytes.length && journal->flight.most_ns > 0) {
        flight_add(&journal->flight, run_clock_ns(), &batch->bytes);
    }
    bool is_sent = !journal->live || !batch->bytes.length || send_to_file(journal);
    text_clear(&batch->bytes);
    if (batch->bytes.capacity > most_kept_bytes) {
        entries_finish(batch);
    }
    return is_sent;
}

void journal_commit(struct journal *journal, uint64_t frame) {
    if (!gather_and_send(journal, frame)) {
        writer_close(journal->live, (struct writer_listener){0});
        journal->live = NULL;
    }
}

/* The programs' periods start at a frame and double, so that a short recording has some too. */
void journal_end_frame(struct journal *journal, uint64_t frame, int64_t end_ns) {
    uint64_t frame_count = frame - journal->programs_frame;
    threads_write(&journal->batch, frame, end_ns);
    if (frame_count >= journal->programs_frames || end_ns >= journal->programs_ns) {
        programs_write(&journal->batch, frame, frame_count);
        journal->programs_frames = journal->programs_frames ? 2 * frame_count : 1;
        journal->programs_frame = frame;
        journal->programs_ns = end_ns + NS_PER_SECOND / 2;
    }
    journal_commit(journal, frame);
}

void journal_add_profile(struct journal *journal, uint64_t frame, const char *json) {
    entries_put(&journal->batch, frame);
    entries_put_text(&journal->batch, json);
    entries_close(&journal->batch, ENTRY_PROFILE);
    journal_commit(journal, frame);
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

bool journal_start(struct journal *journal, const char *path, const struct text *system,
                   struct error *error) {
    if (journal->live) {
        return FAIL(error, "'%.400s' is being recorded; use 'record stop' first",
                    journal->live_path);
    }
    struct entries entries = {0};
    journal->names_written = write_preamble(&entries, system);
    journal->live = open_with(path, true, &entries, error);
    journal->programs_frames = 0;
    text_format(journal->live_path, sizeof journal->live_path, "%s", path);
    return journal->live != NULL;
}

void journal_stop(struct journal *journal, uint64_t frame, struct writer_listener listener) {
    gather_and_send(journal, frame);
    writer_close(journal->live, listener);
    journal->live = NULL;
}

bool journal_save_last(struct journal *journal, const char *path, const struct text *system,
                       struct writer_listener listener, struct error *error) {
    if (journal->flight.most_ns == 0) {
        return FAIL(error, "the flight recorder is off, since flight_seconds is 0");
    }
    if (journal->live && output_is_same_file(journal->live_path, path)) {
        return FAIL(error, "'%.400s' is being recorded; give another name", path);
    }
    struct entries entries = {0};
    write_preamble(&entries, system);
    flight_copy(&journal->flight, &entries.bytes);
    struct writer *writer = open_with(path, false, &entries, error);
    if (writer) {
        writer_close(writer, listener);
    }
    return writer != NULL;
}

void journal_disown(struct journal *journal) {
    journal->live = NULL;
    flight_finish(&journal->flight);
}
