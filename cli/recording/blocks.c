/* From a file's header and blocks to a recording. Nothing in them is trusted. */
#include "base/file.h"
#include "cli/recording/reader.h"
#include "profiler/recording/entries.h"

#include <string.h>
#include <sys/stat.h>

/* Returns what is wrong, or NULL. */
static const char *read_block(struct reader *reader, struct cursor *file) {
    struct cursor header = cursor_take(file, RECORDING_BLOCK_HEADER_SIZE);
    struct cursor block = cursor_take(file, header.failed ? 0 : bytes_load_32(header.at));
    if (file->failed) {
        return "is cut short";
    }
    if (!cursor_left(&block) ||
        bytes_crc32(block.at, cursor_left(&block)) != bytes_load_32(header.at + 4)) {
        return "is damaged";
    }
    for (struct packed_entry entry; cursor_left(&block) && !reader->is_out_of_memory;) {
        if (!entries_next(&block, &entry) || !reader_read_entry(reader, entry.type, entry.body)) {
            return "holds an entry that makes no sense";
        }
    }
    return NULL;
}

static bool check_header(const struct recording *recording, struct error *error) {
    const struct text *bytes = &recording->bytes;
    if (bytes->length < RECORDING_HEADER_SIZE ||
        memcmp(bytes->data, RECORDING_MAGIC, RECORDING_MAGIC_SIZE) != 0 ||
        bytes_load_32(bytes->data + RECORDING_MAGIC_SIZE) == 0) {
        return FAIL(error, "'%.400s' is %s", recording->path,
                    bytes->length ? "not a vhud recording" : "empty");
    }
    uint32_t version = bytes_load_32(bytes->data + RECORDING_MAGIC_SIZE);
    return version <= RECORDING_VERSION ||
           FAIL(
               error,
               "'%.400s' has format version %u, and this vhud reads up to version %d; use a newer vhud",
               recording->path, version, RECORDING_VERSION);
}

static void note_damage(const struct reader *reader, const char *problem, size_t offset) {
    char after[48] = "before its first frame";
    if (reader->last_frame) {
        text_format(after, sizeof after, "after frame %llu",
                    (unsigned long long)reader->last_frame);
    }
    const char *cause = recording_system(reader->recording, RECORDING_KEY_CUT_SHORT);
    const char *earlier = recording_system(reader->recording, RECORDING_KEY_DAMAGE);
    if (problem) {
        error_format(&reader->recording->damage, "%s: the reading stopped at byte %zu of %zu, %s",
                     problem, offset, reader->recording->bytes.length, after);
    } else if (!reader->has_ended) {
        error_format(&reader->recording->damage,
                     "is unfinished: it stops %s. The app crashed or was killed, the disk was "
                     "full, or the run is still going",
                     after);
    } else if (*earlier) {
        error_format(&reader->recording->damage, "%s", earlier);
    } else if (*cause) {
        error_format(&reader->recording->damage, "is unfinished: it stops %s, since %.200s", after,
                     cause);
    }
}

/* From the end, since the block may follow one that a crash has cut. */
static void take_stale_block(struct recording *recording, struct cursor *file) {
    struct text block = entries_make_stale_block();
    recording->is_stale = block.length > 0 && cursor_left(file) >= block.length &&
                          memcmp(file->end - block.length, block.data, block.length) == 0;
    file->end -= recording->is_stale ? block.length : 0;
    text_finish(&block);
}

bool recording_parse(struct recording *recording, struct error *error) {
    if (!check_header(recording, error)) {
        return false;
    }
    struct reader reader = {recording};
    const char *start = recording->bytes.data;
    struct cursor file = {start + RECORDING_HEADER_SIZE, start + recording->bytes.length};
    take_stale_block(recording, &file);
    const char *problem = NULL;
    size_t offset = 0;
    while (!problem && !reader.is_out_of_memory && cursor_left(&file)) {
        offset = (size_t)(file.at - start);
        problem = read_block(&reader, &file);
    }
    note_damage(&reader, problem, offset);
    recording->is_stale |= *recording_system(recording, RECORDING_KEY_STALE) != '\0';
    reader_finish(&reader);
    if (reader.is_out_of_memory) {
        return FAIL(error, "'%.400s' does not fit in memory; take a part with --from and --to",
                    recording->path);
    }
    return recording->frames.count > 0 || !reader.last_frame ||
           FAIL(error, "no frame of '%.400s' is selected; it has frames %llu to %llu",
                recording->path, (unsigned long long)reader.first_frame,
                (unsigned long long)reader.last_frame);
}

bool recording_read(struct recording *recording, const char *path, struct selection selection,
                    struct error *error) {
    *recording = (struct recording){path, selection};
    /* Checks the header first, so that a large file of another kind is refused at once. */
    char start[RECORDING_HEADER_SIZE + 1] = "";
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        file_read_start(path, start, sizeof start) &&
        !check_header(&(struct recording){path, .bytes = {start, RECORDING_HEADER_SIZE}}, error)) {
        return false;
    }
    return file_load_bytes(path, SIZE_MAX / 4, &recording->bytes, error) &&
           recording_parse(recording, error);
}
