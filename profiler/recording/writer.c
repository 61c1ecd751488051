#include "profiler/recording/writer.h"

#include "base/file.h"
#include "base/fork.h"
#include "base/log.h"
#include "base/number.h"
#include "base/output.h"
#include "base/thread.h"
#include "profiler/device/sensors.h"
#include "profiler/recording/system.h"

#include <errno.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* The thread polls, since to wake it would cost the render thread a system call. */
enum {
    POLL_MS = 20,
    TICKS_PER_WRITE = 10,
    TICKS_PER_SENSOR_POLL = 25,
    EXIT_TIMEOUT_MS = 3000,
    MAX_WRITERS = 8,
};

struct writer {
    struct output output;
    bool is_live;
    atomic_bool has_failed;
    struct error failure;
    atomic_int references; /* the thread, and whoever is yet to close it */

    pthread_mutex_t lock;
    struct text pending;
    size_t largest_batch; /* of those that are pending */
    bool is_closed;
    struct error cut_short;
    struct writer_listener listener;

    struct entries taken;
    struct text blocks;
};

static atomic_bool has_opened;
static atomic_int running;
static atomic_bool must_end;
static atomic_int exit_status;
static atomic_bool has_lost_frames;
static atomic_int closing; /* writers that are closed, and are still writing */

/* The latest threads to finish, which may not have left the process yet. */
static _Atomic pid_t finished_threads[MAX_WRITERS];
static atomic_uint finished_count;

static void unref(struct writer *writer) {
    if (--writer->references > 0) {
        return;
    }
    closing--;
    if (writer->listener.notify) {
        writer->listener.notify(writer->listener.data,
                                writer->has_failed ? writer->failure.text : NULL);
    }
    text_finish(&writer->pending);
    entries_finish(&writer->taken);
    text_finish(&writer->blocks);
    pthread_mutex_destroy(&writer->lock);
    free(writer);
}

static void write_taken(struct writer *writer) {
    struct text *blocks = &writer->blocks;
    entries_make_blocks(&writer->taken.bytes, blocks);
    bool is_written =
        blocks->failed || writer->taken.bytes.failed
            ? file_fail_to_write(writer->output.path, ENOMEM, &writer->failure)
            : output_write(&writer->output, blocks->data, blocks->length, &writer->failure);
    if (!is_written) {
        if (writer->is_live) {
            log_message("the recording stops here: %s", writer->failure.text);
            has_lost_frames = true;
        }
        writer->has_failed = true;
    }
    void (*empty)(struct text *) = blocks->length > WRITER_MAX_BYTES ? text_finish : text_clear;
    empty(blocks);
    empty(&writer->taken.bytes);
}

/* With the writer's lock. */
static void note_failed_exit(struct writer *writer) {
    if (writer->is_live && !writer->is_closed && exit_status != 0) {
        error_format(&writer->cut_short, "the app exited with status %d", exit_status);
    }
}

static void add_end(struct writer *writer) {
    pthread_mutex_lock(&writer->lock);
    note_failed_exit(writer);
    if (writer->cut_short.text[0]) {
        entries_add_fact(&writer->taken, RECORDING_KEY_CUT_SHORT, writer->cut_short.text);
    }
    pthread_mutex_unlock(&writer->lock);
    entries_close(&writer->taken, ENTRY_END);
}

/* Swaps the pending entries for the empty buffer. Returns whether the file ends with them. */
static bool take_pending(struct writer *writer, bool is_due, bool has_app_ended) {
    pthread_mutex_lock(&writer->lock);
    bool is_last = writer->is_closed || must_end || has_app_ended;
    if (is_last || is_due || writer->pending.length > WRITER_MAX_BYTES / 4) {
        struct text empty = writer->taken.bytes;
        writer->taken.bytes = writer->pending;
        writer->pending = empty;
        writer->largest_batch = 0;
    }
    pthread_mutex_unlock(&writer->lock);
    return is_last;
}

static void *run(void *data) {
    struct writer *writer = data;
    entries_put_file_header(&writer->blocks);
    system_describe(&writer->taken);
    write_taken(writer);
    bool is_last = false;
    for (unsigned tick = 0; !is_last && !writer->has_failed; tick++) {
        bool polls = writer->is_live && tick % TICKS_PER_SENSOR_POLL == 0;
        if (polls) {
            sensors_poll();
        }
        is_last =
            take_pending(writer, tick % TICKS_PER_WRITE == 1, polls && thread_app_has_ended());
        if (is_last) {
            add_end(writer);
        }
        if (writer->taken.bytes.length) {
            write_taken(writer);
        }
        poll(NULL, 0, is_last ? 0 : POLL_MS);
    }
    output_close(&writer->output);
    unref(writer);
    finished_threads[finished_count++ % MAX_WRITERS] = thread_own_id();
    running--;
    return NULL;
}

/* A recording that has just been stopped may still be writing to the same file. */
static void wait_for_earlier_writer(const char *path) {
    for (int ms = 0; closing > 0 && ms < EXIT_TIMEOUT_MS && output_is_in_use(path); ms++) {
        poll(NULL, 0, 1);
    }
}

static void reset_after_fork(void) {
    has_opened = false;
    running = 0;
    closing = 0;
    must_end = false;
    exit_status = 0;
    has_lost_frames = false;
}

struct writer *writer_open(const char *path, bool is_live, struct error *error) {
    fork_add_reset(reset_after_fork);
    has_opened = true;
    if (running >= MAX_WRITERS) {
        error_format(error, "%d recordings are still being written", MAX_WRITERS);
        return NULL;
    }
    struct writer *writer = calloc(1, sizeof *writer);
    if (!writer) {
        file_fail_to_write(path, ENOMEM, error);
        return NULL;
    }
    wait_for_earlier_writer(path);
    if (!output_open(&writer->output, path, OUTPUT_RECORDING, error)) {
        free(writer);
        return NULL;
    }
    writer->is_live = is_live;
    writer->references = 2;
    pthread_mutex_init(&writer->lock, NULL);
    running++;
    if (!thread_start_detached("writer", run, writer)) {
        running--;
        output_close(&writer->output);
        free(writer);
        error_format(error, "cannot start a thread");
        return NULL;
    }
    return writer;
}

bool writer_add(struct writer *writer, const struct text *entries) {
    struct text *pending = &writer->pending;
    pthread_mutex_lock(&writer->lock);
    bool is_added = !entries->failed && pending->length < WRITER_MAX_BYTES + writer->largest_batch;
    if (is_added) {
        writer->largest_batch = MAX_OF(writer->largest_batch, entries->length);
        text_append_bytes(pending, text_string(entries), entries->length);
        is_added = !pending->failed;
        pending->failed = false;
    }
    pthread_mutex_unlock(&writer->lock);
    if (!is_added && writer->is_live) {
        writer_set_cut_short(writer, "the disk could not keep up");
        has_lost_frames = true;
    }
    return is_added;
}

bool writer_has_failed(const struct writer *writer) {
    return writer->has_failed;
}

void writer_set_cut_short(struct writer *writer, const char *cause) {
    pthread_mutex_lock(&writer->lock);
    error_format(&writer->cut_short, "%s", cause ? cause : "");
    pthread_mutex_unlock(&writer->lock);
}

void writer_close(struct writer *writer, struct writer_listener listener) {
    closing++;
    pthread_mutex_lock(&writer->lock);
    note_failed_exit(writer);
    writer->is_closed = true;
    writer->listener = listener;
    pthread_mutex_unlock(&writer->lock);
    unref(writer);
}

static bool has_threads(void) {
    bool has_any = running > 0;
    for (size_t i = 0; !has_any && i < MAX_WRITERS; i++) {
        pid_t thread = finished_threads[i];
        has_any = thread && thread_exists(thread);
    }
    return has_any;
}

void writer_note_exit_status(int status) {
    if (has_opened && !fork_skipped_resets()) {
        exit_status = status & 0xff;
    }
}

bool writer_has_lost_frames(void) {
    return has_lost_frames;
}

bool writer_end_all(void) {
    if (!has_opened || fork_skipped_resets()) {
        return true;
    }
    must_end = true;
    for (int ms = 0; has_threads() && ms < EXIT_TIMEOUT_MS; ms++) {
        poll(NULL, 0, 1);
    }
    return running == 0;
}
