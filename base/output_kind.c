#include "base/output_kind.h"

#include "base/array.h"
#include "base/text.h"

#include <string.h>

#define LOG_COLUMNS "frame,time_s,frame_ms,draws,triangles,surface"
#define JSON_VERSION "{\n  \"version\": 1,\n  "

static bool has_export_columns(const char *start) {
    static const char own[] = ",conditions,marks";
    return memmem(start, strcspn(start, "\n"), own, strlen(own)) != NULL;
}

static bool is_log(const char *start) {
    return !has_export_columns(start);
}

/* Many a document has a version, so the fields after it decide. */
static bool is_vhud_json(const char *start) {
    static const char *const fields[] = {"draws", "x", "timer", "left_out", "verdict"};
    const char *rest = start + strlen(JSON_VERSION);
    if (!text_starts_with(rest, "\"frame\": ")) {
        return text_starts_with(rest, "\"dropped\": ") && strstr(rest, "\n  \"messages\": [");
    }
    rest += strcspn(rest, "\n");
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        char field[24];
        if (text_starts_with(rest, text_format(field, sizeof field, "\n  \"%s\": ", fields[i]))) {
            return true;
        }
    }
    return false;
}

static bool is_report(const char *start) {
    const char *title = strstr(start, "<title>");
    return title && text_starts_with(title, "<title>vhud report</title>");
}

static bool is_perfetto_export(const char *start) {
    return strstr(start, "\"process_name\"") != NULL;
}

static const struct {
    const char *name;
    const char *prefix;
    bool (*confirm)(const char *start); /* NULL where the prefix is enough */
} kinds[] = {
    [OUTPUT_RECORDING] = {"a vhud recording", OUTPUT_RECORDING_MAGIC},
    [OUTPUT_LOG] = {"a vhud log", LOG_COLUMNS, is_log},
    [OUTPUT_PNG] = {"a PNG image", "\x89PNG\r\n\x1a\n"},
    [OUTPUT_JSON] = {"a JSON file of vhud's", JSON_VERSION, is_vhud_json},
    [OUTPUT_REPORT] = {"a vhud report", "<!DOCTYPE html>\n", is_report},
    [OUTPUT_CSV_EXPORT] = {"a CSV export", "frame,time_s,", has_export_columns},
    [OUTPUT_MANGOHUD_EXPORT] = {"a MangoHud log", "os,cpu,gpu,ram,kernel,driver,cpuscheduler\n"},
    [OUTPUT_PERFETTO_EXPORT] = {"a Perfetto export", "{\"traceEvents\": [\n", is_perfetto_export},
    [OUTPUT_SHADER] = {"an empty file"},
};

bool output_kind_matches(enum output_kind kind, const char *start) {
    return kinds[kind].prefix && text_starts_with(start, kinds[kind].prefix) &&
           (!kinds[kind].confirm || kinds[kind].confirm(start));
}

const char *output_kind_name(enum output_kind kind) {
    return kinds[kind].name;
}
