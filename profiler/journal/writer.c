#include "profiler/journal/writer.h"

#include "base/descriptor.h"
#include "base/number.h"
#include "base/thread.h"
#include "profiler/journal/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* It naps, since a wake-up would cost the render thread a system call. */
enum {
    NAP_MS = 20,
    NAPS_PER_WRITE = 10,
    NAPS_PER_POLL = 25,
    EXIT_PATIENCE_MS = 3000,
    MOST_WRITERS = 8,
};

struct writer {
    struct descriptor file;
    bool is_live;
    atomic_bool has_failed;
    struct error failure;
    atomic_int users; /* the thread, and whoever is yet to close it */

    pthread_mutex_t lock;
    struct text waiting;
    size_t largest_batch; /* of those that wait */
    bool is_closed;
    struct writer_listener listener;

    struct entries taken;
    struct text blocks;
    char path[];
};

static atomic_int running;
static _Atomic pid_t running_in;
static atomic_bool must_end;

static void let_go(struct writer *writer) {
    if (--writer->users > 0) {
        return;
    }
    if (writer->listener.hear) {
        writer->listener.hear(writer->listener.data,
                              writer->has_failed ? writer->failure.text : NULL);
    }
    text_finish(&writer->waiting);
    entries_finish(&writer->taken);
    text_finish(&writer->blocks);
    pthread_mutex_destroy(&writer->lock);
    free(writer);
}

static void write_taken(struct writer *writer) {
    struct text *blocks = &writer->blocks;
    entries_make_blocks(&writer->taken.bytes, blocks);
    errno = ENOMEM;
    if (blocks->failed || writer->taken.bytes.failed ||
        !descriptor_append(&writer->file, writer->path, blocks->data, blocks->length)) {
        error_format(&writer->failure, "cannot write '%.400s': %s", writer->path, strerror(errno));
        if (writer->is_live) {
            log_message("the recording stops here: %s", writer->failure.text);
        }
        writer->has_failed = true;
    }
    void (*empty)(struct text *) = blocks->length > WRITER_MOST_BYTES ? text_finish : text_clear;
    empty(blocks);
    empty(&writer->taken.bytes);
}

/* Says whether that was the last. */
static bool take_waiting(struct writer *writer, bool is_due, bool is_orphan) {
    pthread_mutex_lock(&writer->lock);
    bool is_last = writer->is_closed || must_end || is_orphan;
    if (is_last || is_due || writer->waiting.length > WRITER_MOST_BYTES / 4) {
        struct text empty = writer->taken.bytes;
        writer->taken.bytes = writer->waiting;
        writer->waiting = empty;
        writer->largest_batch = 0;
    }
    pthread_mutex_unlock(&writer->lock);
    return is_last;
}

static void *run(void *data) {
    struct writer *writer = data;
    char header[JOURNAL_HEADER_SIZE] = JOURNAL_MAGIC;
    bytes_store_32(header + JOURNAL_MAGIC_SIZE, JOURNAL_VERSION);
    text_append_bytes(&writer->blocks, header, sizeof header);
    system_describe(&writer->taken);
    write_taken(writer);
    bool is_last = false;
    for (unsigned naps = 0; !is_last && !writer->has_failed; naps++) {
        bool polls = writer->is_live && naps % NAPS_PER_POLL == 0;
        if (polls) {
            system_poll_sensors();
        }
        is_last = take_waiting(writer, naps % NAPS_PER_WRITE == 1, polls && thread_app_has_ended());
        if (is_last) {
            entries_close(&writer->taken, ENTRY_END);
        }
        if (writer->taken.bytes.length) {
            write_taken(writer);
        }
        poll(NULL, 0, is_last ? 0 : NAP_MS);
    }
    descriptor_close(&writer->file);
    let_go(writer);
    running--;
    return NULL;
}

/* A new file, since an earlier writer may not be done with the old. A pipe must have its reader. */
static int create_file(const char *path) {
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, W_OK) == 0) {
        unlink(path);
    }
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NONBLOCK, 0666);
    if (fd >= 0) {
        fcntl(fd, F_SETFL, O_APPEND);
    }
    return fd;
}

struct writer *writer_open(const char *path, bool is_live, struct error *error) {
    /* A forked child has none of its parent's threads. */
    if (atomic_exchange(&running_in, getpid()) != getpid()) {
        running = 0;
    }
    if (running >= MOST_WRITERS) {
        error_format(error, "%d recordings are still being written", MOST_WRITERS);
        return NULL;
    }
    struct writer *writer = calloc(1, sizeof *writer + strlen(path) + 1);
    if (!writer || !descriptor_adopt(&writer->file, create_file(path))) {
        error_format(error, "cannot write '%.400s': %s", path,
                     errno == ENXIO ? "nothing is reading it" : strerror(errno));
        free(writer);
        return NULL;
    }
    memcpy(writer->path, path, strlen(path) + 1);
    writer->is_live = is_live;
    writer->users = 2;
    pthread_mutex_init(&writer->lock, NULL);
    running++;
    if (!thread_start_detached("writer", run, writer)) {
        running--;
        descriptor_close(&writer->file);
        free(writer);
        error_format(error, "cannot start a thread");
        return NULL;
    }
    return writer;
}

bool writer_add(struct writer *writer, const struct text *entries) {
    struct text *waiting = &writer->waiting;
    pthread_mutex_lock(&writer->lock);
    bool is_added = !entries->failed && waiting->length < WRITER_MOST_BYTES + writer->largest_batch;
    if (is_added) {
        writer->largest_batch = MAX_OF(writer->largest_batch, entries->length);
        text_append_bytes(waiting, text_string(entries), entries->length);
        is_added = !waiting->failed;
        waiting->failed = false;
    }
    pthread_mutex_unlock(&writer->lock);
    return is_added;
}

bool writer_has_failed(const struct writer *writer) {
    return writer->has_failed;
}

bool writer_writes_to(const struct writer *writer, const char *path) {
    return descriptor_is_at(&writer->file, path);
}

void writer_close(struct writer *writer, struct writer_listener listener) {
    pthread_mutex_lock(&writer->lock);
    writer->is_closed = true;
    writer->listener = listener;
    pthread_mutex_unlock(&writer->lock);
    let_go(writer);
}

bool writer_end_all(void) {
    if (running_in != getpid()) {
        return true;
    }
    must_end = true;
    for (int ms = 0; running > 0 && ms < EXIT_PATIENCE_MS; ms++) {
        poll(NULL, 0, 1);
    }
    return running == 0;
}
