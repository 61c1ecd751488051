#include "symbolizer/sources.h"

#include "base/array.h"
#include "base/id_map.h"
#include "base/number.h"
#include "stacks/plain_text.h"
#include "symbolizer/memory.h"
#include "symbolizer/regular_file.h"

#include <errno.h>
#include <limits.h>

enum {
    MAX_FILE_BYTES = 16 << 20,
    MAX_CACHED_BYTES = 64 << 20,
    MAX_READ_LINE = 1024,
};

struct source {
    char *contents;
    int64_t modified_ns;
    ARRAY(struct cursor) lines;
};

static struct id_map cache;
static size_t cached_bytes;

void sources_tidy_path(char *path) {
    char *start = path + (*path == '/');
    char *end = start;
    size_t depth = 0;
    for (const char *part = start; *part;) {
        size_t length = strcspn(part, "/");
        bool is_up = length == 2 && text_starts_with(part, "..");
        if (is_up && depth) {
            char *slash = memrchr(start, '/', (size_t)(end - start));
            end = slash ? slash : start;
            depth--;
        } else if (length > 1 || (length == 1 && *part != '.')) {
            if (end > start) {
                *end++ = '/';
            }
            end = (char *)memmove(end, part, length) + length;
            depth += !is_up;
        }
        part += length + (part[length] == '/');
    }
    *end = '\0';
}

/* The sysroot's comes first. The build folder that a path goes through may be gone. */
static struct regular_file open_source(const char *sysroot, const char *path) {
    char tidy[PATH_MAX];
    sources_tidy_path(text_format(tidy, sizeof tidy, "%s", path));
    const char *const places[][2] = {{sysroot, path}, {sysroot, tidy}, {"", path}, {"", tidy}};
    struct regular_file file = {-1};
    errno = ENOENT;
    for (size_t i = 0; i < COUNT_OF(places) && file.fd < 0 && errno == ENOENT; i++) {
        file = regular_file_open(places[i][0], places[i][1]);
    }
    return file;
}

/* As compilers count them: a line ends at LF, CR LF or CR. */
static void split_lines(struct source *source, size_t size) {
    const char *end = source->contents + size;
    const char *at = source->contents;
    at += text_starts_with(at, "\xef\xbb\xbf") ? 3 : 0;
    while (at < end) {
        const char *line_end = at + strcspn(at, "\r\n");
        *APPEND(&source->lines) = (struct cursor){at, line_end};
        at = line_end + (text_starts_with(line_end, "\r\n") ? 2 : 1);
    }
}

static void load(struct source *source, const char *sysroot, const char *path) {
    struct regular_file file = open_source(sysroot, path);
    if (file.fd < 0) {
        return;
    }
    if (file.size <= MAX_FILE_BYTES) {
        source->contents = or_exit(calloc(file.size + 1, 1));
        source->modified_ns = file.modified_ns;
        if (read(file.fd, source->contents, file.size) > 0 &&
            strlen(source->contents) == file.size) {
            split_lines(source, file.size);
        }
        cached_bytes += file.size + source->lines.capacity * sizeof *source->lines.items;
    }
    close(file.fd);
}

static void release(void *value) {
    struct source *source = value;
    ARRAY_FINISH(&source->lines);
    free(source->contents);
    free(source);
}

static const struct source *find(const char *sysroot, const char *path) {
    if (cached_bytes > MAX_CACHED_BYTES) {
        id_map_finish(&cache, release);
        cached_bytes = 0;
    }
    bool is_new;
    uint64_t key = id_hash(0, path, strlen(path));
    struct source *source = or_exit(id_map_get_or_add(&cache, key, sizeof *source, &is_new));
    if (is_new) {
        load(source, sysroot, path);
    }
    return source;
}

void sources_read_line(const char *sysroot, const struct call *call, int64_t built_ns,
                       char line[SOURCE_LINE_SIZE]) {
    *line = '\0';
    if (!call->line || built_ns == INT64_MAX) {
        return;
    }
    const struct source *source = find(sysroot, text_string(&call->file));
    if (source->modified_ns > built_ns || call->line > source->lines.count) {
        return;
    }
    /* Copying a binary renews its time. A line that ends before the call's column gives that away.
     */
    const struct cursor *found = &source->lines.items[call->line - 1];
    if (call->column > cursor_left(found) + 1) {
        return;
    }
    char text[MAX_READ_LINE + 1] = "";
    memcpy(text, found->at, MIN_OF(cursor_left(found), MAX_READ_LINE));
    for (char *tab = text; (tab = strchr(tab, '\t'));) {
        *tab = ' ';
    }
    plain_text_add(line, SOURCE_LINE_SIZE, text_trim(text), SOURCE_LINE_SIZE);
}
