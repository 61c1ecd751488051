#include "cli/serve/spool.h"

#include "base/number.h"
#include "profiler/recording/entries.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    BATCH_HEADER_SIZE = 4, /* the ring holds batches of entries, each after its size */
    MAX_READ_BYTES = 256 << 10,
    MAX_MESSAGE_BYTES = 4 << 20, /* among the tables, since an app can make new ones for ever */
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

    /* A copy of the entries that later ones refer to */
    struct text tables;
    size_t message_bytes;
    uint64_t last_name;
    uint64_t last_module;

    uint64_t last_frame;
    bool is_repeating;
    uint64_t first_lost; /* frames that never came; 0 for none */
    uint64_t last_lost;
};

struct entry {
    uint64_t type;
    uint64_t number; /* its first field */
    struct cursor rest;
    struct cursor whole;
};

static bool take_entry(struct cursor *entries, struct entry *entry) {
    const char *start = entries->at;
    entry->type = cursor_number(entries);
    entry->rest = cursor_text(entries);
    entry->number = cursor_number(&entry->rest);
    entry->whole = (struct cursor){start, entries->at};
    return !entries->failed;
}

static void put_entry(struct text *entries, const struct entry *entry) {
    text_append_bytes(entries, entry->whole.at, cursor_left(&entry->whole));
}

/* Its first field is then the frame's number. */
static bool is_of_a_frame(const struct entry *entry) {
    uint64_t type = entry->type;
    return (type >= ENTRY_FRAME && type <= ENTRY_PROFILE && type != ENTRY_MESSAGE) ||
           type == ENTRY_SAMPLES || type == ENTRY_HITCH || type == ENTRY_EXPLANATION;
}

/* A message that only repeats ends after its serial number, its count and its first frame. */
static bool is_repeated_message(const struct entry *entry) {
    struct cursor rest = entry->rest;
    for (int field = 0; field < 3; field++) {
        cursor_number(&rest);
    }
    return entry->type == ENTRY_MESSAGE && !cursor_left(&rest);
}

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
        text_finish(&spool->tables);
        free(spool);
    }
}

void spool_expect_repeats(struct spool *spool) {
    spool->is_repeating = spool->size > 0;
}

static bool is_known(const struct spool *spool, const struct entry *entry) {
    switch (entry->type) {
    case ENTRY_NAME:
        return entry->number <= spool->last_name;
    case ENTRY_MODULE:
        return entry->number <= spool->last_module;
    case ENTRY_COLUMN:
    case ENTRY_SYSTEM:
        return spool->is_repeating && spool->last_frame > 0;
    case ENTRY_FRAME:
        return entry->number <= spool->last_frame;
    default:
        return spool->is_repeating && is_of_a_frame(entry) && entry->number <= spool->last_frame;
    }
}

static void note_frame(struct spool *spool, uint64_t frame) {
    if (spool->is_repeating && spool->last_frame && frame > spool->last_frame + 1) {
        spool->first_lost = spool->first_lost ? spool->first_lost : spool->last_frame + 1;
        spool->last_lost = frame - 1;
    }
    spool->is_repeating = false;
    spool->last_frame = frame;
}

static void note_table(struct spool *spool, const struct entry *entry) {
    spool->last_name = entry->type == ENTRY_NAME ? entry->number : spool->last_name;
    spool->last_module = entry->type == ENTRY_MODULE ? entry->number : spool->last_module;
    bool is_message = entry->type == ENTRY_MESSAGE || entry->type == ENTRY_MESSAGE_STACK;
    spool->message_bytes += is_message ? cursor_left(&entry->whole) : 0;
    if (!is_message || spool->message_bytes <= MAX_MESSAGE_BYTES) {
        put_entry(&spool->tables, entry);
    }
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
        spool->checkpoints[spool->checkpoint_count++ % SPOOL_CHECKPOINTS] =
            (struct checkpoint){spool->size, spool->last_frame, spool->tables.length};
    }
}

bool spool_add(struct spool *spool, struct cursor entries, struct error *error) {
    struct text batch = {0};
    text_append_bytes(&batch, (char[BATCH_HEADER_SIZE]){0}, BATCH_HEADER_SIZE);
    for (struct entry entry; take_entry(&entries, &entry);) {
        if (is_known(spool, &entry)) {
            continue;
        }
        put_entry(&batch, &entry);
        if (entry.type == ENTRY_FRAME) {
            note_frame(spool, entry.number);
        } else if (!is_of_a_frame(&entry) && !is_repeated_message(&entry)) {
            note_table(spool, &entry);
        }
    }
    errno = ENOMEM;
    bool is_added = !batch.failed && !spool->tables.failed;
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
    for (struct entry entry; take_entry(&entries, &entry);) {
        if (!is_of_a_frame(&entry) ||
            (entry.number >= reader->from && entry.number <= reader->to)) {
            put_entry(kept, &entry);
        }
    }
    reader->at += sizeof header + size;
    free(bytes);
    return is_read;
}

/* A budget must not be met by a file that lacks the frames which would have missed it. */
static void put_end(const struct spool_reader *reader, struct entries *entries) {
    const struct spool *spool = reader->spool;
    if (spool->first_lost && spool->first_lost <= reader->to && spool->last_lost >= reader->from) {
        struct error cause;
        error_format(&cause, "the viewer missed frames between %llu and %llu",
                     (unsigned long long)spool->first_lost - 1,
                     (unsigned long long)spool->last_lost + 1);
        entries_add_fact(entries, RECORDING_KEY_CUT_SHORT, cause.text);
    }
    entries_close(entries, ENTRY_END);
}

bool spool_read(struct spool_reader *reader, struct text *file) {
    const struct spool *spool = reader->spool;
    struct entries entries = {0};
    if (!reader->has_begun) {
        entries_put_file_header(file);
        text_append_bytes(&entries.bytes, text_string(&spool->tables), reader->tables_size);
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
