#include "cli/serve/spool.h"

#include "base/number.h"
#include "cli/serve/repeats.h"
#include "cli/serve/tables.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    BATCH_HEADER_SIZE = 4, /* the ring holds batches of entries, each after its size */
    MAX_READ_BYTES = 256 << 10,
};

struct checkpoint {
    uint64_t at;
    uint64_t last_frame; /* before it */
    size_t tables_size;
};

struct spool {
    int references;
    int fd;
    uint64_t capacity;
    uint64_t size; /* of all that was ever written */
    struct checkpoint checkpoints[SPOOL_CHECKPOINTS];
    size_t checkpoint_count;
    struct tables tables;
    struct repeats repeats;
};

/* /tmp is often kept in memory. */
struct spool *spool_create(uint64_t capacity, struct error *error) {
    const char *folder = getenv("TMPDIR");
    folder = folder && *folder ? folder : "/var/tmp";
    char path[PATH_MAX];
    int fd = mkostemp(text_format(path, sizeof path, "%s/vhud-XXXXXX", folder), O_CLOEXEC);
    if (fd < 0) {
        error_format(error, "cannot keep the session in '%.400s': %s. Set TMPDIR to another folder",
                     folder, strerror(errno));
        return NULL;
    }
    unlink(path);
    struct spool *spool = calloc(1, sizeof *spool);
    if (!spool) {
        error_format(error, "out of memory");
        close(fd);
        return NULL;
    }
    spool->references = 1;
    spool->fd = fd;
    spool->capacity = capacity;
    spool->checkpoint_count = 1;
    return spool;
}

void spool_release(struct spool *spool) {
    if (spool && --spool->references == 0) {
        close(spool->fd);
        tables_finish(&spool->tables);
        free(spool);
    }
}

void spool_expect_repeats(struct spool *spool) {
    repeats_expect(&spool->repeats);
}

static bool transfer(const struct spool *spool, uint64_t at, char *bytes, size_t size,
                     bool is_write) {
    while (size > 0) {
        off_t offset = (off_t)(at % spool->capacity);
        size_t part = (size_t)MIN_OF(size, spool->capacity - (uint64_t)offset);
        ssize_t done = is_write ? pwrite(spool->fd, bytes, part, offset)
                                : pread(spool->fd, bytes, part, offset);
        if (done <= 0) {
            return false;
        }
        at += (uint64_t)done;
        bytes += done;
        size -= (size_t)done;
    }
    return true;
}

static const struct checkpoint *checkpoint_at(const struct spool *spool, size_t index) {
    return &spool->checkpoints[index % SPOOL_CHECKPOINTS];
}

static void add_checkpoint_if_due(struct spool *spool) {
    uint64_t last_at = checkpoint_at(spool, spool->checkpoint_count - 1)->at;
    if (spool->size - last_at >= spool->capacity / SPOOL_CHECKPOINTS) {
        spool->checkpoints[spool->checkpoint_count++ % SPOOL_CHECKPOINTS] = (struct checkpoint){
            spool->size, spool->repeats.last_frame, tables_settle(&spool->tables)};
    }
}

bool spool_add(struct spool *spool, struct cursor entries, struct error *error) {
    struct text batch = {0};
    text_append_bytes(&batch, (char[BATCH_HEADER_SIZE]){0}, BATCH_HEADER_SIZE);
    for (struct packed_entry entry; entries_next(&entries, &entry);) {
        if (!repeats_is_new(&spool->repeats, &entry)) {
            continue;
        }
        text_append_bytes(&batch, entry.whole.at, cursor_left(&entry.whole));
        if (!packed_entry_is_of_a_frame(&entry)) {
            tables_add(&spool->tables, &entry);
        }
    }
    errno = ENOMEM;
    bool is_added = !batch.failed && !spool->tables.entries.failed;
    if (is_added && batch.length > BATCH_HEADER_SIZE) {
        bytes_store_32(batch.data, (uint32_t)(batch.length - BATCH_HEADER_SIZE));
        is_added = transfer(spool, spool->size, batch.data, batch.length, true);
        spool->size += is_added ? batch.length : 0;
        add_checkpoint_if_due(spool);
    }
    is_added = is_added || FAIL(error, "cannot keep the session: %s", strerror(errno));
    text_finish(&batch);
    return is_added;
}

/* The newest checkpoint that is at or before `at` and before `frame`, or else the oldest. */
static struct spool_reader start_reader(struct spool *spool, uint64_t at, uint64_t frame) {
    /* A reader needs a lead, since the ring goes on overwriting its oldest part. */
    uint64_t reach = spool->capacity - spool->capacity / 16;
    size_t index = spool->checkpoint_count - 1;
    const struct checkpoint *start = checkpoint_at(spool, index);
    while ((start->at > at || start->last_frame >= frame) && index > 0 &&
           spool->checkpoint_count - index < SPOOL_CHECKPOINTS &&
           spool->size - checkpoint_at(spool, index - 1)->at <= reach) {
        start = checkpoint_at(spool, --index);
    }
    spool->references++;
    return (struct spool_reader){spool, start->at, UINT64_MAX, .to = UINT64_MAX,
                                 .tables_size = start->tables_size};
}

struct spool_reader spool_follow(struct spool *spool, uint64_t backlog) {
    return start_reader(spool, spool->size - MIN_OF(backlog, spool->size), UINT64_MAX);
}

struct spool_reader spool_select(struct spool *spool, uint64_t from, uint64_t to) {
    struct spool_reader reader = start_reader(spool, UINT64_MAX, from);
    reader.end = spool->size;
    reader.from = from;
    reader.to = to;
    return reader;
}

bool spool_reader_has_more(const struct spool_reader *reader) {
    return reader->spool && !reader->has_ended &&
           (!reader->has_begun || reader->at < reader->spool->size || reader->at == reader->end);
}

static bool read_batch(struct spool_reader *reader, struct text *kept) {
    const struct spool *spool = reader->spool;
    char header[BATCH_HEADER_SIZE];
    if (spool->size - reader->at > spool->capacity ||
        !transfer(spool, reader->at, header, sizeof header, false)) {
        return false;
    }
    size_t size = bytes_load_32(header);
    char *bytes = malloc(size);
    bool is_read = bytes && transfer(spool, reader->at + sizeof header, bytes, size, false);
    struct cursor entries = {bytes, is_read ? bytes + size : bytes};
    for (struct packed_entry entry; entries_next(&entries, &entry);) {
        uint64_t frame = packed_entry_first_field(&entry);
        if (!packed_entry_is_of_a_frame(&entry) || (frame >= reader->from && frame <= reader->to)) {
            text_append_bytes(kept, entry.whole.at, cursor_left(&entry.whole));
        }
    }
    reader->at += sizeof header + size;
    free(bytes);
    return is_read;
}

/* A budget must not be met by a file that lacks the frames which would have missed it. */
static void put_end(const struct spool_reader *reader, struct entries *entries) {
    const struct repeats *seen = &reader->spool->repeats;
    if (seen->first_lost && seen->first_lost <= reader->to && seen->last_lost >= reader->from) {
        struct error cause;
        error_format(&cause, "the viewer missed frames between %llu and %llu",
                     (unsigned long long)seen->first_lost - 1,
                     (unsigned long long)seen->last_lost + 1);
        entries_add_fact(entries, RECORDING_KEY_CUT_SHORT, cause.text);
    }
    entries_close(entries, ENTRY_END);
}

bool spool_read(struct spool_reader *reader, struct text *file) {
    const struct spool *spool = reader->spool;
    struct entries entries = {0};
    if (!reader->has_begun) {
        entries_put_file_header(file);
        text_append_bytes(&entries.bytes, text_string(&spool->tables.entries), reader->tables_size);
        reader->has_begun = true;
    }
    bool is_read = true;
    uint64_t stop = MIN_OF(MIN_OF(reader->end, spool->size), reader->at + MAX_READ_BYTES);
    while (is_read && reader->at < stop) {
        is_read = read_batch(reader, &entries.bytes);
    }
    if (reader->at == reader->end) {
        put_end(reader, &entries);
        reader->has_ended = true;
    }
    entries_make_blocks(&entries.bytes, file);
    is_read &= !entries.bytes.failed && !file->failed;
    entries_finish(&entries);
    return is_read;
}

void spool_reader_finish(struct spool_reader *reader) {
    spool_release(reader->spool);
    reader->spool = NULL;
}
