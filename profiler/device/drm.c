/* The keys are those of the kernel's Documentation/gpu/drm-usage-stats.rst. */
#include "profiler/device/drm.h"

#include "base/file.h"
#include "base/id_map.h"
#include "base/number.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    TEXT_SIZE = 8192,
    KEY_SIZE = 64,
};

struct reading {
    struct drm_reader *reader;
    const char *root;
    int64_t now_ns;
    struct device_loads *loads;
    struct id_map seen; /* clients and devices */
};

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

/* The value runs to the end of its line. "" if there is no such key. */
static const char *find_value(const char *text, const char *prefix, const char *name) {
    char key[KEY_SIZE];
    text_format(key, sizeof key, "%s%s:", prefix, name);
    while (*text && !text_starts_with(text, key)) {
        text = next_line(text);
    }
    text += *text ? strlen(key) : 0;
    return text + strspn(text, " \t");
}

static bool parse_count(const char *value, uint64_t *count) {
    char digits[24];
    text_format(digits, sizeof digits, "%.*s", (int)strcspn(value, " \t\n"), value);
    return text_parse_count(digits, count);
}

/* False if it was seen before. */
static bool mark_seen(struct reading *reading, uint64_t id) {
    return !id_map_get(&reading->seen, id) && id_map_put(&reading->seen, id, reading);
}

static struct drm_engine *find_engine(struct drm_reader *reader, uint64_t client,
                                      const char *name) {
    ARRAY_FOR_EACH (engine, &reader->engines) {
        if (engine->client == client && strcmp(engine->name, name) == 0) {
            return engine;
        }
    }
    struct drm_engine *engine = ARRAY_PUSH(&reader->engines);
    if (engine) {
        engine->client = client;
        text_format(engine->name, sizeof engine->name, "%s", name);
    }
    return engine;
}

/* The clients' shares of one engine add up. */
static void add_to_load(struct device_loads *loads, const char *name, double percent) {
    for (size_t i = 0; i < loads->count; i++) {
        struct device_load *load = &loads->items[i];
        if (strcmp(load->name, name) == 0) {
            load->percent += percent;
            load->percent = load->percent > 100 ? 100 : load->percent;
            return;
        }
    }
    device_loads_add(loads, LOAD_SOURCE_FDINFO, name, percent > 100 ? 100 : percent);
}

/* `total_cycles` is 0 for an engine that counts nanoseconds. */
static void read_engine(struct reading *reading, const char *text, struct drm_engine now) {
    struct drm_engine *engine = find_engine(reading->reader, now.client, now.name);
    if (!engine) {
        return;
    }
    uint64_t capacity = 0;
    parse_count(find_value(text, "drm-engine-capacity-", now.name), &capacity);
    double span = now.total_cycles ? (double)now.total_cycles - (double)engine->total_cycles
                                   : (double)(now.read_ns - engine->read_ns);
    now.busy = MAX_OF(now.busy, engine->busy);
    /* load = busy time / elapsed time / number of such engines */
    double percent = 100 * (double)(now.busy - engine->busy) / span / (double)MAX_OF(capacity, 1U);
    /* One that has never run, such as a video engine, is not listed. */
    if (now.busy > 0) {
        add_to_load(reading->loads, now.name, engine->read_ns && span > 0 ? percent : UNKNOWN);
    }
    *engine = now;
}

/* The sum over the regions. UNKNOWN if no key has the prefix. */
static double read_memory(const char *text, const char *prefix) {
    double bytes = UNKNOWN;
    for (const char *line = text; *line; line = next_line(line)) {
        const char *value = line + strcspn(line, ":\n");
        value += strspn(value, ": \t");
        uint64_t amount = 0;
        if (text_starts_with(line, prefix) && !text_starts_with(line, "drm-total-cycles-") &&
            parse_count(value, &amount)) {
            const char *unit = value + strspn(value, "0123456789 \t");
            int shift = text_starts_with(unit, "KiB") ? 10 : text_starts_with(unit, "MiB") ? 20 : 0;
            bytes = (number_known(bytes) ? bytes : 0) + (double)amount * (1 << shift);
        }
    }
    return bytes;
}

/* Drivers give some of these, which overlap. */
static void add_memory(struct device_loads *loads, const char *text) {
    static const char *const prefixes[] = {"drm-resident-", "drm-memory-", "drm-total-"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        double bytes = read_memory(text, prefixes[i]);
        if (number_known(bytes)) {
            loads->memory_source = LOAD_SOURCE_FDINFO;
            loads->memory_bytes += bytes;
            return;
        }
    }
}

static void read_client(struct reading *reading, const char *text, bool counts_time) {
    const char *device = find_value(text, "drm-pdev", "");
    uint64_t id = 0;
    if (!parse_count(find_value(text, "drm-client-id", ""), &id)) {
        return;
    }
    uint64_t client = id_hash(id_hash(0, &id, sizeof id), device, strcspn(device, "\n"));
    if (!mark_seen(reading, client)) {
        return;
    }
    add_memory(reading->loads, text);
    for (const char *line = text; counts_time && *line; line = next_line(line)) {
        bool is_time = text_starts_with(line, "drm-engine-") &&
                       !text_starts_with(line, "drm-engine-capacity-");
        const char *prefix = is_time ? "drm-engine-" : "drm-cycles-";
        if (!text_starts_with(line, prefix)) {
            continue;
        }
        struct drm_engine now = {client, .read_ns = reading->now_ns};
        const char *name = line + strlen(prefix);
        text_format(now.name, sizeof now.name, "%.*s", (int)strcspn(name, ":\n"), name);
        bool has_span = is_time || (!*find_value(text, "drm-engine-", now.name) &&
                                    parse_count(find_value(text, "drm-total-cycles-", now.name),
                                                &now.total_cycles) &&
                                    now.total_cycles);
        if (has_span && parse_count(find_value(text, prefix, now.name), &now.busy)) {
            read_engine(reading, text, now);
        }
    }
}

static char *device_path(const struct reading *reading, const char *node, const char *file,
                         char path[PATH_MAX]) {
    return text_format(path, PATH_MAX, "%s/sys/class/drm/%s/device/%s", reading->root, node, file);
}

/* A device's card node and render node lead to the same file. */
static void read_busy_percent(struct reading *reading, const char *node) {
    char path[PATH_MAX];
    char *real_path = realpath(device_path(reading, node, "gpu_busy_percent", path), NULL);
    if (real_path && mark_seen(reading, id_hash(1, real_path, strlen(real_path)))) {
        char text[24];
        uint64_t percent = 0;
        bool is_read = file_read_start(real_path, text, sizeof text) &&
                       parse_count(text, &percent) && percent <= 100;
        device_loads_add(reading->loads, LOAD_SOURCE_SYSFS, "whole GPU",
                         is_read ? (double)percent : UNKNOWN);
    }
    free(real_path);
}

static void read_descriptor(struct reading *reading, const char *number) {
    static const char nodes[] = "/dev/dri/";
    char path[PATH_MAX];
    char target[KEY_SIZE] = "";
    text_format(path, sizeof path, "%s/proc/self/fd/%s", reading->root, number);
    if (readlink(path, target, sizeof target - 1) < 0 || !text_starts_with(target, nodes)) {
        return;
    }
    const char *node = target + strlen(nodes);
    char text[TEXT_SIZE];
    read_busy_percent(reading, node);
    /* Mali's drivers count nothing until they are told to. */
    bool counts_time =
        !file_read_start(device_path(reading, node, "profiling", path), text, sizeof text) ||
        text[0] != '0';
    if (!counts_time) {
        reading->loads->advice = "the GPU counts nothing until its sysfs file 'profiling' is set";
    }
    text_format(path, sizeof path, "%s/proc/self/fdinfo/%s", reading->root, number);
    if (file_read_start(path, text, sizeof text)) {
        read_client(reading, text, counts_time);
    }
}

static void drop_closed_clients(struct drm_reader *reader, int64_t now_ns) {
    size_t kept = 0;
    ARRAY_FOR_EACH (engine, &reader->engines) {
        if (engine->read_ns == now_ns) {
            reader->engines.items[kept++] = *engine;
        }
    }
    reader->engines.count = kept;
}

void drm_read(struct drm_reader *reader, int64_t now_ns, struct device_loads *loads) {
    struct reading reading = {reader, reader->root ? reader->root : "", now_ns, loads};
    char path[PATH_MAX];
    DIR *folder = opendir(text_format(path, sizeof path, "%s/proc/self/fd", reading.root));
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        read_descriptor(&reading, entry->d_name);
    }
    if (folder) {
        closedir(folder);
    }
    id_map_finish(&reading.seen, NULL);
    drop_closed_clients(reader, now_ns);
}

void drm_finish(struct drm_reader *reader) {
    ARRAY_FINISH(&reader->engines);
}
